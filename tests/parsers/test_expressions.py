import pytest

from condorlog_parsers.expressions import attributes_in, clauses


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("", []),
        ("(A > 1) && ((B)) && C", ["A > 1", "B", "C"]),
        ("( ( A && B ) && C ) && (D || E)", ["A", "B", "C", "D || E"]),
        ("A && B || C", ["A && B || C"]),
        ("A && B ? C : D", ["A && B ? C : D"]),
        ("A =?= 1 && B ?: 2", ["A =?= 1", "B ?: 2"]),
        ("(A) + (B) > 1 && !(C && D)", ["(A) + (B) > 1", "!(C && D)"]),
        ("f(A && B, {C && D}) && E", ["f(A && B, {C && D})", "E"]),
        (r'A == "x\" && (" && B', [r'A == "x\" && ("', "B"]),
        ("(A && (B || C", ["A", "B || C"]),
        ("A)) && (B) &&", ["A", "B"]),
        ('A && B == "cut && off', ["A", 'B == "cut && off']),
    ],
)
def test_clauses(expression, expected):
    assert clauses(expression) == expected


def test_nesting_has_no_limit():
    assert clauses("(A && " * 20_000 + "B" + ")" * 20_000) == ["A"] * 20_000 + ["B"]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("TARGET.Memory >= RequestMemory && MY.Cpus", ["TARGET.Memory", "RequestMemory", "MY.Cpus"]),
        ('ifThenElse (Site isnt UNDEFINED, Site == "North Hall", False)', ["Site"]),
        ("Disk > 1.5E+06 && disk < 2e9", ["Disk"]),
    ],
)
def test_attributes_in(expression, expected):
    assert attributes_in(expression) == expected
