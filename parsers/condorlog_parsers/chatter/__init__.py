"""Routine messages that bear on no verdict. They have kinds so that "unknown" means something."""

from condorlog_parsers.chatter import (
    audit,
    banner,
    collector,
    daemon_core,
    dagman,
    job_queue,
    layout,
    library,
    master,
    matches,
    negotiator,
    procd,
    schedd,
    security,
    shadow,
    shared_port,
    startd,
    starter,
    transfer,
    transfer_stats,
)
from condorlog_parsers.rule import Rule

_OF_ANY_DAEMON = (layout, banner, daemon_core, security, library, transfer, audit)
_OF_ONE_DAEMON = (
    negotiator,
    schedd,
    job_queue,
    matches,
    startd,
    shadow,
    starter,
    master,
    collector,
    shared_port,
    procd,
    transfer_stats,
    dagman,
)

RULES: list[Rule] = [rule for module in _OF_ANY_DAEMON + _OF_ONE_DAEMON for rule in module.RULES]
