"""Damages a log as mail does, and expects it back."""

import html
import quopri
import textwrap
from collections.abc import Callable

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from condorlog.read.paste import split_paste
from condorlog.read.secrets import remove_secrets

ADDRESS = "<192.0.2.12:9618?addrs=192.0.2.12-9618&alias=ep1.example.org&noUDP&sock=startd_10_7009>"
MESSAGES = [
    f"Matched 7.0 alice@example.org <192.0.2.11:9618> preempting none {ADDRESS} slot1@ep1.example.org",
    f"Rejected 8.0 bob@example.org {ADDRESS}: no match found",
    "slot1: Changing state and activity: Claimed/Busy -> Preempting/Vacating",
    "slot1: Partitionable slot can't be split to allocate a dynamic slot large enough for the claim",
    f"(7.0) (99): Request to run on slot1@ep1.example.org {ADDRESS} was ACCEPTED",
    "(7.0) (99): **** condor_shadow (condor_SHADOW) pid 99 EXITING WITH STATUS 100",
    "Failed to open '/home/alice/run/out.txt' as standard output: No such file or directory (errno 2)",
    "*" * 54,
    "Tables are consistent",
]
KEY = "9f3c07be51d2a648" * 4
CLAIM = f'{ADDRESS}#1700000000#42#[Encryption="YES";Integrity="YES";CryptoMethods="AES";]{KEY}'


def at_spaces(lines: list[str], width: int) -> list[str]:
    wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    return [piece for line in lines for piece in wrapper.wrap(line)]


def at_column(lines: list[str], width: int) -> list[str]:
    return [line[start : start + width] for line in lines for start in range(0, len(line), width)]


def quoted(lines: list[str]) -> list[str]:
    return [f"> {line}" for line in lines]


DAMAGE: dict[str, Callable[[list[str], int], list[str]]] = {
    "at spaces": at_spaces,
    "at a column": at_column,
    "wrapped, then quoted": lambda lines, width: quoted(quoted(at_column(lines, width))),
    "quoted, then wrapped": lambda lines, width: at_spaces(quoted(lines), width),
    "wrapped twice": lambda lines, width: quoted(at_spaces(quoted(at_spaces(lines, width)), width - 3)),
    "double-spaced": lambda lines, width: [f"{line}\n" for line in at_spaces(lines, width)],
    "re-flowed": lambda lines, width: quoted(at_spaces([" ".join(lines)], width)),
    "escaped": lambda lines, width: [html.escape(line) for line in quoted(at_spaces(lines, width))],
    "quoted-printable": lambda lines, _: [quopri.encodestring(line.encode()).decode() for line in quoted(lines)],
}


def mail(lines: list[str]) -> bytes:
    return "\n".join(["Here is the log:", "", *lines, "Any ideas?", ""]).encode()


@pytest.mark.parametrize("damage", DAMAGE)
@settings(derandomize=True, database=None, deadline=None, max_examples=30)
@given(messages=st.permutations(MESSAGES), width=st.integers(60, 100))
def test_the_log_comes_back(damage: str, messages: list[str], width: int) -> None:
    log = [f"03/07/24 09:05:{second:02} {message}" for second, message in enumerate(messages)]
    paste = split_paste(mail(DAMAGE[damage](log, width)))
    assert paste
    assert [line for excerpt in paste.excerpts for line in excerpt.text.decode().splitlines()] == log
    assert " ".join(paste.prose.split()) == "Here is the log: Any ideas?"


@pytest.mark.parametrize("damage", ["at a column", "wrapped, then quoted", "quoted-printable"])
@pytest.mark.parametrize(
    "lines",
    [
        [f"03/07/24 09:05:01 Some message about ({CLAIM}) and more"],
        [f"03/07/24 09:05:01 slot1: Received match {ADDRESS}#1700000000#42#{KEY[:40]}"],
        ["03/07/24 09:05:01 The ad:", "Cpus = 1", f'Claim = "{CLAIM}"'],
        [f"My claim is {CLAIM} if that helps."],
    ],
)
def test_a_wrapped_secret_comes_out_whole(damage: str, lines: list[str]) -> None:
    key = KEY if KEY in lines[-1] else KEY[:40]
    for width in range(20, 130):
        paste = split_paste(mail(DAMAGE[damage](lines, width)))
        assert paste
        everything = b"".join(excerpt.text for excerpt in paste.excerpts) + paste.prose.encode()
        assert key.encode() in everything
        assert key[:4].encode() not in remove_secrets(everything)[0]


def test_a_secret_wrapped_by_a_wide_terminal_is_not_taken_for_a_plain_log() -> None:
    log = [f"03/07/24 09:05:01 slot1: Received match {CLAIM}"] * 2
    paste = split_paste("\n".join([*at_column(log, 230), ""]).encode())
    assert paste
    assert paste.excerpts[0].text.decode().splitlines() == log


PARTS = [
    *"\n\n\n ><|:-=#[]()`\t\xa0\x0c\u2028",
    "03/07/24 ",
    "09:05:01 ",
    "=3D",
    "=\n",
    "=FF",
    "a",
    "12",
    "...",
    "{code}",
    "&gt;",
]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(
    st.lists(
        st.sampled_from([*PARTS, "\n03/07/24 09:05:01 ", "\nf:03/07/24 09:05:01 ", "\nf:", *MESSAGES]), max_size=40
    )
)
def test_any_text_keeps_the_promises(parts: list[str]) -> None:
    text = "".join([*parts, "\n"]).encode()
    if paste := split_paste(text):
        assert paste.prose.count("\n") == text.count(b"\n")
        for excerpt in paste.excerpts:
            assert excerpt.text.decode().count("\n") == len(excerpt.lines)
            assert excerpt.lines == sorted(excerpt.lines)
