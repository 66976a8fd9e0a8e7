"""A nameless log belongs to the host whose story it tells, as the other logs have it."""

from collections import defaultdict
from collections.abc import Hashable

import numpy as np

from condorlog.align.comparison import Comparison, span_of
from condorlog.align.names import Names
from condorlog.align.places import place_of
from condorlog.align.sightings import KINDS, RUN, Seen, Sightings, Topic
from condorlog.basics.numbering import Numbering
from condorlog.events import Log

ROLES = {"schedd": "schedd", "shadow": "schedd", "startd": "startd", "starter": "startd", "negotiator": "negotiator"}
_MOST_SUSPECTS = 20


class Witnesses:
    """What all logs say about other hosts."""

    def __init__(self, logs: list[Log], names: Names) -> None:
        self._numbers = Numbering[Hashable]()
        self._sightings = {log: Sightings(log, names) for log in logs if log.daemon in KINDS}
        # Each witness is compared by itself, since their clocks are not yet aligned.
        parts: defaultdict[str, defaultdict[Hashable, list[Seen]]] = defaultdict(lambda: defaultdict(list))
        for log, sightings in self._sightings.items():
            witness = log.host or (place_of(log.path), ROLES[log.daemon or ""])
            for subject, seen in sightings.by_subject(self._number):
                if subject:
                    parts[subject][witness].append(seen)
        self._hosts = sorted(parts)
        self._told = {host: [Seen.together(told).by_key() for told in parts[host].values()] for host in parts}
        keys = [np.unique(Seen.together(self._told[host]).keys) for host in self._hosts]
        self._about = Seen.together(Seen(own, np.full(len(own), at)) for at, own in enumerate(keys)).by_key()
        """For each key, the hosts that it was seen of, in the place of times."""

    def _number(self, _: str | None, topic: Topic) -> int:
        return self._numbers[topic]

    def recognise(self, log: Log) -> str | None:
        if log not in self._sightings:
            return None
        sightings, span = self._sightings[log], span_of([log])
        seen = sightings.seen(self._number)
        own = seen.select(sightings.where(lambda subject, _: subject is None))
        suspects, n_topics = np.unique(self._about.with_keys(np.unique(own.keys)).times, return_counts=True)
        scores = []
        for suspect in suspects[np.argsort(-n_topics, kind="stable")][:_MOST_SUSPECTS].tolist():
            host = self._hosts[suspect]
            if found := list(filter(None, (Comparison(own, [told]).best(span) for told in self._told[host]))):
                scores.append(((sum(one.n_jobs for one in found), sum(one.n_agreeing for one in found)), host))
        scores.sort(reverse=True)
        if not scores or (len(scores) > 1 and scores[0][0] == scores[1][0]):
            return None
        # Claims and cycles alone could be any host's, if this log's jobs are known to have run on another.
        runs = seen.select(sightings.where(lambda *label: label == (None, RUN)) & (seen.jobs != 0))
        its_jobs_are_known = np.less(*self._about.ranges(runs.keys)).any()
        return scores[0][1] if scores[0][0][0] or not its_jobs_are_known else None
