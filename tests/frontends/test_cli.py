import os
import subprocess
import sys

import pytest

from tests.support import COMMAND, ROOT, command

LINE = "test T: p1=.75 p2=.40; population P=.1; hurdle T then U"


def test_the_first_line_runs_the_same_in_every_way(folder):
    (folder / "first.bay").write_text(LINE)
    runs = [command("first.bay"), command("-e", LINE), command("-", input=LINE.encode()), command(input=LINE.encode())]
    assert {(run.returncode, run.stdout, run.stderr) for run in runs} == {(0, runs[0].stdout, b"")}
    assert b"8/23 < P < 12/17" in runs[0].stdout and b"\x1b" not in runs[0].stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_script_as_windows_saves_it(folder, encoding):
    (folder / "s.bay").write_bytes("test Größe: p1=.75,\r\n  p2=.4  # “quoted”\r\nGröße.p1 × 2\r\n".encode(encoding))
    assert command("s.bay").stdout.decode() == "Größe.p1 × 2 = 1.5\n"


def test_exit_statuses(folder):
    assert command("-e", "let a = 1", "-e", "assert a == 1").returncode == 0
    assert command("-e", "assert 1 == 2").returncode == 1
    assert command("--format", "xml").returncode == 2
    missing = command("nowhere.bay")
    assert (missing.returncode, missing.stderr) == (
        1,
        b"bayesdsl: cannot read nowhere.bay: no such file or directory\n",
    )


def test_a_numeric_script_loads_no_heavy_library():
    script = "test T: p1=49 of 89, p2=.4; test U: p1=.9 p2=.1; population P=.1; evaluate T; costs fp=1 fn=9; evaluate U"
    check = f"import sys; from bayesdsl.frontends.cli import main; main(['-e', {script!r}]); print(*sys.modules)"
    for _ in ("the run that fills the cache", "a usual one"):
        loaded = subprocess.run(
            [sys.executable, "-c", check], capture_output=True, text=True, check=True
        ).stdout.split()
    assert "bayesdsl.syntax" in loaded and not {
        "lark",
        "sympy",
        "numpy",
        "polars",
        "prompt_toolkit",
        "matplotlib",
    } & set(loaded)


def test_a_closed_pipe():
    process = subprocess.Popen(
        [*COMMAND, "-e", "sweep P for P from 0 to 1 step 5e-5"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 1)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk():
    with open("/dev/full", "w") as full:
        run = subprocess.run([*COMMAND, "-e", "1"], stdout=full, stderr=subprocess.PIPE, check=False)
    assert (run.returncode, run.stderr) == (1, b"bayesdsl: cannot write the output: no space left on device\n")


def test_a_home_that_cannot_be_written(folder):
    (folder / "file").touch()
    home = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"], str(folder / "file" / "home"))
    run = command("-e", 'test T: p1=.7 p2=.2; plot T as "f.svg"', env=os.environ | home)
    assert (run.returncode, run.stderr) == (0, b"")


def test_an_ascii_locale():
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    run = command(
        input="test 检测: p1=.7 p2=.2; exp(1); plot tree(检测) at P=.1; derive breakeven 检测".encode(), env=plain
    )
    assert (run.returncode, run.stderr) == (0, b"") and run.stdout.isascii() and b"~2.718" in run.stdout


def test_two_copies_at_once_and_a_damaged_cache(folder):
    fresh = os.environ | {"XDG_CACHE_HOME": str(folder), "HOME": str(folder)}
    copies = [
        subprocess.Popen([*COMMAND, "-e", "2"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=fresh)
        for _ in range(2)
    ]
    assert [copy.communicate()[0] for copy in copies] == [b"2\n"] * 2
    (cache,) = folder.rglob("grammar-*")
    cache.write_bytes(cache.read_bytes()[:5000])
    again = command("-e", "2", env=fresh)
    assert (again.stdout, again.stderr) == (b"2\n", b"")


def test_a_script_opens_no_connection_runs_no_program_and_writes_only_what_it_names(folder):
    script = f'data D: file="{ROOT}/examples/data/first-clinic.csv" outcome="status" positive="ill"\n'
    script += 'plot D.marker as "f.svg"; unknown __import__; solve __import__ > .5 for __import__; save "w.bay"'
    watched = f"""
import sys, matplotlib.font_manager
from bayesdsl.frontends.cli import main
def watch(event, details):
    if event.startswith(("socket.", "subprocess.", "os.system", "os.exec", "urllib.")):
        print("forbidden", event, file=sys.stderr)
sys.addaudithook(watch)
sys.exit(main(["-e", {script!r}]))"""
    run = subprocess.run([sys.executable, "-c", watched], capture_output=True, check=False)
    assert (run.returncode, run.stderr) == (0, b"")
    assert sorted(path.name for path in folder.iterdir()) == ["f.svg", "w.bay"]
