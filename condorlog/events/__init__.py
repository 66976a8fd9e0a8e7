"""Applies the grammars to each file on its own: lines in, events in logged time out."""

from condorlog.events.files import File, parse_source
from condorlog.events.log import Event, KeyedEvent, Log

__all__ = ["Event", "File", "KeyedEvent", "Log", "parse_source"]
