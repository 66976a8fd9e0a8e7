"""The code refers to kinds and causes by name. A misspelt one would silently never match."""

import ast
import runpy
from importlib import import_module
from pkgutil import iter_modules

import pytest

from condorlog import reasons
from condorlog.correlate.follower import follower_of
from condorlog.model.causes import CAUSES
from condorlog.model.daemons import DAEMONS, JOB_EVENTS
from condorlog_parsers import job_events, messages
from condorlog_parsers.catalog import RULES
from condorlog_parsers.phrases import all_phrases
from condorlog_parsers.phrases.outcomes import FAILED_MATCH
from condorlog_parsers.phrases.system import UNKNOWN_MESSAGE
from pools import ROOT

KINDS = {rule.kind for rule in RULES} | job_events.KINDS
GENERATE = runpy.run_path(str(ROOT / "docs/generate.py"))
FOLLOWERS = [follower_of(name) for name, daemon in DAEMONS.items() if daemon.is_followed] + [follower_of(JOB_EVENTS)]
CALLS = [
    node
    for path in (ROOT / "condorlog").rglob("*.py")
    for node in ast.walk(ast.parse(path.read_text()))
    if isinstance(node, ast.Call)
]


def strings(nodes):
    return {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}


def test_every_kind_that_a_follower_handles_exists():
    handled = {kind for follower in FOLLOWERS for kind in follower.handlers}
    assert len(handled) > 100
    assert handled <= KINDS


def test_every_kind_that_a_rule_asks_an_account_for_is_one_that_followers_keep():
    asked = {
        kind for call in CALLS if getattr(call.func, "attr", "") in ("first", "last") for kind in strings(call.args)
    }
    assert len(asked) > 50
    assert asked <= {kind for follower in FOLLOWERS for kind in follower.handlers}


def test_every_ruling_has_a_defined_cause():
    ruled = {cause for call in CALLS if getattr(call.func, "id", "") == "Ruling" for cause in strings(call.args[:1])}
    assert len(ruled) > 15
    assert ruled <= CAUSES.keys()


def test_every_clue_that_the_catalogue_asks_for_can_occur():
    made = {
        kind
        for call in CALLS
        if getattr(call.func, "id", "") in ("Clue", "_numbers")
        for kind in strings(ast.walk(call))
    }
    phrases = {phrase.kind for within in all_phrases().values() for phrase in within}
    assert reasons.KINDS - made - phrases - KINDS == set()


def test_every_phrase_is_looked_for_in_a_kind_that_exists():
    assert all_phrases().keys() - KINDS == {FAILED_MATCH, UNKNOWN_MESSAGE}


@pytest.mark.parametrize("page", ["causes.md", "reasons.md", "tables.md", "messages.md"])
def test_the_reference_pages_are_current(page):
    assert (ROOT / "docs" / page).read_text() == "\n".join(GENERATE[page.removesuffix(".md")]()) + "\n"


def test_every_kind_that_is_not_chatter_bears_on_a_verdict():
    modules = (import_module(f"{messages.__name__}.{one.name}") for one in iter_modules(messages.__path__))
    kinds = {rule.kind for module in modules for rule in module.RULES}
    logic = (
        path
        for part in ("align", "correlate", "diagnose", "events", "model")
        for path in (ROOT / "condorlog" / part).rglob("*.py")
    )
    named = {kind for path in logic for kind in strings(ast.walk(ast.parse(path.read_text())))}
    with_a_phrase = {
        kind for kind, own in all_phrases().items() if any(one.kind in reasons.KINDS | named for one in own)
    }
    ending_a_fault = {kind for reason in reasons.ALONE for kind in reason.alone.ended_by.split()}
    assert kinds - named - reasons.KINDS - with_a_phrase - ending_a_fault == set()
