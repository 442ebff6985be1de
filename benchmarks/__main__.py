"""Every target beside its peer, and every feature through every interface."""

import argparse
import os
import tempfile

from benchmarks.jobs import FEATURES
from benchmarks.targets import SYMPY, TARGETS, NotInstalled
from benchmarks.timing import Prompt, command_for, process, python


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def targets(names):
    row("Name", "Job", "Against", "Ratio", "At most")
    row("---", "---", "---", "--:", "--:")
    for name in names:
        job, peer, most, measure = TARGETS[name]
        try:
            ratio = measure()
        except NotInstalled:
            row(name, job, peer, "not installed", "")
            continue
        row(name, job, peer, f"{ratio:.2f}", "" if most is None else f"{most:.2f}" + " (missed)" * (ratio > most))


def features(names):
    """Times are in units of `import sympy`: the usual size, and then ten times it."""
    row("Name", "Size counts", "Usual size", "Command line", "Prompt", "Python")
    row("---", "---", *["--:"] * 4)
    prompt = Prompt()
    for name in names:
        counted, size, script = FEATURES[name]
        scripts, unit = (script(size), script(10 * size)), process(*SYMPY, repeats=3).seconds
        prompt.run_script(scripts[0])
        interfaces = (lambda text: process(*command_for(text), repeats=1), prompt.run_script, python)
        times = (" / ".join(f"{run(text).seconds / unit:.2f}" for text in scripts) for run in interfaces)
        row(name, counted, f"{size:,}", *times)
    prompt.close()


def main():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    tables = {"targets": (targets, TARGETS), "features": (features, FEATURES)}
    parser.add_argument("table", nargs="?", choices=tables, help="both, unless one is named")
    parser.add_argument("names", nargs="*", help="only these rows of it")
    options = parser.parse_args()
    chosen = [tables[options.table]] if options.table else tables.values()
    if options.names and (unknown := [name for name in options.names if name not in tables[options.table][1]]):
        parser.error(f"there is no {unknown[0]}; choose from {', '.join(tables[options.table][1])}")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for show, known in chosen:
            show(options.names or known)
            print()


if __name__ == "__main__":
    main()
