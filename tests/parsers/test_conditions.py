import pytest

from condorlog_parsers.ads.attributes import parse_ads
from condorlog_parsers.conditions import Condition, Stated, parse_refusal

REFUSAL = """\
03/07/24 09:05:01 Slot Requirements not satisfied. Analysis:
Step   Matched  Condition
----- --------- ---------
[0]           0  TARGET.Owner == "carol"
[1]           0  KeyboardIdle > 900
[2]           0  [0] ||
        [1]
[4]           1  TARGET.RequestDisk - ifthenelse(Cached is undefined ||
                Cached < 0,0,Cached)
--------------------------
  Slot slot2 has the following attributes:
    Start = (TARGET.Owner == "carol") ||
    (KeyboardIdle > 900)
    KeyboardIdle = 12
  Job 41.003 has the following attributes:
    TARGET.Owner = "dave"
    TARGET.RequestDisk = 1024 (kb)
"""


def test_refusal():
    refusal = parse_refusal(REFUSAL)
    assert (refusal.job_id, refusal.slot) == ("41.3", "slot2")
    assert refusal.conditions == [
        Condition(0, 0, 'TARGET.Owner == "carol"', None, 3),
        Condition(1, 0, "KeyboardIdle > 900", None, 4),
        Condition(2, 0, "[0] || [1]", None, 5),
        Condition(4, 1, "TARGET.RequestDisk - ifthenelse(Cached is undefined || Cached < 0,0,Cached)", None, 7),
    ]
    assert refusal.slot_attributes == {
        "Start": Stated('(TARGET.Owner == "carol") || (KeyboardIdle > 900)', 11),
        "KeyboardIdle": Stated("12", 13),
    }
    assert refusal.job_attributes == {"Owner": Stated('"dave"', 15), "RequestDisk": Stated("1024", 16)}


def test_refusal_without_its_block():
    refusal = parse_refusal(REFUSAL.partition("\n")[0])
    assert (refusal.conditions, refusal.job_attributes, refusal.job_id, refusal.slot) == ([], {}, None, None)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[0] && [1]", True),
        ("! [3]", True),
        ("ifThenElse([1],[2],[3])", True),
        ("split(Name)[0] == Site", False),
        ('Name == "[0]"', False),
    ],
)
def test_is_combination(text, expected):
    assert Condition(5, 0, text, None, 1).is_combination is expected


def test_ads_end_at_a_blank_line_or_other_text():
    text = 'ProcId = 0\nArgs = "a  = b"\n\nProcId = 1\n03/07/24 09:05:01 JOB AD:\nRank = (Mips +\n Memory)\nProcId = 2'
    assert parse_ads(text) == [
        {"ProcId": Stated("0", 1), "Args": Stated('"a = b"', 2)},
        {"ProcId": Stated("1", 4)},
        {"Rank": Stated("(Mips + Memory)", 6), "ProcId": Stated("2", 8)},
    ]


def test_a_windows_folder_does_not_swallow_the_next_attribute():
    assert parse_ads('Iwd = "C:\\"\nOwner = "carol"') == [{"Iwd": Stated('"C:\\"', 1), "Owner": Stated('"carol"', 2)}]
