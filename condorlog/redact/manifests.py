"""The manifest of `collect` under new names. It keeps the clocks and the gaps, and loses the commands that were run."""

from msgspec.structs import replace

from condorlog.model.manifest import Item, Manifest
from condorlog.redact.renaming import Renamer
from condorlog_parsers.holdings import Holding


def renamed_manifest(manifest: Manifest, renamer: Renamer) -> Manifest:
    def text(old: str) -> str:
        return renamer.text(old, Holding.TEXT)

    def item(old: Item) -> Item:
        words = {"name": text(old.name), "time": text(old.time), "detail": text(old.detail)}
        return replace(
            old, host=renamer.text(old.host), daemon=old.daemon and text(old.daemon), via="", file=None, **words
        )

    return Manifest(
        version=manifest.version,
        collected_at=text(manifest.collected_at),
        collected_on=renamer.text(manifest.collected_on),
        job=manifest.job and text(manifest.job),
        schedd=manifest.schedd and renamer.text(manifest.schedd),
        pool=manifest.pool and renamer.text(manifest.pool),
        clocks={renamer.text(host): clock for host, clock in manifest.clocks.items()},
        items=list(map(item, manifest.items)),
    )
