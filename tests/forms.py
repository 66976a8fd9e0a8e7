"""Wraps the logs of a recording as containers, syslog, parallel shells and log shippers hand them over."""

import heapq
import json
import random
from datetime import UTC, datetime
from typing import NamedTuple

from pools import STAMP, files_of

DAEMONS = {"Sched": "schedd", "Start": "startd"}


class Line(NamedTuple):
    time: datetime
    host: str
    log: str
    number: int
    text: str

    @property
    def daemon(self):
        name = self.log.partition("Log")[0]
        return DAEMONS.get(name, name.lower())

    @property
    def unit(self):
        """A name for each log."""
        return "-".join([self.host, self.daemon, *self.log.split(".")[1:]])

    @property
    def iso(self):
        """As Go writes it, without the fraction's last zeros."""
        return f"{self.time:%Y-%m-%dT%H:%M:%S}.{self.number * 7919 % 10**6 * 1000 + 100:09}".rstrip("0") + "Z"

    @property
    def syslog(self):
        return f"{self.time:%b} {self.time.day:2} {self.time:%H:%M:%S}"

    @property
    def epoch(self):
        return int(self.time.replace(tzinfo=UTC).timestamp())

    @property
    def pid(self):
        return 100 + sum(self.log.encode())


def _coloured(text, line):
    return f"\x1b[{31 + line.pid % 6}m{text}\x1b[0m"


def _journal(line):
    fields = {"__REALTIME_TIMESTAMP": f"{line.epoch}000123", "__CURSOR": f"s=ab;i={line.number:x}", "PRIORITY": "6"}
    names = {"_HOSTNAME": line.host, "SYSLOG_IDENTIFIER": f"condor_{line.daemon}", "_PID": str(line.pid)}
    return json.dumps(fields | names | {"MESSAGE": line.text})


def _fluent_bit(line):
    pod = {"pod_name": line.host, "namespace_name": "batch", "host": "node-7", "container_name": line.unit}
    return json.dumps({"date": line.epoch + 0.25, "log": f"{line.iso} stdout F {line.text}", "kubernetes": pod})


MIXED = {
    "compose": lambda line: f"{line.unit + '-1':24} | {line.text}",
    "compose -t": lambda line: f"{line.unit + '-1':24} | {line.iso} {line.text}",
    "compose in colour": lambda line: _coloured(f"{line.unit}_1  | ", line) + line.text,
    "compose, a container for each host": lambda line: f"{line.host}-1  | {line.text}",
    "kubectl --prefix": lambda line: f"[pod/{line.unit}-7d9f8c6b5d-x2k4p/main] {line.iso} {line.text}",
    "stern": lambda line: f"{_coloured(line.host + '-0', line)} {line.unit} {line.text}",
    "pdsh": lambda line: f"{line.host}: {line.text}",
    "pdsh grep": lambda line: f"{line.host}: /var/log/condor/{line.log}:{line.text}",
    "parallel --tag": lambda line: f"{line.host}.example.org\t{line.text}",
    "grep -H": lambda line: f"{line.host}/{line.log}:{line.text}",
    "grep -Hn -C": lambda line: "{0.host}/{0.log}{1}{0.number}{1}{0.text}".format(line, ":-"[line.number % 3 > 0]),
    "syslog": lambda line: f"{line.syslog} {line.host} condor_{line.daemon}[{line.pid}]: {line.text}",
    "one unit's journal": lambda line: f"{line.syslog} {line.host} htcondor[{line.pid}]: {line.text}",
    "journal, monotonic": lambda line: f"[{line.number:5}.000123] {line.host} {line.unit}[{line.pid}]: {line.text}",
    "RFC 5424": lambda line: f"<30>1 {line.iso} {line.host} condor_{line.daemon} {line.pid} - - {line.text}",
    "logcli": lambda line: f'{line.iso} {{host="{line.host}", filename="/var/log/condor/{line.log}"}} {line.text}',
    "unlisted": lambda line: f"#{line.number} ({line.unit}) {('INFO', 'WARN')[line.number % 2]} +0.5s >> {line.text}",
    "commented and quoted": lambda line: f"> # {line.unit} | {line.text}",
    "supervisord": lambda line: f"2026-01-02 03:04:05,678 DEBG '{line.unit}' stdout output:\n{line.text}\n",
    "journal as JSON": _journal,
    "Fluent Bit": _fluent_bit,
    "Loki": lambda line: json.dumps({"labels": {"job": line.unit}, "line": line.text, "timestamp": line.iso}),
    "JSON behind a margin": lambda line: f"{line.iso}\t{line.unit}\t{json.dumps({'log': line.text})}",
    "logfmt": lambda line: f"time={line.iso} level=info app={line.unit} msg={json.dumps(line.text)} n={line.number}",
    "unlisted JSON": lambda line: json.dumps({"n": line.number, "who": line.unit, "data": {"said": line.text}}),
}
"""One file for the whole pool."""

SINGLE = {
    "kubectl --timestamps": lambda line: f"{line.iso} {line.text}",
    "containerd": lambda line: f"{line.iso} {('stdout', 'stderr')[line.number % 2]} F {line.text}",
    "containerd, in pieces": lambda line: f"{line.iso} stdout P {line.text[:60]}\n{line.iso} stdout F {line.text[60:]}",
    "cat -n": lambda line: f"{line.number:6}\t{line.text}",
    "grep -n": lambda line: f"{line.number}:{line.text}",
    "Docker's file": lambda line: json.dumps({"log": f"{line.text}\n", "stream": "stdout", "time": line.iso}),
}
"""One file for each log."""


def logs_of(name):
    return files_of(name, r"/(Sched|Shadow|Start|Starter|Negotiator|Master)Log[^/]*$")


def lines_of(path, content):
    host, *_, log = path.split("/")
    time = datetime.min
    for number, text in enumerate(content.decode().splitlines(), 1):
        if stamp := STAMP.match(text.encode()):
            time = max(time, datetime.strptime(stamp[0].decode(), "%m/%d/%y %H:%M:%S"))
        yield Line(time, host, log, number, text)


def wrapped(files, form, seed=0):
    """Lines of one second are interleaved at random, but a message's own lines are written at once."""
    if form in SINGLE:
        return {path: "".join(f"{SINGLE[form](one)}\n" for one in lines_of(path, text)) for path, text in files.items()}
    chance = random.Random(seed)

    def order(line):
        return line.time, chance.random() if STAMP.match(line.text.encode()) else -1

    merged = heapq.merge(*(lines_of(path, text) for path, text in files.items()), key=order)
    return {"all.log": "".join(f"{MIXED[form](line)}\n" for line in merged)}
