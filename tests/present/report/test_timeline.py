"""The timeline draws only what is true, and can be used. Each test runs wide and narrow, and the main ones in Firefox too."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import pairwise

import pytest
from msgspec import structs

import pools
from condorlog.diagnose import Diagnosis
from condorlog.model.causes import CAUSES, Severity
from condorlog.tables.selection import Selection
from present.report.tabs import Tab

Show = Callable[..., Tab]
Recorded = Callable[[str], Diagnosis]

WINDOWS = ["chromium-1280", "chromium-400", "firefox-1280", "firefox-400"]
in_both_browsers = pytest.mark.parametrize("window", WINDOWS[:3])
in_every_window = pytest.mark.parametrize("window", WINDOWS)

LONG = "worker.rack-with-a-long-name.department-of-physics.{}.example"
BROKEN_WORDS = """(() => {
  const broken = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = new Range();
  while (texts.nextNode()) {
    for (const word of texts.currentNode.data.slice(0, 500).matchAll(/(?<![\\w.@\\/])\\w{4,12}(?![\\w\\/])/g)) {
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      const isLogText = texts.currentNode.parentElement.closest(".line, pre, dd");
      if (!isLogText && new Set([...range.getClientRects()].map((box) => Math.round(box.top))).size > 1) broken.push(word[0]);
    }
  }
  return broken;
})()"""


def diagnosis_of(**logs: str) -> Diagnosis:
    return pools.written(**logs)._diagnosis


@cache
def rebooted() -> Diagnosis:
    """The submit host loses power. Its master's last line is long before its schedd's."""
    return diagnosis_of(
        MasterLog="""
            0 ** condor_master (CONDOR_MASTER) STARTING UP
            0 DaemonCore: command socket at $AP
            1 Started DaemonCore process "/usr/sbin/condor_schedd", pid and pgroup = 14
            38 ** condor_master (CONDOR_MASTER) STARTING UP
            38 DaemonCore: command socket at $AP
        """,
        SchedLog="""
            1 ** condor_schedd (CONDOR_SCHEDD) STARTING UP
            1 DaemonCore: command socket at $AP
            20 Started shadow for job 1.0 on $MATCH, (shadow pid = 9)
            32 Shadow pid 9 for job 1.0 reports job exit reason 100.
            38 ** condor_schedd (CONDOR_SCHEDD) STARTING UP
            38 DaemonCore: command socket at $AP
            50 Started shadow for job 2.0 on $MATCH, (shadow pid = 10)
            60 Shadow pid 10 for job 2.0 reports job exit reason 100.
        """,
    )


@cache
def shared_port_dead() -> Diagnosis:
    """On a host known only by its loopback address, the shared port daemon dies and the schedd runs on."""
    return diagnosis_of(
        MasterLog="""
            0 DaemonCore: command socket at <[::1]:9618>
            10 The SHARED_PORT (pid 13) exited with status 4
        """,
        SchedLog="""
            1 DaemonCore: command socket at <[::1]:9618>
            900 Number of Active Workers 0
        """,
    )


@cache
def end_not_logged() -> Diagnosis:
    """The end of job 1.0 is missing. Job 2.0 takes its slot half-way through the log."""
    return diagnosis_of(
        ShadowLog="""
            0 (1.0) (11): Request to run on $SLOT $EP was ACCEPTED
            5000 (2.0) (12): Request to run on $SLOT $EP was ACCEPTED
            5100 (2.0) (12): Job 2.0 terminated: exited with status 0
            5100 (2.0) (12): **** condor_shadow (condor_SHADOW) pid 12 EXITING WITH STATUS 100
            10000 (3.0) (13): Request to run on slot1@ep2.example.org <10.0.0.3:9618> was ACCEPTED
        """
    )


@cache
def crowd() -> Diagnosis:
    """40 machines evict one job each. One that sorts last evicts 75 and runs 30. Two long names differ at their end."""
    tries = [(f"node{n}.north.example", 107) for n in range(40)]
    tries += [("zed.south.example", 107 if n % 7 < 5 else 100) for n in range(105)]
    tries += [(LONG.format(site), 107) for site in ("east", "west") for _ in range(2)]
    addresses = {host: n for n, (host, _) in enumerate(tries)}
    lines = []
    for n, (host, status) in enumerate(tries, 1):
        shadow = f"({n}.0) ({n})"
        ending = (
            f"Job {n}.0 is being evicted from slot1@{host}"
            if status == 107
            else f"Job {n}.0 terminated: exited with status 0"
        )
        lines += [
            f"{60 * n} {shadow}: Request to run on slot1@{host} <10.0.1.{addresses[host]}:9618> was ACCEPTED",
            f"{60 * n + 30} {shadow}: {ending}",
            f"{60 * n + 30} {shadow}: **** condor_shadow (condor_SHADOW) pid {n} EXITING WITH STATUS {status}",
        ]
    return diagnosis_of(ShadowLog="\n".join(lines))


def tallies(tab: Tab, selector: str = ".lane") -> dict[str, str]:
    return dict(zip(tab.texts(f"{selector} .name"), tab.texts(f"{selector} .tally"), strict=True))


def shown(tab: Tab) -> tuple[int, str, str]:
    """The count and the span, as they are printed."""
    found = re.match(r"(\d+) .*?(\d\d:\d\d:\d\d)(?: to (\d\d:\d\d:\d\d))?", tab.text("#showing"))
    assert found
    return int(found[1]), found[2], found[3] or found[2]


def exported(diagnosis: Diagnosis, since: str, until: str) -> tuple[int, str, str]:
    return len(Selection().between(since, until, diagnosis.pool.end).apply(diagnosis).verdicts), since, until


def drawn_share(tab: Tab, selector: str) -> tuple[float, float]:
    """Where the first such shape begins and ends, as shares of its track."""
    left, width = tab.each(selector, "[it.getBBox().x / 800, it.getBBox().width / 800]")[0]
    return left, left + width


def tooltip_at(tab: Tab, selector: str) -> str:
    """Over the left end of a shape."""
    point = (
        "{ bubbles: true, clientX: it.getBoundingClientRect().left + 1, clientY: it.getBoundingClientRect().top + 2 }"
    )
    tab.each(selector, f"it.dispatchEvent(new PointerEvent('pointermove', {point}))")
    return tab.text("#tooltip")


@in_both_browsers
def test_lane_has_only_its_own_daemons_outage(show: Show) -> None:
    assert {crash.daemon for crash in rebooted().pool.correlated.crashes} == {"master", "schedd"}
    tab = show(rebooted())
    assert tallies(tab)["schedd ap1"] == "1 crash, 1 restart"
    assert "10:00:32 to 10:00:38" in tooltip_at(tab, "path.down")
    assert len(tab.boxes("path.down")) == 1


def test_another_daemons_crash_has_its_own_lane(show: Show) -> None:
    lanes = tallies(show(shared_port_dead()))
    assert lanes["schedd localhost"] == ""
    assert lanes["shared_port localhost"].startswith("1 crash")


@in_both_browsers
def test_zoomed_count_is_that_of_the_printed_span(show: Show, recorded: Recorded) -> None:
    tab = show(recorded("busy"))
    tab.click("#zoom-in")
    for key in ("+", "+", "ArrowRight", "+", "+", "-"):
        before = shown(tab)
        tab.press(key)
        assert before != shown(tab) == exported(recorded("busy"), *shown(tab)[1:])


@in_both_browsers
def test_times_can_be_typed(show: Show, recorded: Recorded) -> None:
    tab = show(recorded("busy"))
    tab.type("#since", "10:44:58", "Enter")
    tab.type("#until", "10:45:08", "Enter")
    assert shown(tab) == exported(recorded("busy"), "10:44:58", "10:45:08") == (119, "10:44:58", "10:45:08")
    for text, complaint in [("25:00", "is not a time"), ("12:00", "is outside this report")]:
        tab.type("#since", text, "Enter")
        assert complaint in tab.text("#time-error")
        assert shown(tab)[0] == 119


@in_both_browsers
def test_run_with_no_logged_end_is_not_drawn_as_good(show: Show) -> None:
    tab = show(end_not_logged())
    assert drawn_share(tab, ".lane path.no-end") == pytest.approx((0, 0.5), abs=0.02)
    assert drawn_share(tab, ".lane path.ran")[1] < 0.53
    tab = show(end_not_logged(), "#timeline?since=10:10&until=10:20")
    assert tallies(tab)["ep1"] == "1 with no end logged, no StartLog"
    assert shown(tab) == exported(end_not_logged(), "10:10:00", "10:20:00")


def test_narrowed_report_tells_of_the_whole_logs(show: Show, recorded: Recorded) -> None:
    busy = recorded("busy")
    last = [verdict for verdict in busy.verdicts if verdict.cause == "claim_refused"][-1]
    tries = busy.pool.jobs_of([last])[0].attempt_ids
    tab = show(busy, f"#attempt-{last.id}", Selection(cause="claim_refused"))
    assert {name: tally for name, tally in tallies(tab).items() if name.startswith("ep")} == {
        "ep5": "15 claim_refused, finding 2"
    }
    assert (
        tab.text("#turn")
        == f"This is try {tries.index(last.id) + 1} of the job's {len(tries)}. This report has 15 of them."
    )


def test_worst_machine_is_first_and_alone_is_tinted(show: Show) -> None:
    tab = show(crowd())
    assert tab.texts(".lane > button")[0] == "zed"
    assert tab.texts(".at-fault .name") == ["zed"]
    assert not any(", 0 ok" in tally for tally in tab.texts(".tally"))


def test_machines_of_a_faulty_site_are_tinted(show: Show) -> None:
    scattered = next(finding for finding in crowd().findings if not finding.machine)
    of_site = structs.replace(scattered, site="north.example", severity=Severity.error)
    findings = [of_site if finding is scattered else finding for finding in crowd().findings]
    tinted = show(replace(crowd(), findings=findings, all_findings=findings)).texts(".at-fault .name")
    assert tinted[:3] == ["node0", "zed", "node1"], "the site does not push the other fault out of sight"
    assert len(tinted) == 30


@in_every_window
def test_axis_stays_and_lanes_keep_their_order(show: Show) -> None:
    tab = show(crowd())
    order = tab.texts(".lane .name")
    tab.click("#zoom-in")
    tab.press("+", "ArrowRight")
    assert tab.texts(".lane .name") == order
    tab.value_of("document.querySelectorAll('.lane')[15].scrollIntoView()")
    (axis,), (nav,) = tab.boxes("#axis"), tab.boxes("nav")
    assert max(nav["bottom"], 0) - 1 <= axis["top"] < 60


@pytest.mark.parametrize(
    ("name", "words"), [("token_expired", "not in the pool"), ("machine_switched_off", "out of service")]
)
def test_absent_machine_says_so(show: Show, recorded: Recorded, name: str, words: str) -> None:
    tab = show(recorded(name))
    assert tallies(tab)["ep1"].startswith(words)
    assert drawn_share(tab, "path.absent")[1] > 0.98


@in_both_browsers
def test_job_of_two_schedds_must_be_chosen(show: Show, recorded: Recorded) -> None:
    tab = show(recorded("busy"))
    tab.type("#job", "1.0", "Enter")
    assert tab.texts("#advice button") == ["ap1 (bob)", "ap2 (alice)"]
    assert not tab.address.startswith("#attempt")
    tab.click("#advice button:last-child")
    assert tab.each("#schedd", "it.value") == ["ap2.example.org"]
    assert shown(tab)[0] == len(Selection(job="1.0", schedd="ap2").apply(recorded("busy")).verdicts)
    tab.press("Enter")
    assert tab.text("#attempt h3") == "Job 1.0 (alice, ap2.example.org)"


def test_job_filter_keeps_its_schedds_restart(show: Show) -> None:
    tab = show(rebooted())
    tab.type("#job", "2.0")
    assert tallies(tab)["schedd ap1"] == "1 crash, 1 restart"


@in_both_browsers
def test_back_and_reload_keep_filters_and_zoom(show: Show, recorded: Recorded) -> None:
    def view() -> tuple[str, ...]:
        return tab.text("#showing"), tab.text("#attempt h3"), *tab.each("#job, #since", "it.value")

    tab = show(recorded("busy"))
    views = [view()]
    tab.type("#job", "1.0")
    views.append(view())
    for control in ("#zoom-in", "#attempt-list tr:last-child a", "nav a[href='#cycles']", "a[href='#timeline-of-2']"):
        tab.click(control)
        views.append(view())
        if control.startswith("nav"):
            assert views[-1] == views[-2], "a link to a section changes nothing else"
            tab.reload()
            assert view() == views[-1]
    assert tab.text("#showing").startswith("15 of 912")
    for earlier in reversed(views[:-1]):
        tab.back()
        assert view() == earlier


def test_released_links(show: Show, recorded: Recorded) -> None:
    tab = show(recorded("busy"), "#timeline-of-1")
    assert shown(tab)[0] == 48
    tab.click("#clear")
    tab.reload()
    assert shown(tab)[0] == 912
    for fragment, target in [
        ("#finding-3", "#finding-3[open]"),
        ("#attempt-40", "#attempt:has(a[href='#attempt-40'])"),
    ]:
        assert 0 <= show(recorded("busy"), fragment).boxes(target)[0]["top"] + 1 < 400
    assert shown(show(recorded("busy"), "#timeline?since=junk&until=1999-01-01&x=%"))[0] == 912


@in_every_window
@pytest.mark.parametrize("name", ["busy", "crowd"])
def test_page_fits(show: Show, recorded: Recorded, name: str) -> None:
    tab = show(crowd() if name == "crowd" else recorded(name))
    tab.each("details", "it.open = true")
    tab.click("#zoom-in")
    assert tab.value_of("document.documentElement.scrollWidth <= document.documentElement.clientWidth")
    assert tab.value_of(BROKEN_WORDS) == []
    assert not any(tab.each(".name, .lifelines b", "it.scrollWidth > it.clientWidth + 1")), "a name is cut off"
    assert min(box["width"] for box in tab.boxes(".track, .finding h3")) > 280
    assert not any(tab.each("#flow table, #stuck table", "it.scrollWidth > it.clientWidth + 1")), "news is out of sight"
    labels = tab.boxes("#axis span")
    assert labels
    assert all(left["right"] + 4 < right["left"] for left, right in pairwise(labels))


def test_attempt_shows_its_reason_and_node(show: Show, recorded: Recorded) -> None:
    dag = recorded("dag_nodes_fail")
    held = next(verdict for verdict in dag.verdicts if verdict.cause == "job_held")
    node = f"node {dag.pool.jobs_of([held])[0].node}"
    tab = show(dag, f"#attempt-{held.id}")
    assert tab.texts(".lane > button") == ["ep1"], "DAGMan itself runs on the submit host, which is no machine"
    assert held.detail
    for text in (
        tab.text("#attempt-list [aria-current]"),
        tooltip_at(tab, ".lane path.failed-1"),
        tab.text("#attempt"),
    ):
        assert node in text
        assert held.detail[:40] in text


def test_attempt_does_not_contradict_its_finding(show: Show, recorded: Recorded) -> None:
    finding = next(finding for finding in recorded("busy").findings if finding.cause == "no_match")
    story = show(recorded("busy"), f"#attempt-{finding.attempt_ids[0]}").text("#attempt")
    assert finding.summary in story
    assert CAUSES["no_match"].meaning not in story


@in_both_browsers
def test_stepping_through_tries(show: Show, recorded: Recorded) -> None:
    first = next(verdict for verdict in recorded("busy").verdicts if verdict.cause == "starter_failed")
    tab = show(recorded("busy"), f"#attempt-{first.id}")
    assert "\N{HORIZONTAL ELLIPSIS}>" in tab.text("#attempt .sequence")
    tab.click("#whole-lines")
    place = tab.boxes("#next-try")
    for turn in (2, 3):
        tab.click("#next-try")
        assert tab.text("#turn").startswith(f"This is try {turn} ")
        assert tab.boxes("#next-try") == place
        assert "?addrs=" in tab.text("#attempt .sequence")
        assert "\N{HORIZONTAL ELLIPSIS}" not in tab.text("#attempt .sequence")


def test_next_try_stays_when_the_story_gets_shorter(show: Show, recorded: Recorded) -> None:
    busy = recorded("busy")
    tries = busy.pool.attempts(busy.pool.jobs["ap1.example.org", "1.0"].attempt_ids)
    refused = next(one for one, following in pairwise(tries) if one.is_failure and following.is_rejection)
    tab = show(busy, f"#attempt-{refused.id}")
    place = tab.boxes("#next-try")
    tab.click("#next-try")
    assert tab.boxes("#next-try") == place


def test_job_field_and_clear_filters(show: Show, recorded: Recorded) -> None:
    tab = show(recorded("busy"))
    tab.type("#job", "abc")
    assert tab.text("#advice").startswith('"abc" is not a job ID')
    tab.type("#job", "1.999")
    assert "usual for an idle job" in tab.text("#advice")
    tab.click("#clear")
    assert (shown(tab)[0], tab.focused) == (912, "clear")
    assert {"+", "-", "0"} <= set(tab.texts("#timeline kbd"))


def test_no_failure_is_said_only_where_none_is_drawn(show: Show, recorded: Recorded) -> None:
    assert show(recorded("busy"), "#failures?cause=ok").text("#failure-chart") == "No failure is in view."
    assert "No failure" not in show(recorded("busy"), "#failures?cause=no_match").text("#failure-chart")
    before_the_eviction = show(crowd(), "#failures?since=10:01:05&until=10:01:20").text("#failure-chart")
    assert before_the_eviction == "1 attempt in the timeline's view failed before or after this time."


def test_empty_sections_are_left_out(show: Show) -> None:
    tab = show(shared_port_dead())
    assert tab.boxes("#timeline")
    assert tab.boxes("#failures, #cycles, #attempts") == []
    assert all(tab.each("nav a:not([hidden])", "document.querySelector(it.hash) !== null"))
