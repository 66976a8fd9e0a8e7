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


def add_variety(folder: Path) -> None:
    random = Random(0)
    for path in sorted(folder.rglob("*Log*")):
        if path.stem in CHATTER:
            lines = path.read_text(encoding="utf-8").splitlines(keepends=True)
            path.write_text("".join(_with_chatter(lines, CHATTER[path.stem], random)), encoding="utf-8")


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
            for message in chatter:
                word = random.randbytes(24).translate(LETTERS).decode()
                name, path = word[:8], f"/data/{word[:8]}/{word[8:14]}/{word[14:]}"
                yield header[0] + message.format(name=name, path=path, hex=random.randbytes(16).hex()) + "\n"
        yield line
