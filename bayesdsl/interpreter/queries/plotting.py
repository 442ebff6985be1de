"""`sweep` and `plot`."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from bayesdsl.answers import (
    Advice,
    Answer,
    AnswerKind,
    Chart,
    Forest,
    Inline,
    Picture,
    Table,
    Tree,
    relabelled,
    say,
)
from bayesdsl.errors import BayesError
from bayesdsl.interpreter.execution import Execution, Handlers
from bayesdsl.interpreter.questions.question import Question, views_of
from bayesdsl.interpreter.questions.tabulating import sweep_rows, tabulate
from bayesdsl.interpreter.questions.variables import Variable, check_involved, settings_at, variables_of
from bayesdsl.interpreter.scopes.fields import Fields
from bayesdsl.interpreter.scopes.scope import Scope
from bayesdsl.interpreter.scopes.situation import ScopedSituation
from bayesdsl.interpreter.scopes.values import (
    DRAWING,
    INTERVAL,
    NUMBER,
    SCALE,
    TEST,
    TEXT,
    TRUTH,
    Drawing,
    Figure,
    Review,
    Value,
)
from bayesdsl.model.performance import Performance
from bayesdsl.model.plans.strategies import Test
from bayesdsl.model.population import BASE_RATE
from bayesdsl.model.scales.scale import Scale
from bayesdsl.model.vocabulary import vocabulary_of
from bayesdsl.reports.choices import choice_in_words
from bayesdsl.reports.of_tests.trees import frequency_tree
from bayesdsl.reports.pictures.spacing import STEPS, Logs, geometric, reaches_the_rare, with_logs
from bayesdsl.reports.subject import AS_ASKED, TestSubject
from bayesdsl.reports.values import cell
from bayesdsl.symbolic.formula import Number, all_of
from bayesdsl.symbolic.scalars import Real, as_typed
from bayesdsl.syntax.ast import Name, StatementKind, text_of

if TYPE_CHECKING:
    from bayesdsl.model.scales.empirical import EmpiricalScale

_FORMATS = ("png", "svg", "pdf")
_LOGS = {
    "x": Logs(x=True),
    "y": Logs(y=True),
    "xy": Logs(True, True),
    "none": Logs(),
    True: Logs(x=True),
    False: Logs(),
}
_CELL = NUMBER | TRUTH | INTERVAL | TEXT


def sweep(execution: Execution) -> Answer:
    variable, *others = variables_of(execution, usual_steps=10)
    if others:
        raise BayesError("sweep takes one variable", "for a picture in two, use plot", others[0].span)

    def checked(value: Value) -> Inline:
        if _CELL.holds(value):
            return cell(value, execution.provenance)
        raise BayesError(
            "a table can hold only numbers, conditions and text", "for a test, give a measure such as ppv(T)"
        )

    headers = [variable.symbol.name, *map(text_of, execution.query.subjects)]
    table = Table("sweep", headers, sweep_rows(execution, variable, checked))
    return Answer(AnswerKind.SWEEP, [table], {"variable": variable.symbol.name})


def plot(execution: Execution) -> Answer:
    node = execution.query.clauses.get("as")
    path = node and execution.path(node)
    if node and path and path.suffix.lower()[1:] not in _FORMATS:
        raise BayesError("a picture's name ends in .png, .svg or .pdf", span=node.span)
    options = Fields.of(execution.statement, execution.root)
    picture, remarks = _for_all_groups(execution, _logs(options))
    picture = _labelled(picture, options)
    if path is None:
        return Answer(AnswerKind.PLOT, [picture, *map(say, remarks)])
    worded = relabelled(picture, vocabulary_of(execution.statement.span.text, execution.provenance.traces))
    execution.pictures[path] = execution.runner.draw(worded, path.suffix.lower()[1:])
    return Answer(AnswerKind.PLOT, [picture, *map(say, remarks), say(Advice(f"Wrote {path}."))], {"file": str(path)})


def _for_all_groups(execution: Execution, logs: Logs | None) -> tuple[Picture, list[str]]:
    """The picture, and why any group is not in it."""
    if not (columns := execution.query.overrides.by):
        return _picture(execution, logs), []
    from bayesdsl.interpreter.scopes.values import heading_of
    from bayesdsl.reports.groups import together, without_answers

    labels, pictures = execution.for_each_group(lambda own: _picture(own, logs))
    return together(heading_of(columns), labels, pictures), without_answers(labels, pictures)


def _logs(options: Fields) -> Logs | None:
    """None leaves it to the picture."""
    if "log" not in options:
        return None
    node = options.given["log"].value
    is_a_bare_word = isinstance(node, Name) and node.name in _LOGS
    choice = node.span.text if is_a_bare_word else options.value("log")
    if not isinstance(choice, str | bool) or choice not in _LOGS:
        raise BayesError("log= says which axes are logarithmic", 'write log="x", "y", "xy" or "none"', node.span)
    return _LOGS[choice]


def _labelled(picture: Picture, options: Fields) -> Picture:
    if isinstance(picture, Tree):
        options.only(["title"], "on a tree")
    elif isinstance(picture, Forest):
        options.only(["title", "x_label"] if picture.as_bars else ["title"], "on this picture")
        picture = picture._replace(panels=[label]) if (label := options.text("x_label")) else picture
    names = [name for name in options.given if name in picture._fields]
    return picture._replace(**{name: cast(Any, options.text(name)) for name in names})


def _picture(execution: Execution, logs: Logs | None) -> Picture:
    inner, variables = execution.query.inner, execution.query.variables
    if inner and inner.kind is StatementKind.INFLUENCE:
        from bayesdsl.interpreter.questions.influence import influence_of

        if variables:
            raise BayesError("influence varies each input by itself, so it takes no variable", span=variables[0].span)
        question = Question(execution.scope, inner)
        (picture,) = influence_of(question, as_a_picture=True).blocks
        question.check_effect()
        return cast(Picture, picture)
    if inner and len(variables) < 2:
        raise BayesError("a map of plans takes two variables", "as in: for P from 0 to .5, costs.fn from 1 to 50")
    return (_picture_of, _curves, _map)[len(variables)](execution, logs)


def _ends(variable: Variable) -> tuple[Real, Real]:
    return min(variable.values or ()), max(variable.values or ())


def _is_log(variable: Variable, as_asked: bool | None) -> bool:
    low, high = _ends(variable)
    if as_asked and low <= 0:
        raise BayesError("a log axis cannot reach 0", f"start {variable.symbol.name} above it", variable.span)
    return variable.symbol.name == BASE_RATE.name and reaches_the_rare(low, high) if as_asked is None else as_asked


def _curves(execution: Execution, logs: Logs | None) -> Chart:
    from bayesdsl.reports.pictures import charts

    (variable,) = variables_of(execution, STEPS)
    is_log, values = _is_log(variable, logs.x if logs else None), variable.values or ()
    if is_log and len(execution.query.variables[0].stretch) == 2:
        variable = variable._replace(values=geometric(values[0], values[-1], STEPS))
    columns = zip(execution.query.subjects, zip(*tabulate(execution, variable), strict=True), strict=True)
    lines = [
        (text_of(node), [(NUMBER | INTERVAL).check(each, node.span) for each in column]) for node, column in columns
    ]
    return with_logs(charts.curves(variable.symbol.name, variable.values or (), lines), logs or Logs(is_log))


def _map(execution: Execution, logs: Logs | None) -> Chart:
    from bayesdsl.reports.pictures import maps

    variables = variables_of(execution, usual_steps=1)
    across, up = (
        maps.Axis(each.symbol, float(_ends(each)[0]), float(_ends(each)[1]), _is_log(each, as_asked))
        for each, as_asked in zip(variables, logs or (None, None), strict=True)
    )
    if any(len(each.stretch) != 2 for each in execution.query.variables) or any(x.start == x.end for x in (across, up)):
        raise BayesError("each side of this picture runs from one number to another, with no step")
    scope = execution.varying(settings_at(variables))
    if execution.query.inner:
        chart = maps.plan_map(partial(_cheapest_at, execution, variables, scope), across, up)
    elif len(execution.query.subjects) > 1:
        raise BayesError("a picture in two variables shows one condition", "join them with and")
    else:
        condition = all_of([scope.evaluate(execution.subject, TRUTH), execution.provenance.traces.constraint])
        chart = maps.region_map(text_of(execution.subject), condition, across, up)
    check_involved(execution, variables, [])
    return chart


def _cheapest_at(
    execution: Execution, variables: Sequence[Variable], scope: Scope, *place: float
) -> tuple[str, Number]:
    from bayesdsl.interpreter.questions.planning import offers_in
    from bayesdsl.model.decisions.optimal_plans import Planner, test_of

    assert execution.query.inner
    with execution.provenance.apart():
        here = Question(execution.varying(settings_at(variables, list(map(as_typed, place)))), execution.query.inner)
        plan = Planner(*offers_in(here, here.scope).seen(AS_ASKED)).cheapest()
    anywhere = Question(scope, execution.query.inner)
    offers, situation = offers_in(anywhere, anywhere.scope).seen(AS_ASKED)
    test = test_of(plan, offers)
    return choice_in_words(test.strategy), Performance(test, situation).expected_cost


def _picture_of(execution: Execution, logs: Logs | None) -> Picture:
    from bayesdsl.reports.pictures import charts

    node, scope = execution.subject, execution.scope
    if len(execution.query.subjects) > 1:
        hint = "add: for P from 0 to 1, or write plot roc(A, B)"
        raise BayesError("several things are plotted against a variable", hint)
    if NUMBER.holds(value := scope.value(node)):
        raise BayesError("a number is plotted against a variable", "add: for P from 0 to 1")
    match (TEST | SCALE | DRAWING).check(value, node.span):
        case Drawing(Figure.TREE, [Test() as test]):
            return frequency_tree(Performance(test, ScopedSituation(execution.for_some_people)))
        case Drawing(figure, _, Review(labels, studies)):
            from bayesdsl.reports.pictures import reviews

            if figure is Figure.FOREST:
                return reviews.forest(labels, studies)
            return with_logs(reviews.summary_roc(studies), logs or Logs())
        case Drawing(Figure.PR | Figure.ZROC as figure, subjects):
            from bayesdsl.reports.pictures import ratings

            if figure is Figure.PR:
                return with_logs(ratings.precision_recall(subjects, ScopedSituation(scope)), logs or Logs())
            return with_logs(
                ratings.z_roc(cast("list[EmpiricalScale]", subjects), ScopedSituation(scope)), logs or Logs()
            )
        case Drawing(_, subjects):
            return with_logs(charts.roc(subjects, ScopedSituation(scope)), logs or Logs())
        case Scale() as scale:
            from bayesdsl.reports.pictures.scores import distributions

            return distributions(scale, ScopedSituation(scope), logs)
    return charts.against_base_rate(TestSubject(views_of(node, scope, TEST)), logs)


HANDLERS: Handlers = {StatementKind.SWEEP: sweep, StatementKind.PLOT: plot}
