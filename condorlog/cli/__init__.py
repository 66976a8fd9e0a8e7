"""The `condorlog` command."""

from condorlog.cli.commands import app, main

__all__ = ["app", "main"]
