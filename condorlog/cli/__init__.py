"""The command line. Each module adds its commands to `app` as it is imported."""

from condorlog.cli import commands, watching
from condorlog.cli.app import app, main

__all__ = ["app", "commands", "main", "watching"]
