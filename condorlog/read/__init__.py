"""Turns paths and open files into clean text: folders, archives, compression, encodings and secrets end here."""

from condorlog.read.inputs import read_sources
from condorlog.read.source import Source

__all__ = ["Source", "read_sources"]
