"""The command line. Each module adds its commands to `app` as it is imported."""

from condorlog.cli import collecting, commands, watching
from condorlog.cli.app import app, main

__all__ = ["app", "collecting", "commands", "main", "watching"]
