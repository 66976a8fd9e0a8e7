"""The code refers to kinds and causes by name. A misspelt one would silently never match."""

import ast
import runpy

import pytest

from condorlog.correlate.follower import follower_of
from condorlog.model.causes import CAUSES
from condorlog.model.daemons import DAEMONS
from condorlog_parsers.catalog import RULES
from pools import ROOT

KINDS = {rule.kind for rule in RULES}
FOLLOWERS = [follower_of(name) for name, daemon in DAEMONS.items() if daemon.is_followed]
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


@pytest.mark.parametrize("page", ["causes.md", "tables.md", "messages.md"])
def test_the_reference_pages_are_current(page):
    assert (ROOT / "docs" / page).read_text() == runpy.run_path(str(ROOT / "docs/generate.py"))["pages"]()[page]
