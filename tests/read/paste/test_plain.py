import pytest

from condorlog.read.paste import Paste, split_paste

LINE = "03/07/24 09:05:01 slot1: Changing activity: Idle -> Busy\n"
LONG_LINE = f"03/07/24 09:05:01 Reading {'/a/long/path ' * 20}\n"
AD = 'MyType = "Job"\nx509userproxy = "proxy"\nRequestCpus = 1\n'
ANALYSIS = "Step    Matched  Condition\n-----  --------  ---------\n[0]  0  [1] ||\n        [2]\n  Slot slot1 has:\n"
STACK = "Stack dump for process 7 at timestamp 1709802301 (2 frames)\ncondor_startd(main+0x1d)[0x4e]\n[0x4f]\n"

PLAIN = {
    "lines": LINE * 3,
    "blank lines": f"{LINE}\n{LINE} \n{LINE}",
    "ad": LINE + AD + LINE,
    "opens within an ad": AD + LINE,
    "one attribute": LINE + "RequestCpus = 1\n" + LINE,
    "analysis": LINE + ANALYSIS + LINE,
    "stack dump": LINE + STACK,
    "error stack": LINE + "|SECMAN:2003:TCP connection failed.\n" + LINE,
    "unknown second line": LONG_LINE + LINE + "gpu0: 3 (busy)\n" + LINE,
    "stamp after a stray space": LINE + " " + LINE + LINE,
    "first line cut": LINE[24:] + LINE,
    "last line cut": LINE + LINE[:12] + "\n",
    "last message cut": LINE + LINE[:30] + "\n",
    "syslog": "-- Boot 0123 --\n" + "Mar  7 09:05:01 ep1 condor_startd[7]: " + LINE,
    "epoch": "1709802301 Tables are consistent\n" * 3,
    "custom stamp": "07.03.2024 09:05:01 Tables are consistent\n" * 3,
    "big": (LINE * 50 + AD) * 500,
    "many continuation lines": LINE + "x\n" * 5_000 + LINE,
    "a million continuation lines": LINE + "more of it\n" * 1_000_000 + LINE,
}


@pytest.mark.parametrize("name", PLAIN)
def test_a_daemons_own_file_is_left_alone(name: str) -> None:
    assert split_paste(PLAIN[name].encode()) is None


@pytest.mark.parametrize("repeats", [0, 1, 30_000])
def test_text_without_log_lines_is_all_prose(repeats: int) -> None:
    assert split_paste(b"> Some words\n>   and more\n" * repeats) == Paste([], "Some words\n  and more\n" * repeats)
