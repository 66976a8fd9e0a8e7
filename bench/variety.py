"""A log whose messages are all distinct, so that remembering the messages already seen saves nothing."""

from pathlib import Path
from random import Random
from string import ascii_lowercase

LETTERS = bytes(ord(ascii_lowercase[byte % 26]) for byte in range(256))
UNKNOWN = [
    "Spooling {path} for {name}",
    "Checksum of {path} is {hex}",
    "Adding {name} to the cache of sessions under {hex}",
    "Job attribute {name} is now {path}",
    "Failed over to the second copy of {path} ({hex})",
    "SECMAN: entry {hex} belongs to {name}@example.org",
]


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
