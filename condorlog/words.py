"""Numbers, lists and spans of time as a person would write them."""

from collections.abc import Iterable

from condorlog.times import DAY, HOUR, MINUTE, SECOND


def counted(n: int, noun: str, plural: str | None = None) -> str:
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def agreeing(n: int, one: str, many: str) -> str:
    return one if n == 1 else many


def listed(items: Iterable[str], most: int = 4) -> str:
    names = list(items)
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def duration(span: int) -> str:
    for unit, name, least in ((DAY, "days", 2), (HOUR, "h", 2), (MINUTE, "min", 2)):
        if span >= least * unit:
            return f"{span / unit:,.0f} {name}"
    return f"{span / SECOND:.0f} s"


def signed(offset: int) -> str:
    """`+09:00`, with seconds only if there are any."""
    minutes, seconds = divmod(abs(round(offset / SECOND)), 60)
    return f"{'-' if offset < 0 else '+'}{minutes // 60:02}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")


def sentence(text: str) -> str:
    """Ends it with a full stop. Only a plain first word is capitalised: a host's name stays as it is."""
    first = text.partition(" ")[0].rstrip(",:;")
    text = text[:1].upper() + text[1:] if first.replace("'", "").isalpha() else text
    return text if text.endswith((".", "!", "?")) else f"{text}."
