"""Numbers, lists and spans of time as a person would write them."""

from collections.abc import Iterable

from condorlog.basics.times import DAY, HOUR, MINUTE, SECOND


def counted(n: int, noun: str, plural: str | None = None) -> str:
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def times(n: int) -> str:
    return {1: "once", 2: "twice"}.get(n, f"{n:,} times")


def agreeing(n: int, one: str, many: str) -> str:
    return one if n == 1 else many


def listed(items: Iterable[str], most: int = 4, last: str = "and") -> str:
    names = list(items)
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return f" {last} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def duration(span: int) -> str:
    for unit, name, least in ((DAY, "days", 2), (HOUR, "h", 2), (MINUTE, "min", 2)):
        if span >= least * unit:
            return f"{span / unit:,.0f} {name}"
    return f"{span / SECOND:.0f} s"


def signed(offset: int) -> str:
    """`+09:00`, with seconds only if there are any."""
    minutes, seconds = divmod(abs(round(offset / SECOND)), 60)
    return f"{'-' if offset < 0 else '+'}{minutes // 60:02}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")


def capitalised(text: str) -> str:
    """Only a plain first word is changed: a host's name stays as it is."""
    first = text.partition(" ")[0].rstrip(",:;")
    return text[:1].upper() + text[1:] if first.replace("'", "").isalpha() else text


def sentence(text: str) -> str:
    text = capitalised(text)
    return text if text.endswith((".", "!", "?")) else f"{text}."


def abridged(text: str, room: int = 200) -> str:
    """An error's cause stands at its end, so it is the middle that goes."""
    if len(text) <= room:
        return text
    head, tail = text[: room // 3], text[-room // 2 :]
    return f"{head.rpartition(' ')[0] or head} ... {tail.partition(' ')[2] or tail}"
