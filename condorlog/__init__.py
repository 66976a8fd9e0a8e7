"""Reads HTCondor's daemon logs and names the step at which a job failed to start.

    logs = condorlog.load("condor-logs.tar.gz")
    logs.findings
    logs.explain("12.0")

The names in `__all__` are the public interface. Every submodule is private.
"""

from typing import TYPE_CHECKING, Any

from condorlog.basics.errors import InputError

if TYPE_CHECKING:
    from condorlog.api import Logs, load

__version__ = "0.1.0"
__all__ = ["InputError", "Logs", "__version__", "load"]


def __getattr__(name: str) -> Any:
    """Defers the import of pandas, which `condorlog --help` has no use for."""
    if name in ("Logs", "load"):
        from condorlog import api

        return getattr(api, name)
    raise AttributeError(f"module 'condorlog' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
