"""The regular expression derived from a rule, and the index, must give what pyparsing alone would."""

import random
import re

import pyparsing as pp
import pytest

from condorlog_parsers.catalog import RULES, candidates
from condorlog_parsers.rule import Rule
from condorlog_parsers.tokens import either, integer, optional, text, token, unnamed, word

_JUNK = [*" \t\n\r\f\v\x1c\x85\xa0<>()#:;,.\"'-0\u0663é", "", "  ", " at ", "<a>", "1.5", "9" * 20]


def variants(rule, count):
    """The sample with pieces dropped, doubled or replaced, by junk or by words that the grammar knows."""
    chance = random.Random(rule.example)
    words = [part for part in rule.parts if isinstance(part, str)]
    for _ in range(count):
        pieces = re.findall(r"\w+|.", chance.choice([rule.example, re.sub(r"\d", "0", rule.example)]))
        for _ in range(chance.randint(1, 2)):
            at = chance.randint(0, len(pieces))
            pieces[at : at + chance.choice([0, 0, 1, 3])] = [
                chance.choice(chance.choice([_JUNK, _JUNK, pieces + words]))
            ]
        yield "".join(pieces)


def test_both_forms_of_every_rule_agree_on_its_sample_and_on_variants():
    n_accepted = n_refused = 0
    for rule in RULES:
        for message in (rule.example, *variants(rule, 12)):
            fields = rule.parse(message)
            assert rule.match(message) == fields, (rule, message)
            assert fields is None or rule in candidates(message), (rule, message)
            n_accepted += fields is not None
            n_refused += fields is None
    assert min(n_accepted, n_refused) > 3 * len(RULES)


@pytest.mark.parametrize(
    ("parts", "message", "wanted"),
    [
        ([token("a"), ":"], "x:", None),
        ([optional("a"), "a"], "a", None),
        ([either("a", "ab"), "c"], "abc", None),
        ([text("a", until=";"), "; end"], "x; y; end", None),
        ([word("a"), word("a")], "x y", {"a": "y"}),
        ([word("a"), optional(",", word("a"))], "x", {"a": "x"}),
        ([either([integer("a"), "!"], [integer("b"), "?"])], "1 ?", {"b": "1"}),
        ([optional(word("a"), ":"), word("b")], "x", {"b": "x"}),
        ([pp.FollowedBy(word("a")), token("b")], "\v x-y", {"a": "x", "b": "x-y"}),
        (["two words", text("a")], " two\twords \f", {"a": ""}),
    ],
)
def test_no_element_gives_back_what_it_took(parts, message, wanted):
    rule = Rule("made_up", parts, "23.9", message)
    for spans in (rule.parse(message), rule.match(message)):
        assert (spans and {name: message[span] for name, span in spans.items()}) == wanted


def test_fields_count_from_the_start_of_the_line():
    assert Rule("made_up", ["pid", integer("pid")], "23.9").match("header pid 12", 7) == {"pid": slice(11, 13)}


@pytest.mark.parametrize(("part", "error"), [(pp.Word("ab"), TypeError), (unnamed("(a)"), ValueError)])
def test_an_element_that_cannot_be_derived_is_refused(part, error):
    with pytest.raises(error):
        Rule("made_up", [part], "23.9").match("a")
