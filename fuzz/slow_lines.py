"""Looks for text on which a rule or a reader takes more than linear time. It is timed, so it is no test.

    python fuzz/slow_lines.py [rules] [check_paste ...]

A long run of each hostile filler, and of each of the sample's own words, goes between any two words of each sample.
"""

import re
import runpy
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from condorlog_parsers.catalog import RULES

CHECKS = runpy.run_path(str(Path(__file__).parent.parent / "tests/parsers/test_any_text.py"))
IN_A_LINE = [*' \t0a<(#:."|/-*', "a ", "0 ", "0.", "<a>", " at "]
IN_A_TEXT = [*IN_A_LINE, *"\n>)[=\\{_", "\n ", "a\n", "> ", "=\n", "(\n", "#[", '\\"', "a &&\n", "03/07/26 09:05:01 "]
LENGTH = 6000


def seconds(read: Callable[[str], object], text: str) -> float:
    started = time.process_time()
    read(text)
    return time.process_time() - started


def attacks(sample: str, fillers: list[str]) -> Iterator[tuple[str, str, str]]:
    words = re.findall(r"\w+\s*|\W\s*", sample)
    for at in range(len(words) + 1):
        before, after = "".join(words[:at]), "".join(words[at:])
        own = ["".join(words[at : at + count]) for count in (1, 2, 4)] + [after[: after.find("\n") + 1], after]
        for filler in dict.fromkeys(filter(None, fillers + own)):
            if "\n" in filler and "\n" not in before[-1:] + after[:1]:
                continue  # in mid-line it shows nothing new, and every line costs time
            yield before, filler, after
            yield before, filler, "\x01!"


def slow_cases(read: Callable[[str], object], sample: str, fillers: list[str], suspect: float) -> Iterator[str]:
    """Whatever takes `suspect` seconds, and twice what its filler took elsewhere, is tried again six times as long."""
    limits: dict[str, float] = {}
    for before, filler, after in attacks(sample, fillers):
        texts = (before + filler * (LENGTH * scale // len(filler)) + after for scale in (1, 1, 6, 6))
        limit = limits.get(filler, suspect)
        if (short := seconds(read, next(texts))) < limit or (short := min(short, seconds(read, next(texts)))) < limit:
            continue
        limits[filler] = 2 * short
        if all((long := seconds(read, text)) > 14 * short for text in texts):
            yield f"{short:.3f} s, then {long:.3f} s: {before[-50:]!r} + {filler[:50]!r} * n + {after[:20]!r}"


def main(names: list[str]) -> int:
    jobs = [("rules", rule.match, rule.example, IN_A_LINE, 0.001) for rule in RULES]
    for check, samples in CHECKS["SAMPLES"].items():
        few = samples[: len(CHECKS["HEADERS"])] if samples is CHECKS["LINES"] else samples
        jobs += [(check.__name__, check, sample, IN_A_TEXT, 0.005) for sample in few]
    n_slow = 0
    for name, *job in jobs:
        for case in slow_cases(*job) if name in names or not names else ():
            print(f"{name}: {case}", flush=True)
            n_slow += 1
    print(f"{n_slow} slow")
    return int(n_slow > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
