"""The questions in questions.bay, put to our solver and to SymPy's. Every answer is checked by substitution."""

import random
import signal
import time
from collections import Counter
from fractions import Fraction
from pathlib import Path
from statistics import median

import sympy

from bayesdsl import BayesError
from bayesdsl.frontends.session import new_interpreter
from bayesdsl.interpreter.execution import Execution
from bayesdsl.interpreter.questions.problems import Problem
from bayesdsl.render.terminal import Terminal
from bayesdsl.render.text import TextFormat
from bayesdsl.solver.results import Solution
from bayesdsl.solver.sympy_conversion import to_sympy
from bayesdsl.source import Source
from bayesdsl.symbolic.formula import UNIT, substitute, symbols_in
from bayesdsl.symbolic.scalars import Undefined

SETTING, _, _REST = Path(__file__).with_suffix(".bay").read_text("utf-8").partition("\n\n")
QUESTIONS = [line for line in _REST.splitlines() if not line.startswith("#")]
PATIENCE = 3


def prepared():
    interpreter = new_interpreter()
    list(interpreter.run(Source(SETTING)))
    return interpreter


def _problem(interpreter, question):
    if question.startswith("breakeven"):
        question = f"solve useful({question.removeprefix('breakeven ')}) for P"
    return Problem(Execution(interpreter, interpreter.parse(Source(question))[0]))


def _points(symbols, count):
    draw = random.Random(0)
    for _ in range(count):
        shares = [Fraction(draw.randint(1, 996), 997) for _ in symbols]
        ends = [[min(max(end, -8), 8) for end in each.domain] for each in symbols]
        yield {each: a + share * (b - a) for each, share, (a, b) in zip(symbols, shares, ends, strict=True)}


def _instances(problem, point):
    """The question's own arithmetic at a point, for each listed value of a variable."""
    for place, objective, condition, possible in problem.instances:
        at = point | {each.symbol: x for each, x in zip(problem.variables, place, strict=False)}
        yield at, substitute(objective, at), substitute(condition, at) is True and substitute(possible, at) is True


def _symbols(problem):
    return symbols_in(*problem.free, *(part for each in problem.instances for part in each[1:]))


def _solves(claim, problem):
    points = (each for point in _points(_symbols(problem), 150) for each in _instances(problem, point))
    return all(claim(at) == holds for at, _, holds in points)


def _holds_at_its_points(solution, problem):
    """Chance never lands on the solution of an equation, so those points are tried as well."""
    for point in _points(_symbols(problem), 10):
        for each in (x for when, xs in solution.in_full if substitute(when, point) is True for x in xs):
            if each.is_one_point and not problem.instances[0].place:
                at = point | dict(zip(problem.free, (substitute(x, point) for x in each.ends()[::2]), strict=True))
                if not next(_instances(problem, at))[2]:
                    return False
    return True


def _is_unbeaten(problem):
    """No allowed point is better than the best value, and the objective has that value at the place given."""
    optima, direction = problem.optima(), problem.direction
    for point in _points(_symbols(problem), 150):
        cases = [each for each in optima if substitute(each.when, point) is True]
        values = [x for _, x, allowed in _instances(problem, point) if allowed and not isinstance(x, Undefined)]
        if len(cases) != 1:
            if cases or values:
                return False
            continue
        best, place = substitute(cases[0].best, point), cases[0].places[0]
        if any((each - best) * direction > 1e-9 for each in values):
            return False
        if cases[0].attained and place.is_one_point:
            there = [substitute(each, point) for each in place.ends()[::2]]
            at = point | dict(zip((each.symbol for each in problem.variables), there, strict=True))
            if min(abs(x - best) for _, x, _ in _instances(problem, at)) > 1e-7:
                return False
    return True


def _plans_are_cheapest(interpreter, question, answer):
    """Each case's plan costs what the plan for plain numbers costs."""
    cases = answer.facts["cases"]
    for point in _points(symbols_in(*(each["when"] for each in cases)), 20):
        (plan,) = (each["plan"] for each in cases if substitute(each["when"], point) is True)
        values = " ".join(f"{each.name}={x}" for each, x in point.items())
        costs = question.partition(" at ")[2]
        claim = f"expected_cost({plan}) == expected_cost({question.partition(' at ')[0]})"
        text = f"({claim} at {costs}) at {values}" if costs else f"{claim} at {values}"
        if next(interpreter.run(Source(text))).value is not True:
            return False
    return True


def is_right(interpreter, question, answer):
    if question.startswith("best"):
        return _plans_are_cheapest(interpreter, question, answer)
    problem = _problem(interpreter, question)
    if not isinstance(solution := answer.value, Solution):
        return _is_unbeaten(problem)
    claim = solution.as_condition()
    return _solves(lambda at: substitute(claim, at) is True, problem) and _holds_at_its_points(solution, problem)


def _solveset(condition, variable):
    if isinstance(condition, sympy.And):
        return sympy.And(*(_solveset(part, variable) for part in condition.args))
    found = sympy.solveset(condition, variable, sympy.Interval(0, 1))
    if found.has(sympy.ConditionSet):
        raise NotImplementedError
    return found.as_relational(variable)


def _reduce_inequalities(condition, variable):
    found = sympy.reduce_inequalities([*sympy.And.make_args(condition), variable >= 0, variable <= 1], variable)
    if any(
        variable in side.free_symbols and side != variable
        for part in found.atoms(sympy.core.relational.Relational)
        for side in part.args
    ):
        raise NotImplementedError
    return found


def _out_of_time(*_):
    raise TimeoutError


def _sympy_seconds(solver, problem):
    """None unless it is right."""
    signal.signal(signal.SIGALRM, _out_of_time)
    signal.alarm(PATIENCE)
    sympy.core.cache.clear_cache()
    try:
        question, start = (to_sympy(problem.instances[0].condition), to_sympy(*problem.free)), time.perf_counter()
        answer = sympy.S(solver(*question))
        seconds = time.perf_counter() - start
        signal.alarm(0)
        right = _solves(lambda at: bool(answer.subs({to_sympy(each): x for each, x in at.items()})), problem)
        return seconds if right else None
    except NotImplementedError, TypeError, ValueError, TimeoutError, sympy.PolynomialError:
        return None
    finally:
        signal.alarm(0)


def _is_for_sympy(problem):
    """One probability is solved for, with no limit from a declaration."""
    is_plain = len(problem.variables) == len(problem.free) == 1 and problem.instances[0].possible is True
    return is_plain and problem.free[0].domain == UNIT


def compared(import_seconds):
    """Counts of what was answered, the lengths of the answers, our median time over the quicker SymPy solver's,
    and our longest time over that of the import.
    """
    interpreter, tally, lines, ratios, slowest = prepared(), Counter(asked=len(QUESTIONS)), [], [], 0
    list(interpreter.run(Source("solve ppv(S >= c) > .2 for c")))  # So that the libraries are loaded.
    for question in QUESTIONS:
        start = time.perf_counter()
        try:
            answer = next(interpreter.run(Source(question)))
        except BayesError:
            continue
        seconds = time.perf_counter() - start
        tally["answered"] += 1
        slowest = max(slowest, seconds / import_seconds)
        tally["wrong"] += not is_right(interpreter, question, answer)
        answer.notes = []
        lines.append(len(list(TextFormat(Terminal()).answer(answer))))
        if question.startswith("solve") and _is_for_sympy(problem := _problem(interpreter, question)):
            theirs = {each.__name__[1:]: _sympy_seconds(each, problem) for each in (_solveset, _reduce_inequalities)}
            tally.update(["put to SymPy too", *(f"right by {name}" for name, each in theirs.items() if each)])
            ratios += [seconds / min(filter(None, theirs.values()))] if any(theirs.values()) else []
    return dict(tally) | {"median lines": median(lines), "most lines": max(lines)}, median(ratios), slowest
