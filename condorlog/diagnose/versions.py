"""Which version of HTCondor a machine ran at some moment."""

from bisect import bisect_right
from collections import defaultdict

from condorlog.diagnose.jobs.slot_ads import slot_ads
from condorlog.diagnose.pool import Coverage
from condorlog_parsers.ads.ad import text_of


class Versions:
    """From the banners in a machine's own logs, or else from its slots' ads. The submit side logs none."""

    def __init__(self, coverage: Coverage) -> None:
        self._starts: defaultdict[str | None, list[tuple[int, str]]] = defaultdict(list)
        for stream in [*coverage.all_streams("startd"), *coverage.all_streams("starter")]:
            if stream.name and (stream.daemon == "startd" or stream.name not in self._starts):
                for banner in stream.events({"version"}):
                    self._starts[stream.name].append((banner.time, banner.get("version") or ""))
        for ad in slot_ads(coverage.aligned):
            for version in (text_of(ad, "CondorVersion") or "").split()[1:2]:
                self._starts.setdefault(text_of(ad, "Machine"), [(0, version)])
        for starts in self._starts.values():
            starts.sort()

    def at(self, machine: str | None, time: int) -> str | None:
        """None before the first banner, since that start may have been an upgrade."""
        starts = self._starts.get(machine)
        n_before = bisect_right(starts, time, key=lambda start: start[0]) if starts else 0
        return starts[n_before - 1][1] if starts and n_before else None
