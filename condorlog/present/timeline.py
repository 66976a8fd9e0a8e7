"""The merged messages, whole, in corrected time order."""

from collections.abc import Iterator

import pandas as pd

from condorlog.model.identifiers import short_names
from condorlog.present.page import printable

_BATCH = 20_000


def timeline_text(events: pd.DataFrame) -> Iterator[str]:
    """Pieces of many lines each. Continuation lines are indented, so that none can pose as a message."""
    pairs = events[["host", "file"]].drop_duplicates().fillna("")
    shown = short_names(pairs["host"])
    sources = {
        (host, file): f"{shown[host] + ' ' if host else ''}{file.rpartition('/')[2]}"
        for host, file in pairs.itertuples(index=False)
    }
    width = min(max(map(len, sources.values()), default=0) + len(str(events["line"].max())) + 1, 40)
    fractions = bool((events["time"].dt.microsecond > 0).any())
    for at in range(0, len(events), _BATCH):
        batch = events.iloc[at : at + _BATCH]
        stamps = batch["time"].dt.strftime("%Y-%m-%d %H:%M:%S.%f").fillna("no stamp").str[: 23 if fractions else 19]
        rows = zip(stamps, batch["host"].fillna(""), batch["file"], batch["line"], batch["message"], strict=True)
        lines = (
            f"{stamp}  {f'{sources[host, file]}:{line}':<{width}}  {message}".replace("\n", "\n    ")
            for stamp, host, file, line, message in rows
        )
        yield printable("\n".join(lines)) + "\n"
