"""Applies the grammars to each file on its own: lines in, events in logged time out."""

from condorlog.events.files import File, parse_source
from condorlog.events.keyed import KeyedEvent
from condorlog.events.log import Event, Log

__all__ = ["Event", "File", "KeyedEvent", "Log", "parse_source"]
