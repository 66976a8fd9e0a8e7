"""Writes a diagnosis as a pickle, and reads one without running anything that the file may name."""

import pickle
import re
from typing import IO, Any

from condorlog.basics.record import Record
from condorlog.diagnose import Diagnosis
from condorlog.events import Event

_OWN_MODULES = re.compile(
    r"condorlog\.(?:basics\.columns|align|model|correlate|diagnose|events|read\.pages|execution\.cache\.pickling)\b|condorlog_parsers\."
)
_OWN_FUNCTIONS = {"SILENT", "event_of", "messages_from_runs", "shared_shape"}
_OTHERS = {
    "builtins": {"list", "set", "slice"},
    "collections": {"Counter", "defaultdict"},
    "datetime": {"datetime"},
    "numpy": {"dtype", "ndarray"},
    "numpy._core.multiarray": {"_reconstruct", "scalar"},
    "numpy._core.numeric": {"_frombuffer"},
}


def dump(diagnosis: Diagnosis, file: IO[bytes]) -> None:
    pickler = pickle.Pickler(file, pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = {Event: Record.__reduce__}
    pickler.dump(diagnosis)


def load(file: IO[bytes]) -> Diagnosis:
    diagnosis: Diagnosis = _Unpickler(file).load()
    return diagnosis


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if name in _OTHERS.get(module.replace("numpy.core", "numpy._core"), ()):
            return super().find_class(module, name)
        if _OWN_MODULES.match(module):
            found = super().find_class(module, name)
            if name in _OWN_FUNCTIONS or (isinstance(found, type) and found.__module__ == module):
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is no part of a diagnosis")
