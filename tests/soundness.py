"""Random conditions, solved and then checked by plain arithmetic. A long run: python -m tests.soundness 10000"""

import math
import random
import sys
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

import z3

from bayesdsl import BayesError, Undecided
from bayesdsl.frontends.session import new_interpreter
from bayesdsl.interpreter.execution import Execution
from bayesdsl.interpreter.questions.problems import Problem
from bayesdsl.reports.solutions import in_odds
from bayesdsl.source import Source
from bayesdsl.symbolic.formula import Symbol, fold, is_rounded, substitute, symbols_in
from bayesdsl.symbolic.printing import Readable
from bayesdsl.symbolic.scalars import Undefined
from tests.support import share

MEASURES = [
    "ppv",
    "npv",
    "accuracy",
    "gain",
    "selection_ratio",
    "f1",
    "youden",
    "p1",
    "q2",
    "lr_positive",
    "lr_negative",
]
PLANS = ["A", "A", "B", "not A", "A then B", "A else B", "A or C", "A then B else C", "at_least(2, A, B, C)"]
REPEATS = ["at_least(3, retest(A, 3))", "at_least(2, retest(A, 3))", "at_least(1, retest(A, 4))"]
RISING = ["d_prime(A)", "criterion(B)", "logit(ppv(A))", "exp(P - A.p1)", "A.p1^P", "P^A.p2", "log(lr_positive(A))"]
INPUTS = ["P", "A.p1", "A.p2", "B.p1", "B.p2", "C.p1", "C.p2", "goal"]
CELLS = dict.fromkeys(["found", "false alarms", "missed", "cleared"])  # Each is a part of a formula that is checked.
STEP = Fraction(1, 10**9)


class Question(NamedTuple):
    condition: str
    variable: str
    fixed: dict
    is_linear: bool

    def script(self, values):
        tests = (
            f"test {name}: "
            + " ".join(f"{rate}={values[f'{name}.{rate}']}" for rate in ("p1", "p2") if f"{name}.{rate}" in values)
            for name in "ABC"
        )
        goal = f"let goal = {values['goal']}" if "goal" in values else "unknown goal"
        return (
            "; ".join(
                [*(test.rstrip(": ") for test in tests), goal, f"population P={values['P']}" if "P" in values else ""]
            )
            + "\n"
        )

    @property
    def query(self):
        return f"solve {self.condition} for {self.variable}"


def _comparison(draw):
    """A comparison, and whether it is sure to be of degree one in each input once denominators are cleared."""
    measure, plan = draw.choice(MEASURES), draw.choice(PLANS)
    left, relation = f"{measure}({plan})", draw.choice([">", ">", ">=", "<", "<=", "==", "!="])
    bound = draw.choice(["goal", str(share(draw, 10))])
    return draw.choice([
        (f"{left} {relation} {bound}", True),
        (f"{left} {relation} {bound}", True),
        (f"useful({plan})", True),
        (f"accuracy({plan}) {relation} accuracy({draw.choice(PLANS)})", True),
        (f"{draw.choice(['min', 'max'])}(p1({plan}), selection_ratio({draw.choice(PLANS)})) {relation} {bound}", True),
        (f"abs({left} - 1/2) {relation} {share(draw, 10) / 2}", True),
        (f"{left} {relation} {draw.choice(MEASURES)}({draw.choice(PLANS)})", False),
        (f"{measure}(A then retest(A)) {relation} {bound}", False),
        (f"{measure}({draw.choice(REPEATS)}) {relation} {bound}", False),
        (f"{draw.choice(RISING)} {relation} {bound}", False),
    ])  # fmt: skip


def question(seed):
    draw = random.Random(seed)
    parts = [_comparison(draw) for _ in range(draw.choice([1, 1, 2]))]
    condition = draw.choice([" and ", " or ", " and not "]).join(f"({text})" for text, _ in parts)
    variable = draw.choice(["P", "P", "P", "A.p1", "A.p2", "B.p2"])
    unknown = {variable, *draw.sample(INPUTS, draw.choice([0, 2, 3, 4, 5]))}
    fixed = {name: share(draw, 10, ends=draw.random() < 0.2) for name in INPUTS if name not in unknown}
    return Question(condition, variable, fixed, all(is_linear for _, is_linear in parts))


def answer_to(script):
    return list(new_interpreter().run(Source(script)))[-1].value


def _at(solution, values):
    """The intervals that a solution gives for some values of its parameters."""

    def put(formula):
        return substitute(formula, {symbol: values[symbol.name] for symbol in symbols_in(formula)})

    truths = [put(case.when) for case in solution.cases]
    assert all(isinstance(truth, bool) for truth in truths) and sum(truths) <= 1, "cases overlap"
    cases = (case for case, truth in zip(solution.cases, truths, strict=True) if truth)
    return [(put(each.lower), put(each.upper), *each[2:4]) for case in cases for each in case.intervals]


def check_by_substitution(asked, solution, draw):
    """The condition is worked out on plain numbers, so no part of the solver is involved."""
    for _ in range(5):
        values = {name: share(draw, draw.choice([2, 4, 10]), ends=False) for name in INPUTS} | asked.fixed
        intervals = _at(solution, values)
        ends = [end for interval in intervals for end in interval[:2]]
        assert not any(isinstance(end, Undefined) for end in ends), "an end is undefined"
        exact = [end for end in ends if isinstance(end, Fraction)]
        beside = [Fraction(end) + side * STEP for end in [0, 1, *ends] for side in (-1, 1)]
        # An irrational end is only approximate here, so no point is tried within rounding error of one.
        points = {x for x in [Fraction(0), Fraction(1), share(draw), share(draw, 97), *exact, *beside] if 0 <= x <= 1}
        points = sorted(x for x in points if all(abs(x - end) > 1e-11 for end in ends if isinstance(end, float)))
        queries = ", ".join(f"({asked.condition} at {asked.variable}={x})" for x in points)
        if asked.variable[0] not in asked.condition + "P":
            queries = ", ".join([f"({asked.condition})"] * len(points))
        for x, truth in zip(points, answer_to(f"{asked.script(values)}[{queries}]"), strict=True):
            inside = any(a < x < b or (x == a and left) or (x == b and right) for a, b, left, right in intervals)
            assert inside == (truth is True), f"{asked.script(asked.fixed)}{asked.query}\nis wrong at {x} with {values}"


def check_what_is_printed(asked, draw):
    """Each case, each line in odds and each step of `derive` is read back as the language, and tried on numbers."""
    fixed = {name: x for name, x in asked.fixed.items() if 0 < x < 1}
    try:
        answer = list(new_interpreter().run(Source(f"{asked.script(fixed)}derive {asked.query}")))[-1]
    except Undecided:
        return False
    text, variable, question_ = Readable().write, answer.value.variable, f"({asked.condition})"
    pairs = [("true", question_, text(answer.value.as_condition()))]
    for when, intervals in answer.value.cases if variable.name == "P" else ():
        if len(intervals) == 1 and (odds := in_odds(intervals[0])):
            pairs.append((text(when), question_, text(odds)))
    for step in answer.facts["steps"]:
        subject = step["subject"]
        subject = (
            question_
            if subject is None
            else CELLS.get(subject.split(" by ")[0], subject)
            if isinstance(subject, str)
            else text(subject.value)
        )
        if subject is not None:
            pairs.append((text(step.get("given", True)), subject, text(step["result"].value)))
    # Six digits are printed of an approximate number, so no point is tried that such a boundary could pass through.
    results = [answer.value.as_condition(), *(step["result"].value for step in answer.facts["steps"])]
    for parts in (97, 101) if any(map(is_rounded, results)) else (4, 10, 97):
        values = {name: share(draw, parts, ends=False) for name in INPUTS} | fixed
        # A named root can be read back only in the case that has it, so the check by substitution covers it.
        pairs_here = [pair for pair in pairs if "solve " not in pair[2]]
        items = ", ".join(f"[{', '.join(pair)}]" for pair in pairs_here)
        for pair, (given, a, b) in zip(pairs_here, answer_to(f"{asked.script(values)}[{items}]"), strict=True):
            is_number = isinstance(a, Fraction | float)
            same = (
                (a == b or math.isclose(a, b, abs_tol=1e-5, rel_tol=1e-4)) if is_number else (a is True) == (b is True)
            )
            assert given is not True or same, f"{asked.script(fixed)}{asked.query}\n{pair} differ at {values}"
    return True


def check_by_z3(asked, solution):
    """Whether z3 confirmed it, where no divisor is zero. It also checks that every case can occur."""
    interpreter = new_interpreter()
    list(interpreter.run(Source(asked.script(asked.fixed))))
    condition = Problem(Execution(interpreter, interpreter.parse(Source(asked.query))[0])).instances[0].condition
    solver = z3.SolverFor("QF_NRA")
    solver.set("rlimit", 3_000_000)
    solver.set("timeout", 5_000)
    operations = {
        "+": lambda a, b: a + b, "-": lambda a, b: a - b, "*": lambda a, b: a * b, "negative": lambda a: -a,
        "min": lambda a, b: z3.If(a < b, a, b), "max": lambda a, b: z3.If(a > b, a, b), "abs": z3.Abs,
        "<": lambda a, b: a < b, "<=": lambda a, b: a <= b, "==": lambda a, b: a == b, "!=": lambda a, b: a != b,
        ">": lambda a, b: a > b, ">=": lambda a, b: a >= b, "and": z3.And, "or": z3.Or, "/": lambda a, b: a / b,
    }  # fmt: skip

    def constant(x):
        return z3.BoolVal(x) if isinstance(x, bool) else z3.RealVal(str({Fraction: x}[type(x)]))

    def translated(value, guard_divisors=False):
        def operation(node, args):
            if isinstance(node, Symbol):
                return z3.Real(node.name)
            if node.op == "/" and guard_divisors:
                solver.add(args[1] != 0)
            if node.op == "^" and isinstance(node.args[1], Fraction) and node.args[1] in range(1, 20):
                return z3.Product([args[0]] * int(node.args[1]))
            return operations[node.op](*args)

        return fold(value, operation, constant)

    try:
        for symbol in symbols_in(condition, solution.variable):
            x = z3.Real(symbol.name)
            solver.add(z3.And(x >= 0, x <= 1) if symbol is solution.variable else z3.And(x > 0, x < 1))
        for case in solution.cases:
            assert solver.check(translated(case.when)) != z3.unsat, f"{asked.query} has an impossible case"
        verdict = solver.check(translated(condition, True) != translated(solution.as_condition()))
    except KeyError:  # A square root, an infinity or an undefined value, which the check by substitution covers.
        return False
    assert verdict != z3.sat, f"{asked.script(asked.fixed)}{asked.query}\nis wrong at {solver.model()}"
    return verdict == z3.unsat


def run(seeds, z3_every=10):
    tally = Counter()
    for seed in seeds:
        asked = question(seed)
        kind = "degree one" if asked.is_linear else "any degree"
        tally[f"{kind}: asked"] += 1
        try:
            solution = answer_to(asked.script(asked.fixed) + asked.query)
        except Undecided:
            continue
        except BayesError as error:
            raise AssertionError(asked.query) from error
        tally[f"{kind}: decided"] += 1
        check_by_substitution(asked, solution, random.Random(seed))
        tally["printed forms and steps checked"] += check_what_is_printed(asked, random.Random(seed))
        if seed % z3_every == 0:
            tally["confirmed by z3"] += check_by_z3(asked, solution)
    return tally


if __name__ == "__main__":
    print(*sorted(run(range(*map(int, sys.argv[1:]))).items()), sep="\n")
