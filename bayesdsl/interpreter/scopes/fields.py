"""The fields that declarations take, and reading them."""

from collections.abc import Sequence
from typing import NamedTuple

from bayesdsl.errors import BayesError, listed, suggestion
from bayesdsl.interpreter.scopes.scope import Scope
from bayesdsl.interpreter.scopes.values import LIST, NUMBER, TEXT, Kind, Value, plain_number, whole_number
from bayesdsl.source import Span
from bayesdsl.symbolic.formula import Number
from bayesdsl.symbolic.scalars import Real
from bayesdsl.syntax.ast import Field, ListOf, Name, Statement, StatementKind


class FieldSpec(NamedTuple):
    """The first name is the main one."""

    names: str
    meaning: str

    @property
    def name(self) -> str:
        return self.names.split()[0]


_FILE = [
    FieldSpec("file", "a local file (text, workbook, Parquet, JSON Lines, SPSS, Stata or SAS), relative to the script"),
    FieldSpec("frame", "a data frame passed in from Python, in place of a file"),
    FieldSpec("sheet", "a workbook's sheet, by name or number"),
    FieldSpec("encoding", 'a text file\'s encoding, such as "cp1250"'),
    FieldSpec("missing", 'how else the file marks a missing cell, such as "." or [-99, "NULL"]'),
    FieldSpec("columns", 'the names of all the columns of a file with no header, as in ["score", "status"]'),
    FieldSpec("decimal", 'the decimal mark, "." or ",", where a file leaves that in doubt'),
]
CELLS = (("tp", "fn", "positives"), ("fp", "tn", "negatives"))  # For each class: flagged, not flagged, and all.
FILE_FIELDS = [spec.name for spec in _FILE]

FIELDS = {
    StatementKind.TEST: [
        FieldSpec("p1 sensitivity recall", "share of the positives that the test finds"),
        FieldSpec("p2 false_positive_rate", "share of the negatives that it calls positive"),
        FieldSpec("q1 false_negative_rate", "1 - p1"),
        FieldSpec("q2 specificity", "1 - p2"),
        FieldSpec("tp", "positives found in a study; with file, the column that holds them"),
        FieldSpec("fn", "positives missed"),
        FieldSpec("fp", "false alarms"),
        FieldSpec("tn", "negatives cleared"),
        FieldSpec("positives", "all the study's positives, in place of tp or fn"),
        FieldSpec("negatives", "all its negatives, in place of fp or tn"),
        FieldSpec("lr_positive", "likelihood ratio of a positive result"),
        FieldSpec("lr_negative", "likelihood ratio of a negative result"),
        FieldSpec("ppv H_P precision", "positive predictive value in a study; needs sample_P"),
        FieldSpec("npv H_N", "negative predictive value in a study; needs sample_P"),
        FieldSpec("sample_P", "share of positives in that study"),
        FieldSpec("cost", "the price of giving the test to one person"),
        *_FILE,
        FieldSpec("id", "with file, the column that names each row"),
    ],
    StatementKind.POPULATION: [
        FieldSpec("P prevalence base_rate", "share of people who are positive"),
        FieldSpec("N", "number of people"),
        FieldSpec("mix", "the populations that are its subgroups, as in [young, old]"),
        FieldSpec("shares", "each subgroup's share of the people; by their own N if left out"),
        FieldSpec("condition", 'what the positives have, such as "cancer", for reports to name'),
    ],
    StatementKind.ACTION: [
        FieldSpec("positives", "its cost for one who is really positive"),
        FieldSpec("negatives", "its cost for one who is really negative"),
    ],
    StatementKind.COSTS: [
        FieldSpec("fp", "cost of a false alarm"),
        FieldSpec("fn", "cost of a miss"),
        FieldSpec("tp", "cost of a positive who is found; 0 if left out"),
        FieldSpec("tn", "cost of a negative who is cleared; 0 if left out"),
    ],
    StatementKind.DEPENDENCE: [
        FieldSpec("cov1", "a pair's covariance among positives"),
        FieldSpec("cov2", "a pair's covariance among negatives"),
        FieldSpec("correlation", "latent correlation of a group that shares one normal factor"),
    ],
    StatementKind.SCALE: [
        FieldSpec("score", "a column, arithmetic on columns, or another scale"),
        FieldSpec("bands", "each band's lower edge"),
        FieldSpec("upper_edges", "each band's upper edge"),
        FieldSpec("scores", "each score"),
        FieldSpec("positives", "positives in each band or at each score, or normal(mean, sd)"),
        FieldSpec("negatives", "negatives in each band or at each score, or normal(mean, sd)"),
        FieldSpec("levels", 'the names of its results, in rising order, as in ["low", "high"]'),
        FieldSpec("validity", "its correlation with a normal criterion, whose top share P are the positives"),
        FieldSpec("power", "k in p1 = p2^k; the negatives' score is uniform on 0 to 1"),
        FieldSpec("cost", "the price of scoring one person"),
    ],
    StatementKind.DATA: [
        *_FILE,
        FieldSpec("outcome", "the column that says who is positive"),
        FieldSpec("positive", "the label of the positives, or a list of labels"),
        FieldSpec("negative", "the label of the negatives, or a list; rows with any other are left out"),
        FieldSpec("count", "the column that says how many people a row stands for"),
        FieldSpec("weight", "the column of each row's weight, which is not a count and gives no intervals"),
        FieldSpec("verified_by", "the column, or list of them, that decided who got an outcome; [] if none did"),
    ],
    StatementKind.PLOT: [
        FieldSpec("title", "the picture's title"),
        FieldSpec("x_label", "the label of its horizontal axis"),
        FieldSpec("y_label", "the label of its vertical axis"),
        FieldSpec("log", 'which axes are logarithmic: "x", "y", "xy" or "none"; true means "x"'),
    ],
    StatementKind.ZONES: [
        FieldSpec("ppv", "least predictive value of ruling in"),
        FieldSpec("npv", "least predictive value of ruling out"),
    ],
    StatementKind.VALIDATE: [
        FieldSpec("resamples", "how many; if left out, 2000 for one cut and 200 for any other search"),
        FieldSpec("seed", "the random seed; 1 if left out"),
    ],
}


def main_name(word: str, specs: Sequence[FieldSpec]) -> str | None:
    return next((spec.name for spec in specs if word.casefold() in spec.names.casefold().split()), None)


_ALSO_KNOWN_AS = {
    "sensitivity": "se sn sens tpr",
    "specificity": "sp spec tnr",
    "p2": "fpr",
    "lr_positive": "plr",
    "lr_negative": "nlr",
    "tp": "hits",
    "fn": "miss misses",
    "fp": "false_alarm false_alarms",
}


def _advice(field: Field, specs: Sequence[FieldSpec], owner: str) -> str:
    word = field.key.span.text
    if main_name(word, FIELDS[StatementKind.POPULATION]) in ("P", "N") and owner != "population":
        return f"declare population {field.span.text}, or end the query with: at {field.span.text}"
    meant = (name for name, others in _ALSO_KNOWN_AS.items() if word.casefold() in others.split())
    if (name := next(meant, None)) and main_name(name, specs):
        return f"did you mean {name}?"
    names = [name for spec in specs for name in spec.names.split()]
    takes = f"it takes {listed(names)}" if len(names) < 8 else f"help {owner} lists its fields"
    return suggestion(word, names) or (takes if names else "to compare, write ==")


class Fields:
    """The fields of one statement, or the options of one call, by their main names."""

    def __init__(
        self, given: Sequence[Field], specs: Sequence[FieldSpec], owner: str, span: Span, scope: Scope
    ) -> None:
        self.owner = owner
        self.span = span
        self.scope = scope
        self.given: dict[str, Field] = {}
        for field in given:
            assert isinstance(field.key, Name)
            name = main_name(field.key.name, specs)
            if name is None:
                raise BayesError(f"{owner} has no field {field.key.name}", _advice(field, specs, owner), field.key.span)
            if name in self.given:
                raise BayesError(
                    f"{field.key.name} repeats {self.given[name].span.text}", "keep one of them", field.span
                )
            self.given[name] = field

    @staticmethod
    def of(statement: Statement, scope: Scope) -> Fields:
        return Fields(statement.fields, FIELDS[statement.kind], statement.kind, statement.span, scope)

    def __contains__(self, name: str) -> bool:
        return name in self.given

    def need(self, *names: str) -> None:
        if missing := [f"{name}=" for name in names if name not in self]:
            raise BayesError(f"{self.owner} needs {listed(missing)} here", f"see help {self.owner}", self.span)

    def two_of(self, *names: str) -> list[str]:
        """For two cells and their total."""
        if len(given := [name for name in names if name in self]) < 2:
            self.need(*names[:2])
        if len(given) > 2:
            raise BayesError(f"{names[2]} follows from {listed(names[:2])}", "remove it", self.given[names[2]].span)
        return given

    def only(self, names: Sequence[str], beside: str) -> None:
        for name, field in self.given.items():
            if name not in names:
                raise BayesError(f"{field.key.span.text} would have no effect {beside}", "remove it", field.span)

    def value(self, name: str) -> Value:
        self.need(name)
        return self.scope.value(self.given[name].value)

    def evaluate[Found](self, name: str, kind: Kind[Found]) -> Found:
        return kind.check(self.value(name), self.given[name].value.span)

    def number(self, name: str) -> Number:
        return self.evaluate(name, NUMBER)

    def whole(self, name: str, least: int = 0) -> int:
        return whole_number(self.value(name), self.given[name].value.span, least)

    def numbers(self, name: str) -> list[Real]:
        return [plain_number(item, self.given[name].value.span) for item in self.evaluate(name, LIST).values]

    def items(self, name: str, may_be_empty: bool = False) -> Sequence[Value]:
        """For a field that takes text or numbers: one, or a list."""
        if name not in self:
            return []
        self._check_quoted(name)
        value = self.value(name)
        if LIST.holds(value) and not (value.values or may_be_empty):
            raise BayesError(f"{name} is an empty list", "fill it, or remove it", self.given[name].span)
        return value.values if LIST.holds(value) else [value]

    def text(self, name: str) -> str | None:
        if name not in self:
            return None
        self._check_quoted(name)
        return self.evaluate(name, TEXT)

    def _check_quoted(self, name: str) -> None:
        given = self.given[name].value
        for node in given.items if isinstance(given, ListOf) else [given]:
            if not isinstance(node, Name) or node.name.casefold() in ("true", "false"):
                continue
            if not (self.scope.environment.names.get(node.name) or node.name in self.scope.locals):
                quoted = f'"{node.name}"' if node is given else f'["{node.name}", ...]'
                raise BayesError(f"{node.name} is not declared", f"text goes in quotes: {name}={quoted}", node.span)
