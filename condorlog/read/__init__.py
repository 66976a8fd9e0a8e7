"""Turns paths and open files into clean text: folders, archives, compression, encodings and secrets end here."""

from condorlog.read.folders import Entry
from condorlog.read.inputs import Input, list_inputs, read_sources
from condorlog.read.limits import Meter
from condorlog.read.source import Source

__all__ = ["Entry", "Input", "Meter", "Source", "list_inputs", "read_sources"]
