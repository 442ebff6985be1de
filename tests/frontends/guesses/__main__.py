import sys
import tempfile
from pathlib import Path

from bayesdsl.errors import BayesError
from tests.frontends.guesses import SETS, after_one_step, effect, guesses

with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch)
    for name in sys.argv[1:] or SETS:
        verdicts = []
        for guess in guesses(name):
            line, wanted = after_one_step(guess, folder), effect(guess.setting, guess.meant, folder)
            try:
                is_right = line is not None and effect(guess.setting, line, folder) == wanted
            except BayesError:
                is_right = False
            verdicts.append("right" if is_right else "no line" if line is None else "another line")
            if not is_right:
                print(f"{guess.typed}\n    gives {line}\n    meant {guess.meant}")
        print(f"{name}:", ", ".join(f"{verdicts.count(x)} {x}" for x in ("right", "no line", "another line")))
