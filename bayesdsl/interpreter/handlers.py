"""The handler of each kind of statement. Each is imported when it is first needed, since start-up is most of a run."""

from typing import assert_never

from bayesdsl.interpreter.execution import Handler
from bayesdsl.syntax.ast import StatementKind as Kind


def handler_of(kind: Kind) -> Handler:
    match kind:
        case Kind.TEST | Kind.SCALE | Kind.DATA | Kind.LET | Kind.UNKNOWN | Kind.ACTION:
            from bayesdsl.interpreter.declarations.names import HANDLERS
        case Kind.POPULATION | Kind.USE | Kind.COSTS | Kind.DEPENDENCE:
            from bayesdsl.interpreter.declarations.circumstances import HANDLERS
        case Kind.SHOW | Kind.EVALUATE:
            from bayesdsl.interpreter.queries.showing import HANDLERS
        case Kind.TABLE | Kind.HURDLE | Kind.BREAKEVEN | Kind.COMPARE | Kind.BEST:
            from bayesdsl.interpreter.queries.on_tests import HANDLERS
        case Kind.CUTS | Kind.BANDS | Kind.ZONES | Kind.VALIDATE:
            from bayesdsl.interpreter.queries.on_scales import HANDLERS
        case Kind.SOLVE | Kind.MAXIMIZE | Kind.MINIMIZE | Kind.ARGMAX | Kind.ARGMIN:
            from bayesdsl.interpreter.queries.solving import HANDLERS
        case Kind.INFLUENCE:
            from bayesdsl.interpreter.queries.influence import HANDLERS
        case Kind.ASSERT:
            from bayesdsl.interpreter.queries.assertion import HANDLERS
        case Kind.DERIVE:
            from bayesdsl.interpreter.queries.derivation import HANDLERS
        case Kind.SWEEP | Kind.PLOT:
            from bayesdsl.interpreter.queries.plotting import HANDLERS
        case Kind.INCLUDE | Kind.SAVE | Kind.LIST | Kind.RESET:
            from bayesdsl.interpreter.commands import HANDLERS
        case Kind.HELP | Kind.TOUR:
            from bayesdsl.interpreter.manual import HANDLERS
        case _:
            assert_never(kind)
    return HANDLERS[kind]
