"""Random programs, which must end soon in an answer or a clear error. For a long run: python -m tests.fuzzing 100000"""

import os
import random
import re
import shutil
import signal
import sys
import tempfile
import traceback
from collections import defaultdict
from functools import cache
from pathlib import Path

from bayesdsl.interpreter import manual
from bayesdsl.interpreter.builtins import table
from bayesdsl.interpreter.scopes.fields import FIELDS
from bayesdsl.model.measures import MEASURES
from bayesdsl.syntax.grammar import parser
from tests.support import ROOT, printed

SECONDS_ALLOWED = 20
PRELUDE = f"{table.PRELUDE}\ntest V; unknown x; scale S: positives=normal(1, 2) negatives=normal(0, 1)\n"
NUMBERS = [
    "0",
    "1",
    "2",
    "3",
    ".5",
    ".1",
    "99%",
    "10",
    "20",
    "1e-9",
    "1e30",
    "1e400",
    "inf",
    "(-1)",
    "(0/0)",
    "(.1 to .6)",
    "(3 of 7)",
]
NAMES = ["T", "U", "V", "G", "S", "P", "Q", "N", "x", "c", "ans", "everyone"]
SAMPLES = {
    "NUMBER": NUMBERS[:12],
    "NAME": NAMES * 8 + table.NAMES + [spec.name for specs in FIELDS.values() for spec in specs],
    "TEXT": ['"a"', '"out.bay"', '"data/first-clinic.csv"', '"status"', '""', '"exact"'],
    "ATTRIBUTE": [".p1", ".p2", ".cost", ".ppv", '."x"'],
    "COMPARISON": ["<", "<=", ">", ">=", "==", "!="],
    "MINUS": ["-"],
    "OPTION": ["title", "x_label", "log"],
    "NEXT_GROUPING": [","],
    "TIMES": ["*"],
    "POWER": ["^"],
    "END": ["\n"],
}
TOKEN = re.compile(r'"[^"\n]*"|\d*\.?\d[\d_]*%?|\w+|\n|\S')


@cache
def _rules():
    rules = defaultdict(list)
    for rule in parser.rules:
        rules[rule.origin.name].append(rule.expansion)
    return rules, {terminal.name: terminal.pattern.value for terminal in parser.terminals}


def from_grammar(draw, symbol="_statement", depth=0):
    rules, literals = _rules()
    if symbol not in rules:
        return draw.choice(SAMPLES.get(symbol) or [literals[symbol]])
    options = rules[symbol]
    if depth > 2 and draw.random() < (0.88 if depth < 30 else 1):
        options = [each for each in options if len(each) == min(map(len, options))]
    return " ".join(from_grammar(draw, part.name, depth + 1) for part in draw.choice(options)).replace(" .p", ".p")


@cache
def _corpus():
    examples = [re.sub("#.*", "", path.read_text("utf-8")) for path in sorted((ROOT / "examples").glob("*.bay"))]
    return [text.strip() for text in examples] + [
        PRELUDE + entry.example for entry in manual.ENTRIES.values() if entry.example
    ]


def _changed(text, draw):
    """One token is changed, mostly for another of its kind."""
    tokens = list(TOKEN.finditer(text))
    kinds = [
        NUMBERS
        if token[0][-1] in "0123456789%" and not token[0][0].isalpha()
        else table.NAMES
        if token[0] in table.NAMES
        else NAMES
        if token[0] in NAMES
        else None
        for token in tokens
    ]
    typed = [(token, kind) for token, kind in zip(tokens, kinds, strict=True) if kind]
    if typed and draw.random() < 0.85:
        token, kind = draw.choice(typed)
    else:
        token, kind = draw.choice(tokens), [*(each[0] for each in tokens), *manual.ENTRIES, " ", *"()[],=-\"'%\0é…"]
    return text[: token.start()] + draw.choice(kind) + text[token.end() :]


def mutated(draw):
    """The declarations and one query of an example, with a few changes."""
    lines = re.sub(", *\n", ",", draw.choice(_corpus())).split("\n")
    declarations = [line for line in lines if re.match(r"test|pop|let|scale|cost|data|unkn|depen", line)]
    parts = [
        "\n".join(declarations),
        draw.choice([line for line in lines if line.strip() and line not in declarations] or ["1"]),
    ]
    for _ in range(draw.randint(1, 2)):
        which = draw.random() < 0.6
        parts[which] = _changed(parts[which], draw) if parts[which].strip() else "1"
    return "\n".join(parts)


SHAPES = {
    "R": [
        "0",
        "1",
        ".5",
        ".1",
        ".9",
        ".75",
        ".3",
        "1e-9",
        "(0 to .4)",
        "(.5 to 1)",
        "(3 of 7)",
        "(0 of 5)",
        "(9 of 9)",
        "(80% (60% to 92%))",
        "x",
    ],
    "X": [
        "{R}",
        "{R}",
        "{M}({T})",
        "{M}({T})",
        "{M}({T})",
        "P",
        "({X} {O} {X})",
        "{F}({X})",
        "max({X}, {X})",
        "auc({S})",
        "({X} at P={R})",
        "upper({X})",
        "average_precision({S})",
        "auc({S}, max_p2={R})",
        "true_prevalence({T}, {R})",
        "median({X}, {X}, {X})",
        "(argmax youden({S} >= c) for c)",
        "any_dependence({X})",
        "posttest({T}, {T})",
        "(-{X})",
        "inf",
    ],
    "O": ["+", "-", "*", "/", "/", "^"],
    "F": ["abs", "sqrt", "log", "exp", "z", "phi", "odds", "a_double_prime", "power_d_prime"],
    "M": [measure.name for measure in MEASURES if measure.name not in ("useful", "worthwhile")],
    "C": ["{X} > {R}", "{X} <= {X}", "{X} == {R}", "useful({T})", "worthwhile({T})", "({C}) or not ({C})"],
    "T": [
        "A",
        "A",
        "B",
        "T",
        "U",
        "V",
        "({T} then {T})",
        "({T} else {T})",
        "(not {T})",
        "exactly(1, {T}, {T}, {T})",
        "retest({T})",
        "(G >= 20)",
        "({S} < x)",
        "(S > {R})",
        "top({S}, {R})",
        "select({T}, {R})",
        "select({S}, {R})",
        "no_one",
        "({K} >= {R})",
        "(uptake({R}) then {T})",
        "({T} then refer)",
    ],
    "S": ["G", "S", "(-G)", "D.marker", "W", "{K}", "retest(G)", "fit_binormal(G)", "Z"],
    "K": [
        "F.a",
        "F.b",
        "F.c",
        "F.gaps",
        "(-{K})",
        "({K} {O} {K})",
        "({K} {O} {R})",
        "{F}({K})",
        "band({K}, [.5, -inf])",
    ],
    "B": ["F.site", "F.site, F.a > .4", "{K}"],
    "Y": ["P", "P", "x", "A.p1", "B.q2"],
    "Q": [
        "{X}",
        "{C}",
        "ci({X})",
        "se({X})",
        "chance({C})",
        "evaluate {T}",
        "evaluate {S}",
        "table {T}",
        "hurdle {T}",
        "breakeven {T}",
        "breakeven {S}",
        "compare {T}, {T}",
        "compare {S}, {S}",
        "solve {C} for {Y}",
        "solve {C} for {Y}",
        "maximize {X} for {Y}",
        "minimize {X} for {Y} where {C}",
        "assert {C}",
        "derive {X}",
        "derive solve {C} for {Y}",
        "derive breakeven {T}",
        "sweep {X} for {Y} from 0 to 1",
        "plot {X} for {Y} from 0 to 1 step .05",
        "plot roc({T})",
        "plot {S}",
        "plot tree({T})",
        "best {T}, {T}",
        "cuts {S}",
        "bands {S}",
        "zones {S}: ppv={R} npv={R}",
        "maximize {M}({S} >= c) for c",
        "validate resamples=20: maximize {M}({S} >= c) for c",
        "{Q} by {B}",
        "{Q} among {K} >= {R}",
        "ci(mean({M}({K} >= {R}) by {B}))",
        "maximize {M}({K} >= a then {K} < b) for a, b",
        "validate resamples=10: minimize {M}({K} > a else {K} >= b) for a, b where p1({K} >= a) > {R}",
        "plot pr({S})",
        "plot zroc({S})",
        "influence {X}",
        "sample_size({M}({T}), margin={R})",
        "argmax {X} for {Y}",
        "solve {C} for {Y}, {Y}",
    ],
    "E": [
        "",
        "",
        "population P={R}",
        "population N=50",
        "costs fp={R} fn=5",
        "dependence A, B: cov1=0 cov2=0",
        "dependence T, U: correlation={R}",
        "population a: P={R}; population b: P=.3 A.p1={R}; population all: mix=[a, b] shares=[.4, .6]",
        "population P={R}; costs fp=1 fn=5; action refer: positives={R} negatives=2",
    ],
}
DECLARATIONS = {
    "D.": 'data D: file="data/first-clinic.csv" outcome="status" positive="ill"',
    "F.": 'data F: file="awkward.csv" outcome="y"',
    "refer": "action refer",
    "Z": "scale Z: validity=.5",
}
AWKWARD = """y,site,a,b,c,gaps
1,n,.9,3,>2,1\n1,n,.5,0,.7,\n0,n,.5,1,<.2,.3\n0,n,.1,-1,<.2,\n1,s,1,2,1,.5\n0,s,0,2,.5,0\n0,s,.3,0,1,.5\n1,e,.3,inf,<.2,2
"""


def well_typed(draw):
    """A program that makes sense, with awkward values, so that it gets past the checks and into the mathematics."""

    def filled(shape, depth=0):
        def chosen(found):
            options = SHAPES[found[1]]
            return filled(draw.choice(options if depth < 2 else options[:3]), depth + 1)

        return re.sub(r"\{(\w)\}", chosen, shape)

    text = filled("test A: p1={R} p2={R}; test B: p1={R} p2={R}; scale W: power=.3; {E}\n{Q}")
    needed = [declaration for word, declaration in DECLARATIONS.items() if word in text]
    return "".join(f"{each}; " for each in needed) + text


def program(seed):
    draw = random.Random(seed)
    return mutated(draw) if seed % 3 == 0 else PRELUDE + (from_grammar if seed % 3 == 1 else well_typed)(draw)


class Hang(BaseException):
    pass


def _give_up(*_):
    raise Hang


def failures(seeds):
    """Run in a scratch folder, since programs may write files."""
    shutil.copytree(ROOT / "examples" / "data", "data", dirs_exist_ok=True)
    Path("awkward.csv").write_text(AWKWARD)
    signal.signal(signal.SIGVTALRM, _give_up)
    for seed in seeds:
        signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS_ALLOWED)
        try:
            printed(program(seed), "html" if seed % 101 == 0 else ["text", "json", "markdown", "csv"][seed % 4], Path())
        except Exception, Hang:
            yield f"seed {seed}: {program(seed).removeprefix(PRELUDE)}\n{traceback.format_exc(limit=-3)}"
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        found = [print(failure, flush=True) for failure in failures(range(*map(int, sys.argv[1:])))]
    sys.exit(f"{len(found)} failures" if found else 0)
