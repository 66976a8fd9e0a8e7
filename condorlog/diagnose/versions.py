"""Which version of HTCondor a machine ran at some moment."""

from collections import defaultdict

import numpy as np

from condorlog.basics.columns import Coded, Integers
from condorlog.basics.numbering import Numbering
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

    def at(self, machines: Coded, times: Integers) -> Coded:
        """None before a machine's first banner, since that start may have been an upgrade."""
        numbers, codes = Numbering[str | None]({None: 0}), np.zeros(len(times), np.int32)
        for machine, rows in machines.groups().items() if self._starts else ():
            if starts := self._starts.get(machine):
                own = np.array([0, *(numbers[version] for _, version in starts)])
                codes[rows] = own[np.searchsorted([time for time, _ in starts], times[rows], "right")]
        return Coded(codes, list(numbers))
