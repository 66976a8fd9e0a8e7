"""Makes most of a pool's messages distinct, so that remembering the messages already seen saves little."""

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random
from string import ascii_lowercase

from bench.recording import STAMP

HEADER = re.compile(rf"{STAMP} (?:\(pid:\d+\) |\([\d?.]+\) \(\d+\): )?")
LETTERS = bytes(ord(ascii_lowercase[byte % 26]) for byte in range(256))
GROWTH = 3  # roughly how many times larger a pool becomes

# For each log, a message of the sample and one in the style of verbose logging. Neither bears on a verdict.
CHATTER = {
    "SchedLog": [
        "QmgmtPeer::setEffectiveOwner(0x{hex},1) result is user={name}@example.org owner={name}",
        "Spooling {path} for {name}",
    ],
    "ShadowLog": ["LIMIT_DIRECTORY_ACCESS = {path}", "DoUpload: sending file {path}"],
    "StartLog": ["bind slot DevIds tag=GPUs contraint=GPU-{hex}", "Removing cached image {name}@sha256:{hex}"],
    "StarterLog": [
        "Set filetransfer runtime ads to {path}/.job.ad and {path}/.machine.ad.",
        "Checksum of {path} is {hex}",
    ],
}
UNKNOWN = [
    "Spooling {path} for {name}",
    "Checksum of {path} is {hex}",
    "Adding {name} to the cache of sessions under {hex}",
    "Job attribute {name} is now {path}",
    "Failed over to the second copy of {path} ({hex})",
    "SECMAN: entry {hex} belongs to {name}@example.org",
]


def add_variety(folder: Path) -> None:
    random = Random(0)
    for path in sorted(folder.rglob("*Log*")):
        if path.stem in CHATTER:
            lines = path.read_text(encoding="utf-8").splitlines(keepends=True)
            path.write_text("".join(_with_chatter(lines, CHATTER[path.stem], random)), encoding="utf-8")


def write_unknown(folder: Path, megabytes: float) -> None:
    """A SchedLog in which all lines but the first are unknown and distinct, as with verbose logging."""
    random, lines, size = Random(0), ["03/07/26 10:00:00 (pid:14) ** condor_schedd (CONDOR_SCHEDD) STARTING UP\n"], 0
    while size < megabytes * 1e6:
        minutes, seconds = divmod(len(lines) // 200, 60)
        stamp = f"03/07/26 {10 + minutes // 60}:{minutes % 60:02}:{seconds:02} (pid:14) (D_FULLDEBUG) "
        lines.append(stamp + _filled(random.choice(UNKNOWN), random) + "\n")
        size += len(lines[-1])
    folder.mkdir(parents=True)
    (folder / "SchedLog").write_text("".join(lines), encoding="utf-8")


def _filled(message: str, random: Random) -> str:
    word = random.randbytes(24).translate(LETTERS).decode()
    name, path = word[:8], f"/data/{word[:8]}/{word[8:14]}/{word[14:]}"
    return message.format(name=name, path=path, hex=random.randbytes(16).hex())


def distinct_share(folder: Path) -> float:
    """The share of messages that are the first of their wording, with headers removed and numbers masked."""
    digits = re.compile(r"\d+")
    wordings, messages = set(), 0
    for path in folder.rglob("*Log*"):
        for line in path.read_text(encoding="utf-8").splitlines():
            if header := HEADER.match(line):
                wordings.add(digits.sub("0", line[header.end() :]))
                messages += 1
    return len(wordings) / messages


def _with_chatter(lines: list[str], chatter: list[str], random: Random) -> Iterator[str]:
    for line in lines:
        header = HEADER.match(line)
        if header and "**" not in line:  # nothing interrupts a banner
            yield from (f"{header[0]}{_filled(message, random)}\n" for message in chatter)
        yield line
