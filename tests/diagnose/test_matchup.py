import sys

import pytest

from condorlog.diagnose.jobs import sides
from condorlog.diagnose.jobs.matchup import Ad, ClauseCount, Matchup, match_up
from condorlog_parsers.ads.attributes import parse_ads
from condorlog_parsers.conditions import Stated

pytest.importorskip("classad2")


def ad(**attributes: object) -> Ad:
    return {name: Stated(str(value), line) for line, (name, value) in enumerate(attributes.items(), 1)}


def slot(name: str = "a", **attributes: object) -> Ad:
    usual = {"Name": f'"{name}"', "State": '"Unclaimed"', "Memory": 1000, "Start": "true", "Requirements": "START"}
    return ad(**usual | attributes)


def tried(slots: list[Ad], requirements: str = "true", **attributes: object) -> Matchup:
    result = match_up(ad(Requirements=requirements, **attributes), slots)
    assert result
    return result


def test_counts_each_clause_of_the_job() -> None:
    slots = [slot(Memory=memory, Arch='"X86_64"') for memory in (100, 100, 900, 2000, 300)]
    result = tried(slots, '(TARGET.Arch == "x86_64") && (Memory >= RequestMemory)', RequestMemory="2 * Use", Use=4000)
    assert result.job_clauses == [
        ClauseCount('TARGET.Arch == "x86_64"', 0, 0, {}, {"Arch": ['"X86_64"']}),
        ClauseCount("Memory >= RequestMemory", 5, 0, {"RequestMemory": "8000"}, {"Memory": ["2000", "900", "300"]}),
    ]
    assert (result.n_slots, result.n_refused_by_job, result.n_refused_by_slot, result.fitting) == (5, 5, 0, [])


def test_undefined_rules_out_and_is_counted_apart() -> None:
    result = tried([slot(HasMatlab="false"), slot(), slot(), slot("d", HasMatlab="true")], "HasMatlab")
    assert result.job_clauses == [ClauseCount("HasMatlab", 3, 2, {}, {"HasMatlab": ["undefined", "false"]})]
    assert result.fitting == ["d"]


def test_opens_start_and_the_resource_limits() -> None:
    policy = {
        "Requirements": "START && (WithinResourceLimits)",
        "Start": "(TARGET.Fussy =!= true) && Memory > 0",
        "WithinResourceLimits": "(MY.Memory > 0 && RequestMemory <= MY.Memory)",
    }
    slots = [slot("a", **policy), slot("b", Memory=10, **policy), slot("c", Start="false"), slot("d")]
    result = tried(slots, Fussy="true", RequestMemory=50)
    assert result.slot_clauses == [
        ClauseCount("TARGET.Fussy =!= true", 2, 0, {"Fussy": "true"}, {}),
        ClauseCount("RequestMemory <= MY.Memory", 1, 0, {"RequestMemory": "50"}, {"Memory": ["10"]}),
        ClauseCount("START", 1, 0, {}, {"START": ["false"]}),
    ]
    assert (result.n_refused_by_slot, result.fitting) == (3, ["d"])


def test_tells_free_from_busy() -> None:
    result = tried([slot(state, State=f'"{state}"') for state in ("Claimed", "Unclaimed", "Backfill")])
    assert (len(result.fitting), result.n_fitting_free) == (3, 2)


def test_emptying_gives_a_partitionable_slot_its_own_share_back() -> None:
    slots = [
        slot("big", PartitionableSlot="true", TotalSlotMemory=8000, TotalMemory=9000),
        slot("share", PartitionableSlot="true", TotalSlotMemory=2000, TotalMemory=9000),
        slot("closed", PartitionableSlot="true", TotalSlotMemory=8000, Start="false"),
        slot("free", PartitionableSlot="true", TotalSlotMemory=8000, Memory=8000),
        slot("static", TotalMemory=9000),
    ]
    result = tried(slots, "TARGET.Memory >= 5000")
    assert (result.fitting, result.fitting_if_emptied) == (["free"], ["big"])


@pytest.mark.parametrize("now", ["time()", "CurrentTime", "Time ( )"])
def test_the_clock_stands_at_the_time_of_the_dump(now: str) -> None:
    slots = [slot(MyCurrentTime=1000, Start=f"{now} < 1100", Word='"time()"')]
    assert tried(slots, f"{now} == 1000 && size(Word) == 6").fitting == ["a"]
    assert tried(slots, f"{now} == 1005", ServerTime=1005).fitting == ["a"]


def test_reads_the_backslashes_of_the_long_form() -> None:
    (job,) = parse_ads('Cmd = "C:\\new\\"\nRequirements = regexp("^ep\\d$", Name) && size(Cmd) == 7\n')
    result = match_up(job, [slot("ep1"), slot("epd")])
    assert result
    assert result.fitting == ["ep1"]


@pytest.mark.parametrize("text", ["", "a &&", "(", "\0", "\udc80", "(" * 50_000 + "1" + ")" * 50_000], ids=range(6))
def test_damage_counts_only_where_requirements_lead_to_it(text: str) -> None:
    assert match_up(ad(Requirements=text), [slot()]) is None
    assert match_up(ad(Requirements="Size > 1", Size=text), [slot()]) is None
    assert tried([slot("a", Other=text), slot("b", Start=text)], Other=text).fitting == ["a"]
    assert tried([slot("b", Start=text)]).n_slots == 0


@pytest.mark.parametrize("value", ["X", "1 / 0", '"text"', "{1, X}", "[a = 1]", "absTime(99999999999999)", "error"])
def test_odd_values_never_match(value: str) -> None:
    result = tried([slot(X=value, Start="X", Name=value, MyCurrentTime=value)], "X", X=value)
    assert (result.n_refused_by_job, result.n_refused_by_slot) == (1, 1)


def test_ads_without_requirements() -> None:
    assert match_up({}, [slot()]) is None
    assert tried([{}, ad(Name='"schedd"')]).n_slots == 0


def test_slots_are_parsed_once() -> None:
    slots = [slot("once")]
    tried(slots)
    misses = sides.parsed_slots.cache_info().misses
    tried(slots, "false")
    assert sides.parsed_slots.cache_info().misses == misses


def test_the_caller_hears_of_a_missing_evaluator(monkeypatch: pytest.MonkeyPatch) -> None:
    sides.classad.cache_clear()
    monkeypatch.setitem(sys.modules, "classad2", None)
    with pytest.raises(ImportError):
        match_up({}, [])
