"""Private text is planted wherever a rule has room for it, and none may reach the bundle."""

import random
import re
import string

import pytest

from condorlog.reasons import REASONS
from condorlog.redact.lines import LineMarker
from condorlog.redact.shapes import as_ascii, coarse, without_escapes
from condorlog_parsers.catalog import RULES
from condorlog_parsers.derived import derive
from condorlog_parsers.lines import parse_line
from pools import files_of

STAMP = "03/07/26 10:00:00 "
FORMS = [
    *("{}", "{} {}", "{}_4471", "{}-{}", "{}.{}", "{}.{}.org", "{}@{}", "slot1@{}@{}.edu", "{}1_2", "({})", "'{}'", "é{}"),
    *("/{}/{} {}.txt", "{}/{}", "../{}", "C:\\{}\\{}", "{}\\{}", "/usr/lib/{}", "/var/log/condor/{}", "/home/{}/{}"),
    *("{}://{}:{}@{}/{}?{}={}#{}", "https://{}.org/,{}", "{}={}", "-{} {}", '{} = "{}"', "Request{}", "%2F{}%40{}"),
    *("<{}:9618?alias={}&sock={}&{}>", "<10.0.0.1:9618>#{}#{}#{}", "/DC={}/CN={} {}", "{}:{}", "{}#1.0#{}", "{},{}"),
    *("condor_{}", "{}Log", "dir_{}", "{}_12_ab12", "Job {} failed", "{}+0x1f", "[{}]", "{}(by user {})"),
]  # fmt: skip


class Planter:
    def __init__(self, seed):
        self.dice, self.markers = random.Random(seed), set()

    def marker(self):
        word = "".join(self.dice.choices(string.ascii_lowercase, k=9))
        self.markers.add(word)
        return self.dice.choice([word, word, word.upper(), word.title()])

    def text(self):
        return re.sub("{}", lambda _: self.marker(), self.dice.choice(FORMS))

    def lines(self, rule):
        """For each piece that is no number or fixed word: one line with private text in its place, and one beside it."""
        pattern, _ = derive(rule.parts, lambda piece: not piece.is_fixed or piece.resultsName in ("claim_id", "peer"))
        for start, end in pattern.match(rule.example).regs[1:]:
            if start >= 0:
                yield rule.example[:start] + self.text() + rule.example[end:]
                at = self.dice.randint(start, end)
                yield f"{rule.example[:at]}{self.dice.choice(['', ' '])}{self.text()}{rule.example[at:]}"

    def found_in(self, text):
        words = re.findall("[a-z]{9,}", text.lower())
        return {word[at : at + 9] for word in words for at in range(len(word) - 8)} & self.markers


@pytest.mark.parametrize("seed", [1, 2])
def test_no_field_of_any_rule_lets_a_marker_through(share, seed):
    planter = Planter(seed)
    lines = [f"{STAMP}{line}\n" for rule in RULES for line in planter.lines(rule)]
    lines += [f"{STAMP}Never seen {planter.text()}\n\t{planter.text()}\n" for _ in FORMS * 3]
    shared = share({"SchedLog": "".join(lines)})
    assert shared.text.count(STAMP) == len(lines) > 2 * sum(not rule.is_fixed for rule in RULES)
    assert not planter.found_in(shared.text)


def test_no_other_input_lets_a_marker_through(share):
    planter, files = Planter(3), {}
    for job in range(1, 60):
        reason, owner, name = (planter.text().replace('"', "").replace("\\", "/") for _ in range(3))
        ad = f'ClusterId = {job}\nProcId = 0\nJobStatus = 5\nHoldReason = "{reason}"\nOwner = "{owner}"\n'
        ad += f'JobBatchName = "{name}"\n{planter.marker()} = 1\nRequirements = {planter.marker()} == "{name}"\n'
        events = f"000 ({job:03}.001.000) 2026-03-07 10:00:00 Job submitted from host: <10.0.0.1:9618?alias={owner}>\n"
        events += f"    DAG Node: {name}\n    {planter.text()}\n...\n"
        events += f"012 ({job:03}.001.000) 2026-03-07 10:00:09 Job was held.\n\t{reason}\n\tCode 1 Subcode 0\n...\n"
        as_json = f'{{"MyType": "JobHeldEvent", "EventTypeNumber": 12, "Cluster": {job}, "Proc": 2, "Subproc": 0,\n'
        as_json += f'"EventTime": "2026-03-07T10:00:09", "HoldReason": "{reason}", "HoldReasonCode": 1}}\n'
        table = (
            f" ID      OWNER          HELD_SINCE  HOLD_REASON\n{job:4}.3   {planter.marker()}   3/7  10:00 {reason}\n"
        )
        analysis = f"{job}.004:  Job is held.\n\nHold reason: {reason}\n"
        dag = f"{STAMP}Submitting HTCondor Node {planter.marker()} job(s)...\n"
        for text, ending in ((ad, ""), (events, ".log"), (as_json, ".json"), (table, ".txt"), (analysis, "")):
            files[f"{planter.marker()}/{planter.marker()}{ending}"] = text
        files[f"{planter.marker()}/var/log/condor/{planter.marker()}.dag.dagman.out"] = dag
        files[f"StarterLog.{planter.marker()}slot1"] = f"{STAMP}Job {job}.0 set to execute immediately\n"
    shared = share(files)
    assert len(shared.files) == len(files)
    assert not planter.found_in(shared.text)


def test_each_rules_sample_keeps_its_kind(share):
    lines = [f"{STAMP}{rule.example}" for rule in RULES]
    after = share({"SchedLog": "\n".join(lines) + "\n"}).files["SchedLog"].splitlines()

    def kind(line):
        return (rule := parse_line(line).rule) and rule.kind

    assert [(old, new) for old, new in zip(lines, after, strict=True) if kind(old) != kind(new)] == []


@pytest.mark.parametrize("reason", REASONS.values(), ids=REASONS)
def test_each_reasons_sample_keeps_its_reason(share, reason):
    shared = share(reason.sample)
    assert not shared.redaction.differences, shared.text
    assert reason.name in [finding.reason for finding in shared.redaction.after.findings]


def test_coarse_shapes_get_the_marks_of_the_lines_themselves():
    planter, marker = Planter(4), LineMarker(keep_paths=False, reasons=set())
    text = "".join(f"{STAMP}{rule.example} {planter.text()}\n" for rule in RULES).encode()
    shapes = set(as_ascii(without_escapes(text + b"".join(files_of("job_held").values()))).split("\n"))
    assert [one for one in shapes if marker.marks(one)[0] != marker.marks(coarse(one))[0]] == []
