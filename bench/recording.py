"""The busy sample pool, cut into templates from which copies can be written."""

import re
import tarfile
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from itertools import groupby
from pathlib import Path, PurePosixPath

SAMPLES = Path(__file__).parent.parent / "sample_logs"
BUSY = SAMPLES / "busy.tar.xz"
STAMP_FORMAT = "%m/%d/%y %H:%M:%S"
STAMP = r"\d\d/\d\d/\d\d \d\d:\d\d:\d\d"
KEPT_LOGS = {"MasterLog", "MatchLog", "NegotiatorLog", "SchedLog", "ShadowLog", "StartLog", "StarterLog"}

# What tells one copy from another: the kind of fact, the text that leads up to it, and the fact itself.
FACTS = [
    ("stamp", "^", STAMP),
    ("touched", "last touched ", r"\d\d/\d\d [\d:]{8}"),
    ("renewal", "LeaseRenewal: ", r"\d+ .*"),
    ("machine", r"\bep", r"\d\b"),
    ("address", "", r"192\.0\.2\.1[3-8]\b"),
    ("claim", r"#\d{10}#", r"\d+"),
    (
        "cluster",
        r"(?:[Jj]ob|ID is|ID:|Request|Matched|Rejected|for (?:alice|bob),?) |\(|\.org#",
        r"\d+(?=\.\d+\b(?!\.\d))",
    ),
    ("serial", r"\bpid[ =]+|PID = |\) \(|/dir_|_[0-9a-f]{4}_|sandbox \(", r"\d+\b"),
]
# Each starter is a new process, whereas a schedd keeps the pid in its lines' headers.
STARTER_FACTS = [*FACTS, ("serial", r"\(pid:", r"\d+")]


@dataclass(frozen=True)
class Passage:
    """Lines that one log got within one second."""

    time: datetime
    template: str  # with `%(kind value)s` in place of each fact
    is_shared: bool  # written once, however many machines the pool has


@cache
def recording() -> dict[PurePosixPath, list[Passage]]:
    logs = {}
    with tarfile.open(BUSY) as archive:
        for member in archive:
            path = PurePosixPath(member.name)
            if path.stem in KEPT_LOGS and path.suffix != ".testing" and (file := archive.extractfile(member)):
                logs[path] = _passages(path.stem, file.read().decode())
    return logs


def busy_cycles() -> list[datetime]:
    """When each negotiation cycle that had a request began. What comes before the first is start-up."""
    passages = next(passages for path, passages in recording().items() if path.name == "NegotiatorLog")
    return sorted({passage.time for passage in passages if not passage.is_shared})


def _passages(log: str, text: str) -> list[Passage]:
    def stamp_and_sharing(message: str) -> tuple[str, bool]:
        frames_a_cycle = log == "NegotiatorLog" and not re.search("Request |[Mm]atched |Rejected ", message)
        return message[: len("01/01/26 00:00:00")], frames_a_cycle

    facts = STARTER_FACTS if log == "StarterLog" else FACTS
    passages = []
    for (stamp, is_shared), messages in groupby(re.split(f"(?m)^(?={STAMP})", text)[1:], stamp_and_sharing):
        lines = "".join(messages)
        passages.append(Passage(datetime.strptime(stamp, STAMP_FORMAT), _template(lines, facts), is_shared))
    return passages


def _template(text: str, facts: list[tuple[str, str, str]]) -> str:
    template = text.replace("%", "%%")
    for kind, lead, fact in facts:
        template = re.sub(f"(?m)({lead})({fact})", rf"\1%({kind} \2)s", template)
    return template
