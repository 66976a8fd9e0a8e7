"""Tells which host wrote each log. A long-lived daemon's log has no banner, so it takes several kinds of evidence."""

from collections import Counter, defaultdict
from collections.abc import Callable

from condorlog.align.names import Names
from condorlog.align.places import Place, place_of
from condorlog.align.sightings import Comparison, Key, Topic, sightings_in, span_of
from condorlog.events import Log
from condorlog.identifiers import short_host, sole

ROLES = {"schedd": "schedd", "shadow": "schedd", "startd": "startd", "starter": "startd", "negotiator": "negotiator"}
_WITH_OWN_CLAIM_IDS = {"match_notice", "claim_offered", "claim_not_found", "claim_already_gone", "starter_not_located"}


def name_hosts(logs: list[Log], names: Names) -> None:
    """Sets `host` where it can be told, the surest evidence first."""
    places: defaultdict[Place, list[Log]] = defaultdict(list)
    for log in logs:
        places[place_of(log.path)].append(log)
        log.host = log.host and names.full(log.host)  # syslog gives a short name

    def settle(evidence: Callable[[Log], str | None]) -> None:
        for log, host in [(log, evidence(log)) for log in logs if log.host is None]:
            log.host = host

    def from_neighbours(related: Callable[[str | None, str | None], bool]) -> None:
        named = {
            place: {(ROLES.get(log.daemon or ""), log.host) for log in group if log.host}
            for place, group in places.items()
        }
        settle(
            lambda log: sole(
                {host for role, host in named[place_of(log.path)] if related(ROLES.get(log.daemon or ""), role)}
            )
        )

    def same_role(ours: str | None, theirs: str | None) -> bool:
        return ours == theirs

    settle(lambda log: _own_name(log, names))
    known = _spellings(names.machines | names.schedds | {log.host for log in logs if log.host})
    from_neighbours(same_role)
    settle(lambda log: next((known[word] for word in place_of(log.path).words() if word in known), None))
    if any(log.host is None and log.daemon in ROLES for log in logs):
        settle(_Witnesses(logs, names).recognise)
        from_neighbours(same_role)
    # People gather the main logs of several hosts in one folder, but a MasterLog lies beside its own daemons' logs.
    from_neighbours(lambda ours, theirs: ours is None or theirs is None)
    for role, named_elsewhere in (("schedd", names.schedds), ("startd", names.machines)):
        _name_the_only_one([log for log in logs if ROLES.get(log.daemon or "") == role], named_elsewhere)
    settle(lambda log: place_of(log.path).host_folder())
    submit_hosts = {log.host for log in logs if ROLES.get(log.daemon or "") == "schedd"}
    names.schedds.update(filter(None, submit_hosts))
    names.has_nameless_schedd = None in submit_hosts


def _own_name(log: Log, names: Names) -> str | None:
    addresses = log.distinct({"own_address"}, "own_addr")
    if not addresses and log.daemon == "startd":
        addresses = log.distinct(_WITH_OWN_CLAIM_IDS, "claim_id")
    name = names.host(addresses[-1][0]) if addresses else None
    return None if name == "0.0.0.0" else name


def _spellings(hosts: set[str]) -> dict[str, str]:
    short = Counter(short_host(host).lower() for host in hosts)
    unique = {short_host(host).lower(): host for host in hosts if short[short_host(host).lower()] == 1}
    return unique | {host.lower(): host for host in hosts}


def _name_the_only_one(logs: list[Log], named_elsewhere: set[str]) -> None:
    """If other logs know just one schedd or machine, and one nameless log is of that kind, it is that one's."""
    if (
        len(named_elsewhere) == 1
        and not any(log.host for log in logs)
        and len({place_of(log.path) for log in logs}) == 1
    ):
        for log in logs:
            log.host = next(iter(named_elsewhere))


class _Witnesses:
    """What all logs say about other hosts. A nameless log belongs to the host whose story it tells."""

    def __init__(self, logs: list[Log], names: Names) -> None:
        self._names = names
        # Each witness is compared by itself, since their clocks are not yet aligned.
        self._times: defaultdict[str, defaultdict[object, defaultdict[Key, list[int]]]] = defaultdict(
            lambda: defaultdict(lambda: defaultdict(list))
        )
        self._subjects: defaultdict[Topic, set[str]] = defaultdict(set)
        for log in logs:
            witness = log.host or (place_of(log.path), ROLES.get(log.daemon or ""))
            for subject, topic, time in sightings_in(log, names):
                if subject:
                    self._times[subject][witness][None, topic].append(time)
                    self._subjects[topic].add(subject)

    def recognise(self, log: Log) -> str | None:
        own = [((None, topic), time) for subject, topic, time in sightings_in(log, self._names) if subject is None]
        topics = {topic for (_, topic), _ in own}
        suspects = Counter(host for topic in topics for host in self._subjects.get(topic, ()))
        scores, span = [], span_of([log])
        for host in sorted(suspects, key=lambda host: (-suspects[host], host))[:20]:
            found = list(filter(None, (Comparison(own, times).best(span) for times in self._times[host].values())))
            if found:
                scores.append(((sum(one.n_jobs for one in found), sum(one.n_agreeing for one in found)), host))
        scores.sort(reverse=True)
        if not scores or (len(scores) > 1 and scores[0][0] == scores[1][0]):
            return None
        # Claims and cycles alone could be any host's, if this log's jobs are known to have run on another.
        its_jobs_are_known = any(topic.job and topic.what == "run" and topic in self._subjects for topic in topics)
        return scores[0][1] if scores[0][0][0] or not its_jobs_are_known else None
