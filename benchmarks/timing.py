"""Measuring a job through the command line, the prompt or Python."""

import os
import subprocess
import sys
import time
import zlib
from pathlib import Path
from statistics import median
from typing import NamedTuple

import pexpect

import bayesdsl

COMMAND = [sys.executable, "-m", "bayesdsl"]
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


class Measured(NamedTuple):
    seconds: float
    mebibytes: float = 0


def _once(arguments):
    start = time.perf_counter()
    child = subprocess.Popen(
        list(map(str, arguments)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=ENVIRONMENT
    )
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise RuntimeError(f"{arguments} failed")
    return Measured(time.perf_counter() - start, usage.ru_maxrss / 1024)


def process(*arguments, repeats=5):
    """The median of several whole runs, after one that warms the caches."""
    runs = [_once(arguments) for _ in range(repeats + 1)][1:]
    return Measured(*map(median, zip(*runs, strict=True)))


def side_by_side(ours, theirs, repeats):
    """The median ratio of their times. They take turns, so that a busy spell slows both."""
    return median([_once(ours).seconds / _once(theirs).seconds for _ in range(repeats + 1)][1:])


def command_for(script, *options):
    path = Path(f"job-{zlib.crc32(script.encode())}.bay")
    path.write_text(script)
    return [*COMMAND, path, *options]


def call(action, repeats=5):
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return Measured(median(times[1:]))


def python(script, repeats=1):
    return call(lambda: bayesdsl.run(script), repeats)


class Prompt:
    """The real prompt in a pseudo-terminal. Text is pasted, and then timed from Enter to the end of its answers."""

    def __init__(self):
        start = time.perf_counter()
        settings = ENVIRONMENT | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "XDG_DATA_HOME": os.getcwd()}
        self.child = pexpect.spawn(
            COMMAND[0], COMMAND[1:], env=settings, timeout=600, maxread=1 << 16, searchwindowsize=1 << 17
        )
        self.child.delaybeforesend = None
        self.child.expect_exact("bay>")
        self.first_prompt = time.perf_counter() - start

    def run(self, text):
        self.child.send(f"\x1b[200~{text}; 111111 * 2\x1b[201~")
        self.child.expect_exact("111111")
        time.sleep(0.05)
        start = time.perf_counter()
        self.child.send("\r")
        self.child.expect_exact("= 222222")
        seconds = time.perf_counter() - start
        self.child.expect_exact("bay>")
        return Measured(seconds)

    def run_script(self, script):
        Path("job.bay").write_text(script)
        return self.run('reset; include "job.bay"')

    def close(self):
        self.child.close(force=True)
