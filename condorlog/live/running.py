"""Runs a command so that it cannot hang, prompt, or outlive condorlog."""

import os
import selectors
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from threading import Event

from condorlog.live.tools import Gap, gap_in
from condorlog.model.manifest import Outcome
from condorlog.read.secrets import remove_secrets

LONGEST = 12
"""A command that keeps sending is ended after this many timeouts."""
_CHUNK = 64 << 10
_MOST_ERROR_TEXT = 8192
_POLL = 0.05


class Runner:
    """Shared by all threads."""

    def __init__(self, timeout: float) -> None:
        self.timeout = timeout
        self.path = os.environ.get("PATH", os.defpath)
        self.stopping = Event()

    def output(self, words: list[str], patience: int = 1) -> Iterator[bytes]:
        """Standard output as it comes. Raises `Gap` if the command fails, or is silent for too long."""
        program = shutil.which(words[0], path=self.path)
        if program is None:
            raise Gap(Outcome.FAILED, f"{words[0]} is not on the PATH")
        self._check_wanted()
        try:
            # With a session of its own it has no terminal to prompt on, and its children are in its group.
            process = subprocess.Popen(
                [program, *words[1:]],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
        except OSError as error:
            raise Gap(Outcome.FAILED, f"{words[0]} cannot be run: {error.strerror}") from None
        with process:
            try:
                yield from self._read(process, self.timeout * patience)
            finally:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)

    def _read(self, process: "subprocess.Popen[bytes]", longest_silence: float) -> Iterator[bytes]:
        assert process.stdout
        assert process.stderr
        began = heard = time.monotonic()
        said = b""
        with selectors.DefaultSelector() as pipes:
            pipes.register(process.stdout, selectors.EVENT_READ)
            pipes.register(process.stderr, selectors.EVENT_READ)
            while True:
                has_ended = process.poll() is not None
                ready = pipes.select(_POLL if pipes.get_map() else 0.002)
                if has_ended and not ready:  # a child of it may hold the pipes open
                    break
                for pipe, _ in ready:
                    if not (chunk := os.read(pipe.fd, _CHUNK)):
                        pipes.unregister(pipe.fileobj)
                    elif pipe.fileobj is process.stdout:
                        yield chunk
                        heard = time.monotonic()
                    else:
                        said = (said + chunk)[:_MOST_ERROR_TEXT]
                self._check_wanted()
                if not ready and time.monotonic() - heard > longest_silence:
                    raise Gap(Outcome.TIMED_OUT, f"no answer in {longest_silence:g} s")
                if time.monotonic() - began > longest_silence * LONGEST:
                    raise Gap(Outcome.TIMED_OUT, f"not finished in {longest_silence * LONGEST:g} s")
        if process.returncode:
            raise gap_in(remove_secrets(said)[0].decode(errors="replace"), process.returncode)

    def _check_wanted(self) -> None:
        if self.stopping.is_set():
            raise Gap(Outcome.FAILED, "interrupted")
