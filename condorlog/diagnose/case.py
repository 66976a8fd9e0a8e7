"""A case is one failure with its clues and hosts. It chooses the reason, and fills in the catalogue's words."""

import re
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product
from typing import Self

from condorlog.correlate import Attempt
from condorlog.correlate.accounts import RUN
from condorlog.diagnose.pool import Coverage
from condorlog.diagnose.results import Job, Verdict
from condorlog.events import Event
from condorlog.model.causes import CAUSES
from condorlog.model.clues import Clue, said
from condorlog.model.commands import Command
from condorlog.model.daemons import Host, daemon_of
from condorlog.model.identifiers import is_ip
from condorlog.model.steps import Audience
from condorlog.reasons import reason_for
from condorlog.reasons.reason import Reason

Values = Mapping[str, str | None]

_VALUE = re.compile(r"\{(\w+)\}")
_OPTIONAL = re.compile(r"\[([^\[\]]*\{[^\[\]]*)\]")
_IF_UNNAMED = {"machine": "the machine", "schedd": "the submit host", "submitter": "the submitter"}
_HOPELESS = said("outlook", outlook="HOPELESS")


@dataclass(frozen=True)
class Case:
    coverage: Coverage
    cause: str
    clues: tuple[Clue, ...] = ()
    schedd: str | None = None
    job_id: str | None = None
    machine: str | None = None
    attempt: Attempt | None = None
    job: Job | None = None
    daemon: str | None = None
    """For a fault in a daemon's own work: that daemon, with its host."""
    host: str | None = None

    @classmethod
    def of_attempt(cls, coverage: Coverage, cause: str, clues: Iterable[Clue], attempt: Attempt) -> Self:
        return cls(coverage, cause, tuple(clues), attempt.schedd, attempt.job_id, attempt.machine, attempt)

    @classmethod
    def of_verdict(cls, coverage: Coverage, verdict: Verdict, *more: Clue) -> Self:
        return cls.of_attempt(coverage, verdict.cause, verdict.clues + more, verdict.attempt)

    @classmethod
    def of_job(cls, coverage: Coverage, job: Job) -> Self:
        machine = next((clue.fields["host"] for clue in job.clues if clue.kind == "last_machine"), None)
        return cls(coverage, job.cause, job.clues, job.schedd, job.job_id, machine, job=job)

    @cached_property
    def reason(self) -> Reason | None:
        return reason_for(self.cause, self.clues)

    @property
    def reason_name(self) -> str | None:
        return self.reason.name if self.reason else None

    @property
    def matched(self) -> tuple[Clue, ...]:
        """The clues that the reason rests on."""
        match = self.reason and self.reason.when.match(self.clues)
        return match.clues if match else ()

    @property
    def says(self) -> str | None:
        return self.text(self.reason.says) if self.reason else None

    @property
    def more(self) -> list[str]:
        return list(filter(None, [self.text(self.reason.more)])) if self.reason else []

    @property
    def audience(self) -> Audience:
        return (self.reason or CAUSES[self.cause]).audience

    @property
    def is_glidein(self) -> bool:
        return self.host_of("startd") in self.coverage.aligned.names.glideins

    def host_of(self, daemon: str) -> str | None:
        if daemon == self.daemon or (self.daemon and daemon == "master"):
            return self.host
        host = daemon_of(daemon).host
        if self.daemon and host is daemon_of(self.daemon).host:
            return self.host
        if host is not Host.CENTRAL_MANAGER:
            return self.schedd if host is Host.SUBMIT else self.machine
        # With flocking, it is the one that the clues or the attempt name.
        named = next((clue.fields["manager"] for clue in self.clues if clue.fields.get("manager")), None)
        own = self.attempt.by("negotiator").stream.host if self.attempt else None
        return named or own or self.coverage.central_manager

    def lines(self, *events: Event) -> list[Event]:
        """Of these lines, first those that the reason rests on."""
        telling = {clue.event_id for clue in self.matched}
        return sorted(events, key=lambda event: event.id not in telling)

    @cached_property
    def values(self) -> dict[str, str | None]:
        """The names, then the fields of the clues that rules worked out, then those of the reason's own lines."""
        caller, callee = CAUSES[self.cause].between or (None, None)
        machine, schedd = self.host_of("startd"), self.host_of("schedd")
        daemons = {"caller": self.daemon or caller, "callee": callee, "daemon": self.daemon}
        values = {
            "job": self.job_id,
            "full_machine": machine,
            "machine": machine and self.coverage.short(machine),
            "schedd": schedd and self.coverage.short(schedd),
            "submitter": self.attempt.submitter if self.attempt else None,
            "its_host": self.coverage.full(self.host),
            "level": _access_level(daemons["caller"], callee),
            "wait_or": "" if _HOPELESS.match(self.clues) else "Wait, or ",
        }
        for role, daemon in daemons.items():
            host = daemon and self.host_of(daemon)
            values[role], values[role.upper()] = daemon, daemon and daemon.upper()
            values[f"{role}_host"] = self.coverage.short(host) if host else daemon_of(daemon).host.value
        for clue in (*(clue for clue in self.clues if clue.event_id is None), *reversed(self.matched)):
            values |= clue.fields
        return values

    def text(self, template: str, **more: str | None) -> str:
        if "{" not in template:
            return template
        values = self.values | more
        template = _OPTIONAL.sub(lambda part: part[1] if _is_complete(part[1], values) else "", template)
        return _VALUE.sub(lambda name: _or(values.get(name[1]), _IF_UNNAMED.get(name[1], "?")), template)

    def command(self, command: Command) -> str | None:
        """Names come from logs, so each word is quoted for the shell, and none can become an option."""
        daemon = command.daemon and self.text(command.daemon)
        host = self.host_of(daemon) if daemon else None
        if self.is_glidein and (host == self.host_of("startd") or "{full_machine}" in command.line):
            return None  # its host's name finds no daemon, or the wrong one
        is_named = is_usable(host)
        slot = self.attempt.slot if self.attempt and self.attempt.phase is not RUN else None  # a dynamic one is gone
        given: dict[str, list[str | None]] = {
            "{name}": ["-name", host] * is_named,
            "{host}": [host] * is_named,
            "{on_slot}": ["-machine", slot] * (is_usable(slot) and "@" in (slot or "")),
            "{jobs}": [self.job_id or "-allusers"],
        }
        words: list[str | None] = []
        for word in command.line.split():
            filled = given[word] if word in given else self._filled(word)
            if not filled and word not in given and not word.startswith("["):
                return None
            words += filled
        line = shlex.join(filter(None, words))
        # Without a name, a tool asks the daemon of the host that it runs on.
        return f"{line}  # on {daemon_of(daemon).host.value}" if "{name}" in command.line and not is_named else line

    def _filled(self, word: str) -> list[str | None]:
        bare = word.strip("[]")
        if not _is_complete(bare, self.values) or (
            word == "{full_machine}" and not is_usable(self.values["full_machine"])
        ):
            return []
        pieces = [self.values[piece] or "" if at % 2 else piece for at, piece in enumerate(_VALUE.split(bare))]
        choices = (piece.split(",") if word != bare else [piece] for piece in pieces)
        filled = ("".join(map(str.strip, chosen)) for chosen in islice(product(*choices), 10))
        return [one for one in filled if word.startswith("-") or not one.startswith("-")]


def is_usable(host: str | None) -> bool:
    """Whether HTCondor's tools could look the name up."""
    return host is not None and not host.startswith("-") and not is_ip(host)


def _access_level(caller: str | None, callee: str | None) -> str:
    if caller == "negotiator":
        return "NEGOTIATOR"
    has_own_level = callee == "collector" and caller in ("master", "schedd", "startd")
    return f"ADVERTISE_{caller}".upper() if has_own_level else "DAEMON"


def _is_complete(template: str, values: Values) -> bool:
    return all(values.get(name) for name in _VALUE.findall(template))


def _or(value: str | None, otherwise: str) -> str:
    return otherwise if value is None else value
