"""Runs one check of tests/parsers/test_any_text.py under atheris, which is not among the dev dependencies.

    python fuzz/any_text.py check_paste -max_total_time=300 [FOLDER OF MORE SAMPLES]

An input that fails is saved as crash-* in the current folder.
"""

import random
import runpy
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["condorlog", "condorlog_parsers"]):
    CHECKS = runpy.run_path(str(Path(__file__).parent.parent / "tests/parsers/test_any_text.py"))
SAMPLES = CHECKS["SAMPLES"]


def mutate(data: bytes, max_size: int, seed: int) -> bytes:
    """Coverage cannot see into a regular expression, so half of the changes are those that readers find hard."""
    chance = random.Random(seed)
    if chance.random() < 0.5:
        return atheris.Mutate(data, max_size)
    lines = chance.choice(chance.choice(list(SAMPLES.values()))).splitlines(keepends=True)
    new = chance.choice(chance.choice([CHECKS["JUNK"], lines])).encode()
    at = chance.randint(0, len(data))
    return (data[:at] + new + data[at + chance.choice([0, 0, 1, 8]) :])[:max_size]


if __name__ == "__main__":
    program, name, *options = sys.argv
    [check] = (check for check in SAMPLES if check.__name__ == name)
    with tempfile.TemporaryDirectory() as corpus:
        for number, sample in enumerate(SAMPLES[check]):
            Path(corpus, str(number)).write_text(sample)
        arguments = [program, corpus, "-max_len=6000", *options]
        atheris.Setup(arguments, lambda data: check(data.decode(errors="replace")), custom_mutator=mutate)
        atheris.Fuzz()
