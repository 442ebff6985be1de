"""Each target: a job, what it is timed against, and the most that their ratio may be."""

import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache
from statistics import median
from typing import NamedTuple

from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from bayesdsl.frontends.repl.completion import GrammarCompleter
from bayesdsl.frontends.repl.highlighting import GrammarLexer
from bayesdsl.frontends.session import new_interpreter
from bayesdsl.source import Source
from benchmarks import jobs, questions
from benchmarks.timing import Prompt, call, command_for, process, side_by_side

FRAME = 1 / 60
SYMPY = [sys.executable, "-c", "import sympy"]
AREA_AND_CUT = """import numpy, pandas; from sklearn.metrics import auc, roc_curve
rows = pandas.read_csv("rows-10000000.csv"); p2, p1, cuts = roc_curve(rows.status, rows.score)
print(auc(p2, p1), cuts[numpy.argmax(p1 - p2)])"""
AREA_BY_GROUP = """import pandas; from sklearn.metrics import roc_auc_score
rows = pandas.read_csv("wide-1000000.csv", usecols=["status", "a", "g"])
print(rows.groupby("g").apply(lambda group: roc_auc_score(group.status, group.a)).to_string())"""
EVERY_CUT = 'coords(r, "all", ret=c("threshold", "tp", "fp", "sensitivity", "1-specificity", "accuracy", "ppv", "npv"))'


class NotInstalled(Exception):
    pass


class Target(NamedTuple):
    job: str
    peer: str
    most: float | None  # None for a figure that is only for the record.
    ratio: Callable[[], float]


def against_sympy(job, most, script, repeats=5):
    return Target(job, "`import sympy`", most, lambda: side_by_side(command_for(script()), SYMPY, repeats))


@cache
def has_proc():
    loading = ["Rscript", "-e", "library(pROC)"]
    return shutil.which("Rscript") and not subprocess.run(loading, capture_output=True, check=False).returncode


def against_proc(job, peer, most, script, rows, action, *options, repeats=5):
    start = (
        f'suppressMessages(library(pROC)); d <- read.csv("rows-{rows}.csv"); r <- roc(d$status, d$score, quiet=TRUE)'
    )

    def ratio():
        if not has_proc():
            raise NotInstalled
        return side_by_side(command_for(script(rows), *options), ["Rscript", "-e", f"{start}; {action}"], repeats)

    return Target(job, peer, most, ratio)


def against_python(job, peer, most, script, program):
    return Target(job, peer, most, lambda: side_by_side(command_for(script()), [sys.executable, "-c", program], 3))


def validation(rows, resamples, most):
    return against_proc(
        f"`validate`, {resamples:,} resamples of {rows:,} rows",
        "pROC's `ci.coords`",
        most,
        lambda rows: jobs.validation(rows, resamples),
        rows,
        f'ci.coords(r, "best", ret="threshold", boot.n={resamples}, best.policy="random", progress="none")',
        repeats=3,
    )


def every_cut(peer, most, action):
    return against_proc("`cuts` of 100,000 scores, as CSV", peer, most, jobs.cuts, 100_000, action, "--format", "csv")


def first_prompt():
    starts = []
    for _ in range(7):
        prompt = Prompt()
        starts.append(prompt.first_prompt)
        prompt.close()
    return median(starts) / process(*SYMPY).seconds


def slowest_keystroke():
    interpreter, typed = new_interpreter(), "solve ppv(T1 then T2) > .5 for T1.p2"
    list(interpreter.run(Source(jobs.tests(1000))))
    completer = GrammarCompleter(interpreter.environment)

    def keystroke(document):
        list(completer.get_completions(document, CompleteEvent(text_inserted=True)))
        GrammarLexer().lex_document(document)

    return max(call(lambda end=end: keystroke(Document(typed[: end + 1]))).seconds for end in range(len(typed))) / FRAME


def numeric_answer():
    prompt = Prompt()
    prompt.run_script(jobs.tests(1000))
    time.sleep(1)
    seconds = median(prompt.run(f"ppv(T{n})").seconds for n in range(9))
    prompt.close()
    return seconds / FRAME


def memory():
    return process(*command_for(jobs.area_and_cut(10_000_000, interval=True)), repeats=1).mebibytes / 700


def two_cuts():
    return side_by_side(*(command_for(jobs.cheapest_cuts(100_000, count)) for count in (2, 1)), 5)


def against_a_tenth(job, script, size):
    def ratio():
        return side_by_side(command_for(script(size)), command_for(script(size // 10)), 3)

    return Target(job, f"our own time for {size // 10:,}", 10, ratio)


@cache
def solving():
    counts, median_ratio, slowest = questions.compared(process(*SYMPY).seconds)
    print("Questions:", ", ".join(f"{name} {count}" for name, count in counts.items()), file=sys.stderr)
    return median_ratio, slowest


PLAIN = "test T: p1=.75 p2=.40; population P=.1; "
TARGETS = {
    "numbers": against_sympy("`evaluate` on numbers", 0.5, lambda: PLAIN + "evaluate T", 9),
    "counts": against_sympy(
        "`evaluate` on counts", 0.5, lambda: "test T: p1=49 of 89, p2=79 of 415; population P=.1; evaluate T", 9
    ),
    "hurdle": against_sympy("`hurdle T then U`, U unknown", 1.75, lambda: PLAIN + "hurdle T then U"),
    "hurdles": against_sympy("five unknown hurdles, solved for P", 1.75, lambda: jobs.unknown_hurdles(5)),
    "vote": against_sympy("`ppv` of a vote of 20 tests", 0.5, lambda: jobs.tests(20) + f"ppv({jobs.vote(20)})", 9),
    "counted-vote": against_sympy(
        "`evaluate` of a vote of 20 counted tests", 3, lambda: jobs.counted_tests(20) + f"evaluate {jobs.vote(20)}"
    ),
    "long-vote": against_sympy(
        "`evaluate` of a vote of 200", 10, lambda: jobs.tests(200) + f"evaluate {jobs.vote(200)}"
    ),
    "best": against_sympy("`best` of eight tests", 2, lambda: jobs.best(8)),
    "best-any-p": against_sympy("`best` of nine tests, P unknown", 10, lambda: jobs.best(9, prevalence=None)),
    "subgroups": against_sympy("a four-stage pathway in 100 subgroups", 1, lambda: jobs.subgroups(100)),
    "more-subgroups": against_a_tenth("the same in 1,000", jobs.subgroups, 1000),
    "sweep": against_sympy("a sweep of 100,000 rows", 3, lambda: jobs.sweep(100_000)),
    "quota": against_sympy(
        "`evaluate top(D.x, .1)`, 400 rows", 3, lambda: jobs.data(400) + "evaluate top(D.score, .1) at P=.1"
    ),
    "quota-breakeven": against_sympy("`breakeven` of it, 5,000 rows", 3, lambda: jobs.quota(5000)),
    "long-quota-breakeven": against_a_tenth("the same, a million rows", jobs.quota, 1_000_000),
    "banded-validate": against_sympy("`validate`, 44 million people in 3 bands", 10, jobs.banded_validation),
    "prompt": Target("first prompt", "`import sympy`", 1, first_prompt),
    "keystroke": Target("slowest keystroke, 1,000 definitions", "a 60 Hz frame", 1, slowest_keystroke),
    "answer": Target("numeric answer, 1,000 definitions", "a 60 Hz frame", 1, numeric_answer),
    "area": against_proc(
        "1,000 rows to area, interval and cut",
        "pROC",
        0.8,
        lambda rows: jobs.area_and_cut(rows, interval=True),
        1000,
        'auc(r); ci.auc(r); coords(r, "best")',
        repeats=21,
    ),
    "cuts": every_cut("pROC's `coords`, with `write.csv`", 1, f"write.csv({EVERY_CUT}, row.names=FALSE)"),
    "cuts-unwritten": every_cut("`coords` alone, which writes nothing", None, f"invisible({EVERY_CUT})"),
    "validate": validation(1000, 2000, 0.5),
    "long-validate": validation(100_000, 200, 0.2),
    "long-area": against_python(
        "10 million rows to area and cut",
        "pandas with scikit-learn",
        1 / 3,
        lambda: jobs.area_and_cut(10**7),
        AREA_AND_CUT,
    ),
    "long-interval": against_python(
        "the same with its interval",
        "the same, with no interval",
        1 / 3,
        lambda: jobs.area_and_cut(10**7, True),
        AREA_AND_CUT,
    ),
    "memory": Target("its memory", "700 MiB", 1, memory),
    "groups": against_python(
        "an area for each of 1,000 groups in a million rows",
        "pandas with scikit-learn",
        0.25,
        lambda: jobs.area_by_group(1_000_000),
        AREA_BY_GROUP,
    ),
    "two-cuts": Target("the cheapest two cuts on 100,000 rows", "our own time for one", 3, two_cuts),
    "solving": Target("solving, median question", "SymPy's quicker solver", 0.1, lambda: solving()[0]),
    "slowest-question": Target("solving, slowest question", "`import sympy`", 2, lambda: solving()[1]),
}
