import re

import pytest

from pools import STAMP, files_of, load, recorded, rows, verdicts, written

MAIN = "/(Sched|Start|Negotiator)Log"


def without_banners(name):
    return {
        path: re.sub(rb"(?s)\A.*?private command socket at .*?\n", b"", text)
        for path, text in files_of(name, MAIN).items()
    }


@pytest.mark.parametrize("pattern", ["{host}/{name}", "{host}-{name}.txt", "{name}.{host}", "{number}.log"])
def test_a_log_with_no_banner_is_placed_by_its_name_or_by_what_others_say(pattern):
    files = without_banners("two_schedds_time_zones")
    names = {
        pattern.format(host=path.split("/")[0], name=path.rpartition("/")[2], number=n): path
        for n, path in enumerate(files)
    }
    logs = load({name: files[path] for name, path in names.items()})
    hosts = {
        names[file.partition("/")[2]][:3]: host
        for file, host in rows(logs.files.query("daemon != 'negotiator'"), "file", "host")
    }
    assert hosts == {short: f"{short}.example.org" for short in ("ap1", "ap2", "ep1", "ep2")}
    assert verdicts(logs) == verdicts(recorded("two_schedds_time_zones"))


def test_a_host_that_nothing_names_is_not_guessed():
    assert written(StartLog="0 slot1: State change: claiming protocol failed").attempts["machine"].isna().all()


def test_rotated_and_overlapping_copies_count_each_line_once():
    files = files_of("claim_refused")
    schedd = files.pop("ap1/var/log/condor/SchedLog")
    starts = [stamp.start() for stamp in STAMP.finditer(schedd)]
    files |= {
        "ap1/SchedLog.old": schedd[: starts[130]],
        "ap1/SchedLog": schedd[starts[130] :],
        "ap1/copy/SchedLog": schedd[: starts[150]],
    }
    logs = load(files)
    assert verdicts(logs) == verdicts(recorded("claim_refused"))
    assert (logs.events["kind"] == "claim_not_accepted").sum() == 4


def test_equal_lines_in_one_second_are_distinct_but_the_match_log_repeats_them():
    rejections = "0 Rejected 1.0 alice@example.org $AP: no match found\n" * 2
    logs = written(
        NegotiatorLog="0 ---------- Started Negotiation Cycle ----------\n" + rejections, MatchLog=rejections
    )
    assert len(logs.attempts) == 2


def test_the_order_of_the_inputs_changes_nothing():
    files = files_of("mixed_denied_black_hole")
    assert load(files).attempts.equals(load(dict(reversed(files.items()))).attempts)
