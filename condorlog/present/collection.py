"""Tells of a bundle's manifest: what was collected, what was not, and who can get the rest."""

from collections import defaultdict
from collections.abc import Iterator

from condorlog.basics.words import counted, listed
from condorlog.model.identifiers import short_host, short_names
from condorlog.model.manifest import Item, Manifest, Outcome
from condorlog.present.page import Page, Span

_MOST_GAPS = 8


def _gaps(manifest: Manifest) -> Iterator[tuple[Outcome, str]]:
    """One phrase for each reason, the gravest first."""
    alike: defaultdict[tuple[Outcome, str, bool], list[Item]] = defaultdict(list)
    for item in sorted(manifest.gaps, key=lambda item: list(Outcome).index(item.outcome)):
        alike[item.outcome, item.detail, item.daemon is None].append(item)
    for (outcome, detail, are_no_logs), items in alike.items():
        names, hosts = dict.fromkeys(item.name for item in items), {item.host for item in items}
        what = listed(names) if are_no_logs or 1 in (len(names), len(hosts)) else counted(len(items), "log")
        yield outcome, f"{what} {'from' if are_no_logs else 'of'} {_hosts(items)}: {detail}"


def gap_warnings(manifest: Manifest) -> Iterator[str]:
    return (f"not collected ({outcome}): {phrase}." for outcome, phrase in _gaps(manifest))


def origin(manifest: Manifest) -> str:
    when = manifest.collected_at.replace("T", " ").replace("Z", " UTC")
    job = f", for job {manifest.job}" if manifest.job else ""
    return f"Collected on {short_host(manifest.collected_on)} at {when}{job}."


def contents(manifest: Manifest) -> str:
    """Such as `the job's ad, 9 slots' ads, and 7 logs from ap1, cm and ep3`."""
    logs = [item for item in manifest.fetched if item.daemon]
    parts = [_with_count(item) for item in manifest.fetched if not item.daemon]
    parts += [f"{counted(len(logs), 'log')} from {_hosts(logs, 6)}"] * bool(logs)
    return listed(parts, 8) or "nothing"


def _with_count(item: Item) -> str:
    return f"{item.name} ({item.n_ads:,})" if (item.n_ads or 0) > 1 else item.name


def _hosts(items: list[Item], most: int = 4) -> str:
    shown = short_names(item.host for item in items)
    return listed(dict.fromkeys(shown[item.host] for item in items), most)


def add_gaps(page: Page, manifest: Manifest, command: list[str], used_ssh: bool) -> None:
    """`command` is the one that was run, without the options that say where."""
    found = list(_gaps(manifest))
    if found:
        page.heading("Not collected")
    width = max((len(outcome) for outcome, _ in found), default=0) + 2
    for outcome, phrase in found[:_MOST_GAPS]:
        page.add(f"{phrase}.", lead=["  ", Span(outcome.ljust(width), "yellow")])
    if len(found) > _MOST_GAPS:
        page.add(f"... and {counted(len(found) - _MOST_GAPS, 'more gap')}, which the manifest lists.", lead=["  "])
    if any(outcome is Outcome.DENIED for outcome, _ in found):
        page.gap()
        page.add("If you need to know more, send an administrator this command:", "bold")
        page.add(manifest.command(*command), "cyan", lead=["  "], most_lines=None)
        if not used_ssh:
            page.add("If you can log in to those hosts yourself, add --ssh.")
