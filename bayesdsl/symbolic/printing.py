"""Writing formulas down: in the language itself, for the eye, in LaTeX and in MathML."""

from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from typing import Any, ClassVar

from bayesdsl import limits
from bayesdsl.symbolic.formula import (
    RELATIONS,
    Formula,
    Function,
    Node,
    Number,
    Radical,
    Symbol,
    all_of,
    compare,
    fold,
    shorthand,
)
from bayesdsl.symbolic.named_roots import names_for_roots, polynomial_of, root_between
from bayesdsl.symbolic.scalars import ZERO, Undefined, is_infinite

OR, AND, COMPARISON, SUM, PRODUCT, SIGNED, POWER, ATOM = range(8)

Written = tuple[str, int]  # The text, and how tightly it binds.


def digits(n: int) -> str:
    """Unlike `str`, this has no limit on length."""
    return str(Decimal(n))


def short_decimal(x: Fraction, most_places: int = 6) -> str | None:
    """The decimal that is exactly x, if there is a short one."""
    scaled, remainder = divmod(abs(x.numerator) * 10**most_places, x.denominator)
    if remainder:
        return None
    whole, places = divmod(scaled, 10**most_places)
    return (("-" if x < 0 else "") + f"{digits(whole)}.{places:0{most_places}}").rstrip("0").rstrip(".")


class Notation:
    """The language's own notation, which parses back to the same value. The others override its pieces."""

    signs: ClassVar[dict[str, str]] = {"*": "*"}

    def decimal(self, x: float) -> str:
        return format(x)

    def write(self, value: object, spelt_out: bool = False) -> str:
        """With `spelt_out`, a formula that has a name of its own is not given just as that."""
        if isinstance(value, Node):
            limits.PRINTED_FORMULA.check(value.size)

        def named(node: Node, args: list[Written]) -> Written:
            name = None if spelt_out and node is value else self.shorthand(node)
            return (self.name(name), ATOM) if name else self._operation(node, args)

        return fold(value, named, self._constant)[0]

    def shorthand(self, node: Node) -> str | None:
        return None

    def name(self, text: str) -> str:
        return text

    def number(self, text: str) -> str:
        return text

    def sign(self, op: str) -> str:
        return self.signs.get(op, f" {op} ")

    def times(self, after_a_quotient: bool) -> str:
        """Spaces show that P/Q * x is not P/(Q*x)."""
        return f" {self.sign('*')} " if after_a_quotient else self.sign("*")

    def minus(self, text: str) -> str:
        return self.sign("-").strip() + text

    def bracketed(self, text: str) -> str:
        return f"({text})"

    def call(self, name: str, args: list[str]) -> str:
        return f"{name}({', '.join(args)})"

    def quotient(self, top: Written, bottom: Written) -> Written:
        return f"{self.operand(top, PRODUCT)}/{self.operand(bottom, POWER)}", PRODUCT

    def raised(self, base: str, exponent: Written) -> str:
        return f"{base}^{self.operand(exponent, ATOM)}"

    def operand(self, written: Written, least: int) -> str:
        return written[0] if written[1] >= least else self.bracketed(written[0])

    def _extremes(self, node: Node, args: list[Written]) -> list[str]:
        return [text for text, _ in args]

    def _constant(self, x: Any) -> Written:
        if isinstance(x, Radical):
            return fold(x.spelling, self._operation, self._constant)
        if isinstance(x, Undefined | bool):
            return self.name("undefined" if isinstance(x, Undefined) else str(x).lower()), ATOM
        if x < 0:
            text, binding = self._constant(-x)
            return self.minus(text), min(binding, SIGNED)
        if isinstance(x, float):
            text = self.decimal(x)
            return (self.name("inf"), ATOM) if is_infinite(x) else (self.number(text), PRODUCT if "e" in text else ATOM)
        decimal = short_decimal(x, 30)
        if decimal and (short_decimal(x) or len(decimal) < len(digits(x.numerator) + digits(x.denominator))):
            return self.number(decimal), ATOM
        return self._fraction(x)

    def _fraction(self, x: Fraction) -> Written:
        return self.quotient((self.number(digits(x.numerator)), ATOM), (self.number(digits(x.denominator)), ATOM))

    def _operation(self, node: Node, args: list[Written]) -> Written:
        if isinstance(node, Symbol):
            return self.name(node.name), ATOM
        first, last = args[0], args[-1]
        match node.op:
            case Function() if node.op is root_between:
                name = names_for_roots(node)[node]
                between = compare("<", node.args[0], name), compare("<", name, node.args[1])
                condition = all_of([compare("==", polynomial_of(node, name), ZERO), *between])
                return self.bracketed(
                    self.name("solve ") + self.write(condition) + self.name(f" for {name.name}")
                ), ATOM
            case Function() as function:
                shown = [*args, *map(self._constant, function.constants)]
                return self.call(function.name, [text for text, _ in shown]), ATOM
            case "min" | "max":
                return self.call(node.op, self._extremes(node, args)), ATOM
            case "-" if node.args[0] == 1 and getattr(node.args[1], "complement", None):
                return self.name(node.args[1].complement), ATOM
            case "+" | "-":
                return first[0] + self.sign(node.op) + self.operand(last, SUM + (node.op == "-")), SUM
            case "*" if node.args[0] is node.args[1]:
                return self.raised(self.operand(first, ATOM), (self.number("2"), ATOM)), POWER
            case "*":
                right = self.operand(last, POWER if last[1] == SIGNED else PRODUCT)
                return self.operand(first, PRODUCT) + self.times(_starts_with_a_quotient(node)) + right, PRODUCT
            case "/":
                return self.quotient(first, last)
            case "^":
                if isinstance(exponent := node.args[1], Fraction) and exponent.numerator == 1:
                    last = self._fraction(exponent)
                return self.raised(self.operand(first, ATOM), last), POWER
            case "negative":
                return self.minus(self.operand(first, PRODUCT)), min(max(first[1], PRODUCT), SIGNED)
            case "and" if any(map(_is_between, node.args, node.args[1:], strict=False)):
                text = self.operand(first, COMPARISON)
                for (before, each), written in zip(pairwise(node.args), args[1:], strict=True):
                    if _is_between(before, each):
                        text += self.sign(each.op) + self.write(each.args[1])
                    else:
                        text += self.sign("and") + self.operand(written, COMPARISON)
                return text, COMPARISON if len(args) == 2 else AND
            case "and" | "or":
                joined = self.sign(node.op).join(self.operand(arg, COMPARISON) for arg in args)
                return joined, AND if node.op == "and" else OR
            case op if op in RELATIONS:
                return first[0] + self.sign(op) + last[0], COMPARISON
            case op:
                return self.call(op, [text for text, _ in args]), ATOM


def _starts_with_a_quotient(node: object) -> bool:
    if not isinstance(node, Node) or shorthand(node):
        return False
    return node.op == "/" or (node.op == "*" and _starts_with_a_quotient(node.args[0]))


def spread_out(value: Number | Node, op: object) -> list[Any]:
    """The operands of a run of one operation."""
    if not (isinstance(value, Node) and value.op == op):
        return [value]
    return [each for arg in value.args for each in spread_out(arg, op)]


def _is_between(first: object, second: object) -> bool:
    """Whether they read a < x and x < b, which people write as a < x < b."""
    if not (isinstance(first, Node) and isinstance(second, Node)):
        return False
    return {first.op, second.op} <= {"<", "<="} and isinstance(first.args[1], Node) and first.args[1] is second.args[0]


def _with_ones_gathered(node: Node, args: list[Any]) -> Node:
    """Without their names, q1 + q2 is 2 - p1 - p2."""
    is_minus = [isinstance(x, Node) and x.op == "-" and isinstance(x.args[0], Fraction) for x in args]
    if node.op == "+" and all(is_minus):
        (first, less), (second, also_less) = (each.args for each in args)
        return Formula.of("-", Formula.of("-", first + second, less), also_less)
    return type(node).of(node.op, *args) if args else node


class Portable(Notation):
    """The small part of the language that JSON output promises to keep to."""

    def write(self, value: object, spelt_out: bool = False) -> str:
        return super().write(fold(value, _with_ones_gathered), spelt_out)

    def call(self, name: str, args: list[str]) -> str:
        return f"max({args[0]}, -({args[0]}))" if name == "abs" else super().call(name, args)


class Readable(Notation):
    """For people, with the field's own names for its quantities."""

    def shorthand(self, node: Node) -> str | None:
        return shorthand(node)

    def _extremes(self, node: Node, args: list[Written]) -> list[str]:
        parts = spread_out(node, node.op)
        return super()._extremes(node, args) if len(parts) == 2 else list(dict.fromkeys(map(self.write, parts)))

    def decimal(self, x: float) -> str:
        """Six digits, or as many as tell it from a whole number."""
        texts = (format(x, f".{significant}g") for significant in range(6, 15))
        return next((text for text in texts if float(text) % 1), format(x, ".6g"))


class Unicode(Readable):
    signs: ClassVar = {"*": "·", "-": " − ", "<=": " ≤ ", ">=": " ≥ ", "!=": " ≠ ", "==": " = "}


class Latex(Readable):
    signs: ClassVar = {
        "*": r" \cdot ", "<=": r" \le ", ">=": r" \ge ", "!=": r" \ne ", "==": " = ", "<": r" \lt ", ">": r" \gt ",
        "and": r" \text{ and } ", "or": r" \text{ or } ",
    }  # fmt: skip

    def number(self, text: str) -> str:
        digits, _, exponent = text.partition("e")
        return rf"{{{digits} \times 10^{{{int(exponent)}}}}}" if exponent else text

    def name(self, text: str) -> str:
        if text == "inf":
            return r"\infty"
        # Markdown on GitHub drops the backslash from \_, even in mathematics.
        underscore = r"\underline{\hspace{0.5em}}"
        safe = "".join(c if c.isalnum() or c in ".,()/-" else underscore if c == "_" else r"\ " for c in text)
        return safe if len(text) == 1 and text.isascii() else rf"\mathrm{{{safe}}}"

    def bracketed(self, text: str) -> str:
        return rf"\left({text}\right)"

    def call(self, name: str, args: list[str]) -> str:
        return rf"\sqrt{{{args[0]}}}" if name == "sqrt" else self.name(name) + self.bracketed(", ".join(args))

    def quotient(self, top: Written, bottom: Written) -> Written:
        return rf"\frac{{{top[0]}}}{{{bottom[0]}}}", POWER

    def raised(self, base: str, exponent: Written) -> str:
        return f"{base}^{{{exponent[0]}}}"


class MathML(Readable):
    signs: ClassVar = {"*": "·", "-": "−", "<": "&lt;", ">": "&gt;", "<=": "≤", ">=": "≥", "!=": "≠", "==": "="}

    def name(self, text: str) -> str:
        from html import escape

        return f"<mi>{'∞' if text == 'inf' else escape(text)}</mi>"

    def number(self, text: str) -> str:
        digits, _, exponent = text.partition("e")
        power = f"<mo>×</mo><msup><mn>10</mn><mn>{int(exponent)}</mn></msup>".replace("-", "−") if exponent else ""
        return f"<mn>{digits}</mn>{power}"

    def sign(self, op: str) -> str:
        return f"<mtext>&#8195;{op}&#8195;</mtext>" if op.isalpha() else f"<mo>{self.signs.get(op, op)}</mo>"

    def bracketed(self, text: str) -> str:
        bracket = "<mo>" if "<mfrac>" in text else '<mo stretchy="false">'
        return f"<mrow>{bracket}(</mo>{text}{bracket})</mo></mrow>"

    def call(self, name: str, args: list[str]) -> str:
        if name == "sqrt":
            return f"<msqrt>{args[0]}</msqrt>"
        return self.name(name) + self.bracketed("<mo>,</mo>".join(args))

    def quotient(self, top: Written, bottom: Written) -> Written:
        return f"<mfrac><mrow>{top[0]}</mrow><mrow>{bottom[0]}</mrow></mfrac>", POWER

    def raised(self, base: str, exponent: Written) -> str:
        return f"<msup><mrow>{base}</mrow><mrow>{exponent[0]}</mrow></msup>"


def written(value: object) -> str:
    """A value as an error message or a label shows it."""
    return Readable().write(value)
