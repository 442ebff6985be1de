"""`cuts`, `bands`, `zones` and `validate`."""

from bayesdsl import limits
from bayesdsl.answers import Answer
from bayesdsl.interpreter.execution import Execution, Handlers
from bayesdsl.interpreter.questions.problems import Problem
from bayesdsl.interpreter.questions.question import views_of
from bayesdsl.interpreter.scopes import checks
from bayesdsl.interpreter.scopes.fields import Fields
from bayesdsl.interpreter.scopes.values import SCALE
from bayesdsl.reports.of_scales.tables import bands_report, cuts_report
from bayesdsl.reports.of_scales.zones import Goal, zones_report
from bayesdsl.symbolic.formula import UNIT, all_of, need_numbers, symbols_in
from bayesdsl.syntax.ast import StatementKind


def cuts(execution: Execution) -> Answer:
    return cuts_report(views_of(execution.subject, execution.scope, SCALE))


def bands(execution: Execution) -> Answer:
    return bands_report(views_of(execution.subject, execution.scope, SCALE))


def zones(execution: Execution) -> Answer:
    scope = execution.scope
    targets = {
        name: Goal(checks.named_within(scope, field.value, name, UNIT), field.span.text)
        for name, field in Fields.of(execution.statement, scope).given.items()
    }
    return zones_report(views_of(execution.subject, scope, SCALE), targets.get("ppv"), targets.get("npv"))


def validate(execution: Execution) -> Answer:
    from bayesdsl.interpreter.questions.validating import by_asking_again, check_no_second_choice, resampled_samples
    from bayesdsl.model.validation.bootstrap import OneCut
    from bayesdsl.reports.of_scales.validation import validation_report

    fields, problem = Fields.of(execution.statement, execution.root), Problem(execution)
    resampled_samples(problem)
    need_numbers("validate", *(each for each in symbols_in(*problem.parts) if each not in problem.free))
    check_no_second_choice(problem)
    place, objective, condition, possible = problem.instances[0]
    is_single = not place and len(problem.free) == 1
    one_cut = OneCut.of(objective, problem.free[0], all_of([possible, condition])) if is_single else None
    resamples = fields.whole("resamples", 10) if "resamples" in fields else 2000 if one_cut else 200
    seed = fields.whole("seed") if "seed" in fields else 1
    limits.RESAMPLES.check(resamples)
    optima = problem.optima()
    found = (
        one_cut.validate(problem.direction, resamples, seed) if one_cut else by_asking_again(problem, resamples, seed)
    )
    is_constrained = "where" in execution.query.clauses
    names = [each.symbol.name for each in problem.variables]
    return validation_report(problem.search, names, optima, found, is_constrained, execution.provenance)


HANDLERS: Handlers = {
    StatementKind.CUTS: cuts,
    StatementKind.BANDS: bands,
    StatementKind.ZONES: zones,
    StatementKind.VALIDATE: validate,
}
