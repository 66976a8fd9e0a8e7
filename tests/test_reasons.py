"""Each reason's sample goes through the whole pipeline. docs/reasons.md holds the exact words that come out."""

import re
import shlex

import pytest

from condorlog.model.causes import CAUSES
from condorlog.model.clues import ALWAYS
from condorlog.model.steps import Step
from condorlog.reasons import REASONS, TOPICS
from pools import load


def fixed_words(template):
    without_optional_parts = re.sub(r"\[[^][]*\{[^][]*\]", "{}", template)
    return [piece.strip().lower() for piece in re.split(r"\{\w*\}", without_optional_parts)]


def test_no_name_is_used_twice():
    assert len(REASONS) == sum(map(len, TOPICS.values()))


@pytest.mark.parametrize("reason", REASONS.values(), ids=REASONS)
def test_the_sample_gives_the_reason_with_its_words_and_commands(reason):
    assert {*reason.causes.split(), *reason.instead_of.split()} <= CAUSES.keys()
    logs = load(reason.sample)
    of_its_causes = logs.findings[logs.findings["cause"].isin(reason.causes.split())]
    assert set(of_its_causes["reason"].dropna()) == {reason.name}, repr(logs)
    finding = logs.findings[logs.findings["reason"] == reason.name].iloc[0]
    assert finding["audience"] == reason.audience
    assert all(words in finding["detail"].lower() for words in fixed_words(reason.says))
    assert not re.search(r"[{}]|\s\?[\s.,:]|\bNone\b", f"{finding['summary']} {finding['advice']} ".replace("=?=", ""))

    commands = [shlex.split(line, comments=True) for line in finding["advice"].splitlines() if line.startswith("  ")]
    for step in (step for step in reason.steps if isinstance(step, Step) and step.only_if is ALWAYS):
        assert all(words in finding["advice"].lower() for words in fixed_words(step.text))
        for command in step.commands:
            fixed = {word for word in command.line.split() if "{" not in word}
            assert any(fixed <= set(words) for words in commands), command.line
