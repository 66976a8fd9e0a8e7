"""Finds a nameless log's host: the one for which other logs record the same jobs and claims."""

from collections import defaultdict
from collections.abc import Hashable

import numpy as np

from condorlog.align.comparison import Comparison, period_of
from condorlog.align.names import Names
from condorlog.align.observations import KINDS, RUN, LogObservations, ObservationKind, Observations, labeller
from condorlog.align.places import ROLES, place_of
from condorlog.basics.numbering import Numbering
from condorlog.events import Log

_MOST_CANDIDATES = 20


class HostFinder:
    """Indexes what each log says about other hosts."""

    def __init__(self, logs: list[Log], names: Names) -> None:
        self._numbers = Numbering[Hashable]()
        labels_of = labeller(names)
        self._observations = {log: LogObservations(log, labels_of) for log in logs if log.daemon in KINDS}
        # Each observer is compared by itself, since their clocks are not yet aligned.
        parts: defaultdict[str, defaultdict[Hashable, list[Observations]]] = defaultdict(lambda: defaultdict(list))
        for log, observations in self._observations.items():
            observer = log.host or (place_of(log.path), ROLES[log.daemon])
            for subject, seen in observations.by_subject(self._number):
                if subject:
                    parts[subject][observer].append(seen)
        self._hosts = sorted(parts)
        together = Observations.together
        self._by_observer = {host: [together(told).by_key() for told in parts[host].values()] for host in parts}
        keys = [np.unique(together(self._by_observer[host]).keys) for host in self._hosts]
        self._about = together(Observations(own, np.full(len(own), at)) for at, own in enumerate(keys)).by_key()
        """An index from key to host: here `times` holds positions in `_hosts`."""

    def _number(self, _: str | None, what: ObservationKind) -> int:
        return self._numbers[what]

    def host_of(self, log: Log) -> str | None:
        if log not in self._observations:
            return None
        observations, period = self._observations[log], period_of([log])
        seen = observations.seen(self._number)
        own = seen.select(observations.where(lambda subject, _: subject is None))
        candidates, n_shared = np.unique(self._about.with_keys(np.unique(own.keys)).times, return_counts=True)
        scores = []
        for candidate in candidates[np.argsort(-n_shared, kind="stable")][:_MOST_CANDIDATES].tolist():
            host = self._hosts[candidate]
            if found := list(filter(None, (Comparison(own, [told]).best(period) for told in self._by_observer[host]))):
                scores.append(((sum(one.n_jobs for one in found), sum(one.n_agreeing for one in found)), host))
        scores.sort(reverse=True)
        if not scores or (len(scores) > 1 and scores[0][0] == scores[1][0]):
            return None
        # Reject a match on claims and cycles alone, if this log's jobs are known to have run on another host.
        runs = seen.select(observations.where(lambda *label: label == (None, RUN)) & (seen.jobs != 0))
        its_jobs_are_known = np.less(*self._about.ranges(runs.keys)).any()
        return scores[0][1] if scores[0][0][0] or not its_jobs_are_known else None
