"""Finds which host wrote each log. The start-up banner has often been rotated away, so other clues are used too."""

from collections import Counter, defaultdict
from collections.abc import Callable
from operator import eq

from condorlog.align.nameless import HostFinder
from condorlog.align.names import Names
from condorlog.align.places import ROLES, Place, place_of
from condorlog.events import Log
from condorlog.events.labels import LOG_NAME, host_in
from condorlog.model.identifiers import short_host, sole

_WITH_OWN_CLAIM_IDS = {"match_notice", "claim_offered", "claim_not_found", "claim_already_gone", "starter_not_located"}


def name_hosts(logs: list[Log], names: Names, collected_from: set[str]) -> None:
    """Sets `host` where it can be told, the surest evidence first. A bundle's manifest gives `collected_from`."""
    place = {log: place_of(log.path) for log in logs}
    places: defaultdict[Place, list[Log]] = defaultdict(list)
    for log in logs:
        places[place[log]].append(log)
        log.host = log.host and names.full(log.host)  # syslog gives a short name

    def settle(evidence: Callable[[Log], str | None]) -> None:
        for log, host in [(log, evidence(log)) for log in logs if log.host is None]:
            log.host = host

    def from_neighbours(fits: Callable[[str | None, str | None], bool]) -> None:
        named = {at: {(ROLES.get(log.daemon), log.host) for log in group if log.host} for at, group in places.items()}
        settle(lambda log: sole({host for role, host in named[place[log]] if fits(ROLES.get(log.daemon), role)}))

    settle(lambda log: _own_name(log, names))
    known = _spellings(names.machines | names.schedds | collected_from | {log.host for log in logs if log.host})
    from_neighbours(eq)
    settle(lambda log: next((known[word] for word in _words_for(log) if word in known), None))
    if any(log.host is None and log.daemon in ROLES for log in logs):
        settle(HostFinder(logs, names).host_of)
        from_neighbours(eq)
    settle(lambda log: (host := host_in(log.source)) and names.host(host))
    # People gather the main logs of several hosts in one folder, but a MasterLog lies beside its own daemons' logs.
    from_neighbours(lambda ours, theirs: ours is None or theirs is None)
    for role, named_elsewhere in (("schedd", names.schedds), ("startd", names.machines)):
        _name_the_only_one([log for log in logs if ROLES.get(log.daemon) == role], named_elsewhere)
    settle(lambda log: place[log].host_folder())
    _keep_apart([log for log in logs if log.source and log.host is None and log.daemon in ("schedd", "startd")])
    from_neighbours(eq)
    submit_hosts = {log.host for log in logs if ROLES.get(log.daemon) == "schedd"}
    names.schedds.update(filter(None, submit_hosts))
    settle(lambda log: sole({*submit_hosts, *names.schedds}) if log.daemon == "dagman" else None)
    names.has_nameless_schedd = None in submit_hosts


def _own_name(log: Log, names: Names) -> str | None:
    if len(banners := log.rows({"own_address"})):
        name = names.host(log.event(banners[-1]).get("own_addr"))
    else:
        claim_ids = log.distinct(_WITH_OWN_CLAIM_IDS, "claim_id") if log.daemon == "startd" else []
        name = names.host(claim_ids[-1][0]) if claim_ids else None
    return None if name == "0.0.0.0" else name


def _words_for(log: Log) -> list[str]:
    """A label that names a host outranks the name of the file that holds it."""
    return place_of(log.path.removeprefix(log.file) if host_in(log.source) else log.path).words()


def _keep_apart(nameless: list[Log]) -> None:
    """Job IDs repeat between schedds, and slots between machines. So where there are two, labels stand in for names."""
    n_labels = Counter(daemon for daemon, _ in {(log.daemon, place_of(log.path)) for log in nameless})
    for log in nameless:
        if n_labels[log.daemon] > 1:
            log.host = "/".join(LOG_NAME.sub("", log.source).replace("/", " ").split()).strip("-_./") or None


def _spellings(hosts: set[str]) -> dict[str, str]:
    short = Counter(short_host(host).lower() for host in hosts)
    unique = {short_host(host).lower(): host for host in hosts if short[short_host(host).lower()] == 1}
    return unique | {host.lower(): host for host in hosts}


def _name_the_only_one(logs: list[Log], named_elsewhere: set[str]) -> None:
    """If other logs name only one schedd (or machine), the nameless logs of that kind in one place are its."""
    in_one_place = len({place_of(log.path) for log in logs}) == 1
    if len(named_elsewhere) == 1 and in_one_place and not any(log.host for log in logs):
        for log in logs:
            log.host = next(iter(named_elsewhere))
