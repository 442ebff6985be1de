"""The one table of built-in functions."""

from functools import partial

from bayesdsl.interpreter.builtins import arithmetic, evidence, of_scales, of_tests, uncertainty
from bayesdsl.interpreter.builtins.calls import Builtin, Invocation
from bayesdsl.interpreter.scopes.fields import FieldSpec
from bayesdsl.interpreter.scopes.values import (
    INTERVAL,
    LIST,
    NUMBER,
    NUMBER_OR_SCALE,
    SCALE,
    TEST,
    TRUTH,
    Drawing,
    Figure,
    calculate,
)
from bayesdsl.model.measures import MEASURES, Measure
from bayesdsl.model.scales.scale import Scale
from bayesdsl.symbolic import formula, functions
from bayesdsl.symbolic.formula import Function, Number, Operation

# Every example runs after these declarations.
PRELUDE = """test T: p1=.75 p2=.40
test U: p1=49 of 89, p2=79 of 415
scale G: bands=[30, 20, 10, -inf] positives=[40, 30, 20, 10] negatives=[5, 15, 30, 50]
population P=.1 N=1000"""

_STUDIES = "test V: tp=30 fn=10 fp=20 tn=180; "
_CORRECTION = [FieldSpec("correction", '"loglinear" adds half a person to each cell of the counts')]
_NUMBERS = NUMBER | LIST
_BOUNDED = NUMBER | INTERVAL
_TEST_OR_SCALE = TEST | SCALE


def _of_measure(measure: Measure) -> Builtin:
    return Builtin(
        measure.names,
        "T",
        measure.meaning,
        f"{measure.name}(U)",
        [TEST | NUMBER if measure.of_number else TEST],
        partial(of_tests.measured, measure),
        options=_CORRECTION if measure.correctable else (),
        view=lambda options: options.scope.counting if "correction" in options else options.scope,
        definition=measure.definition,
    )


def _of_number(name: str, meaning: str, example: str, operation: Operation | Function) -> Builtin:
    def applied(call: Invocation, x: Number | Scale) -> Number | Scale:
        return calculate(operation, [x], call.node.span)

    return Builtin(name, "x", meaning, f"{name}({example})", [NUMBER_OR_SCALE], applied)


SECTIONS = {
    "Measures of a test": [
        *map(_of_measure, MEASURES),
        Builtin(
            "net_benefit",
            "T, t",
            "positives found less false alarms, weighed at the threshold probability t",
            "net_benefit(T, .1)",
            [TEST, NUMBER],
            of_tests.net_benefit,
            definition="P*p1 - Q*p2*t/(1 - t)",
        ),
        Builtin("cost", "T", "the declared price of a single test", "cost(T)", [TEST], of_tests.price),
    ],
    "One person": [
        Builtin(
            "posttest",
            "A, not B, ...",
            "one person's probability after those results, by Bayes' theorem",
            "posttest(T, not U)",
            [TEST],
            of_tests.posttest,
            repeats=True,
            options=[FieldSpec("lr", "a likelihood ratio, in place of results or beside them")],
        ),
        Builtin(
            "bayes",
            "priors, likelihoods",
            "the posteriors of any number of antecedents, by Bayes' theorem",
            "bayes([.1, .9], [.7, .4])",
            [LIST, LIST],
            of_tests.bayes,
        ),
    ],
    "Combining tests": [
        Builtin(
            "at_least",
            "k, A, B, ...",
            "the test that is positive when k or more of these are",
            "ppv(at_least(2, T, U, retest(T)))",
            [NUMBER, TEST],
            partial(of_tests.voted, False),
            repeats=True,
        ),
        Builtin(
            "exactly",
            "k, A, B, ...",
            "the test that is positive when just k of these are",
            "ppv(exactly(1, T, U))",
            [NUMBER, TEST],
            partial(of_tests.voted, True),
            repeats=True,
        ),
        Builtin(
            "retest",
            "T, n",
            "a new and independent result of the same test or scale; with n, that many, for a vote",
            "ppv(T then retest(T)); p2(at_least(1, retest(T, 9)))",
            [_TEST_OR_SCALE, NUMBER],
            of_tests.retest,
            may_omit_last=True,
        ),
        Builtin(
            "any_dependence",
            "x",
            "the sharp range of x over every way that the tests could depend on each other",
            "any_dependence(ppv(T then U))",
            [NUMBER | TRUTH],
            of_tests.unchanged,
            view=of_tests.with_free_dependence,
        ),
    ],
    "Pathways": [
        Builtin(
            "uptake",
            "r",
            "a stage at which a share r go on and the rest drop out, the same in both classes",
            "p1(uptake(65%) then T)",
            [NUMBER],
            of_tests.uptake,
        ),
        Builtin(
            "share",
            "PLAN, action",
            "the share of people who end in an action",
            "action refer; share(T then refer, refer)",
            [TEST, TEST],
            of_tests.share_ending_in,
        ),
        Builtin(
            "given",
            "PLAN, T",
            "the share of people who get a test at least once, or who get a retest",
            "given(T then U, U)",
            [TEST, _TEST_OR_SCALE],
            of_tests.share_given,
        ),
    ],
    "Scales": [
        Builtin(
            "auc",
            "G",
            "area under the ROC curve, with ties as half; never flipped",
            "auc(G)",
            [SCALE],
            of_scales.area,
            options=[FieldSpec("max_p2", "gives the raw area up to this false positive rate")],
        ),
        Builtin(
            "average_precision",
            "G",
            "the mean ppv at which the positives are found, at the population's P",
            "average_precision(G)",
            [SCALE],
            of_scales.average_precision,
        ),
        Builtin(
            "top",
            "G, R",
            "the test that takes the highest scores until a quota R is full",
            "ppv(top(G, 20%))",
            [SCALE, NUMBER],
            of_scales.top,
        ),
        Builtin(
            "select",
            "X, R",
            "the best rule for a quota R: regions in order of likelihood ratio",
            "ppv(select(T, 20%))",
            [_TEST_OR_SCALE, NUMBER],
            of_scales.select,
        ),
        Builtin(
            "band",
            "G, edges",
            "a scale grouped at these lower edges",
            "auc(band(G, [20, -inf]))",
            [SCALE, LIST],
            of_scales.band,
        ),
        Builtin(
            "fit_normal",
            "D.x",
            "the scale of two normal curves fitted to observed scores",
            "scale R: scores=[1, 2, 3] positives=[5, 15, 30] negatives=[30, 15, 5]; auc(fit_normal(R))",
            [SCALE],
            of_scales.fit_normal,
        ),
        Builtin(
            "fit_binormal",
            "G",
            "the scale of two normal curves fitted to ordered ratings, by maximum likelihood",
            "auc(fit_binormal(G))",
            [SCALE],
            of_scales.fit_binormal,
        ),
        Builtin(
            "normal",
            "mean, sd",
            "a normal curve, for a scale",
            "scale S: positives=normal(1, 1) negatives=normal(0, 1); auc(S)",
            [NUMBER, NUMBER],
            of_scales.normal,
        ),
        Builtin(
            "roc",
            "A, B, ...",
            "for plot: ROC curves of scales, and points for tests; for a list of studies, those with their summary",
            "plot roc(G, T)",
            [_TEST_OR_SCALE | LIST],
            evidence.roc,
            repeats=True,
        ),
        Builtin(
            "pr",
            "A, B, ...",
            "for plot: precision against recall at the population's P, for scales and tests",
            "plot pr(G, T)",
            [_TEST_OR_SCALE],
            lambda call, *subjects: Drawing(Figure.PR, subjects),
            repeats=True,
        ),
        Builtin(
            "zroc",
            "G, ...",
            "for plot: the ROC points of ratings on z axes, and the line of fit_binormal",
            "plot zroc(G)",
            [SCALE],
            lambda call, *scales: Drawing(Figure.ZROC, [of_scales.observed(each, "zroc") for each in scales]),
            repeats=True,
        ),
        Builtin(
            "tree",
            "T",
            "for plot: the tree of natural frequencies",
            "plot tree(T then U)",
            [TEST],
            lambda call, test: Drawing(Figure.TREE, [test]),
        ),
    ],
    "Evidence": [
        Builtin(
            "true_prevalence",
            "T, share",
            "the base rate that explains a share of positive results",
            "ci(true_prevalence(U, 45 of 150))",
            [TEST, NUMBER],
            evidence.true_prevalence,
            definition="(share - p2)/(p1 - p2)",
        ),
        Builtin(
            "pool",
            "studies",
            "the test that a list of studies estimates, by the bivariate binomial model",
            _STUDIES + "ci(sensitivity(pool([U, V])))",
            [LIST],
            evidence.pool,
        ),
        Builtin(
            "forest",
            "studies",
            "for plot: each study's sensitivity and specificity, with their summary",
            _STUDIES + "plot forest([U, V])",
            [LIST],
            lambda call, studies: evidence.review_drawing(Figure.FOREST, call),
        ),
        Builtin(
            "sample_size",
            "x",
            "the fewest people, drawn where the test is used, who would give ci(x) a margin",
            "sample_size(sensitivity(T), margin=5%)",
            [NUMBER],
            evidence.sample_size,
            options=[
                FieldSpec("margin", "half the width that the interval may have"),
                FieldSpec("level", "95% if left out"),
            ],
            view=evidence.as_planned_view,
        ),
    ],
    "Uncertainty": [
        Builtin(
            "lower",
            "x",
            "the lower end of a range or interval",
            "lower(ppv(T) at P=.05 to .2)",
            [_BOUNDED],
            partial(arithmetic.end, 0),
        ),
        Builtin(
            "upper",
            "x",
            "the upper end of a range or interval",
            "upper(ci(ppv(U)))",
            [_BOUNDED],
            partial(arithmetic.end, 1),
        ),
        Builtin(
            "ci",
            "x",
            "a confidence interval for anything that comes from counts",
            "ci(ppv(U), level=90%)",
            [NUMBER],
            uncertainty.confidence_interval,
            view=uncertainty.counting,
            options=[
                FieldSpec("level", "95% if left out"),
                FieldSpec(
                    "method",
                    'a method just as published: "wilson", "exact", "newcombe", "koopman", "tango", "delong", '
                    '"hanley" or "t"; or "simulation"',
                ),
            ],
        ),
        Builtin(
            "se",
            "x",
            "the standard error of anything that comes from counts",
            "se(a_double_prime(U))",
            [NUMBER],
            uncertainty.standard_error,
            view=uncertainty.counting,
        ),
        Builtin(
            "chance",
            "condition",
            "the posterior probability of a condition, given the counts",
            "chance(useful(U)) at P=.25",
            [TRUTH],
            uncertainty.chance,
            view=uncertainty.counting,
        ),
    ],
    "Arithmetic": [
        Builtin(
            "min",
            "x, y, ...",
            "the least of some numbers, of a list, or of some columns in each row",
            "min(P, Q)",
            [NUMBER_OR_SCALE | LIST],
            partial(arithmetic.extreme, "min"),
            repeats=True,
        ),
        Builtin(
            "max",
            "x, y, ...",
            "the greatest of some numbers, of a list, or of some columns in each row",
            "max(P, Q)",
            [NUMBER_OR_SCALE | LIST],
            partial(arithmetic.extreme, "max"),
            repeats=True,
        ),
        Builtin("sum", "xs", "the total of a list", "sum([.2, .3, .7])", [_NUMBERS], arithmetic.summed, repeats=True),
        Builtin(
            "median", "xs", "the median of a list", "median([.2, .3, .7])", [_NUMBERS], arithmetic.median, repeats=True
        ),
        Builtin("mean", "xs", "the mean of a list", "mean([.2, .3, .7])", [_NUMBERS], arithmetic.mean, repeats=True),
        Builtin(
            "sd",
            "xs",
            "the standard deviation of a list, with n - 1",
            "sd([.2, .3, .7])",
            [_NUMBERS],
            arithmetic.deviation,
            repeats=True,
        ),
        Builtin(
            "round",
            "x, places",
            "x rounded, with halves going away from zero; places may be left out",
            "round(ppv(T), 2)",
            [NUMBER, NUMBER],
            arithmetic.rounded,
            may_omit_last=True,
        ),
        Builtin(
            "pick",
            "condition, x, y",
            "x if the condition holds, and otherwise y",
            "pick(useful(T), accuracy(T), max(P, Q))",
            [TRUTH, NUMBER, NUMBER],
            lambda call, *values: formula.pick(*values),
        ),
        _of_number("abs", "the size of x", "gain(T)", "abs"),
        _of_number("sqrt", "the square root", "2", functions.sqrt),
        _of_number("exp", "e to the power x", "1", functions.exp),
        _of_number("log", "the natural logarithm", "lr_positive(T)", functions.log),
        Builtin("odds", "p", "p/(1 - p)", "odds(P)", [NUMBER_OR_SCALE], arithmetic.odds),
        Builtin(
            "logit",
            "p",
            "the logarithm of the odds",
            "logit(P)",
            [NUMBER_OR_SCALE],
            lambda call, p: calculate(functions.log, [arithmetic.odds(call, p)], call.node.span),
        ),
        _of_number("z", "the normal quantile", ".975", functions.z),
        _of_number("phi", "the normal distribution function", "1.96", functions.phi),
    ],
}

ALL = [builtin for section in SECTIONS.values() for builtin in section]
NAMES = [name for builtin in ALL for name in builtin.names.split()]
BY_NAME = {name.casefold(): builtin for builtin in ALL for name in builtin.names.split()}
