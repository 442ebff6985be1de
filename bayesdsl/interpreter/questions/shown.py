"""Values as a report takes them."""

from bayesdsl.interpreter.scopes.values import INTERVAL, LIST, NUMBER, TEXT, TRUTH, Items, Kind, Value
from bayesdsl.reports.values import Listing, Shown
from bayesdsl.source import Span

_SHOWABLE: Kind[Shown] = Kind("a value to show", (NUMBER | TRUTH | INTERVAL | LIST | TEXT).types)


def showable(value: Value, span: Span) -> Shown:
    if isinstance(value, Items):
        return Listing([showable(each, span) for each in value.values], value.labels, value.heading, value.titles)
    return _SHOWABLE.check(value, span)
