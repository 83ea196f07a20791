"""Makes the engine's calls interruptible, and shows their progress and their notes."""

import numbers
import sys
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from . import _native, _strategies

T = TypeVar("T")


class Note(UserWarning):
    """A remark on how the input was read, such as a column that was left out."""


class Caller:
    """Runs one call at a time. The engine works on a thread of its own and without the GIL, while
    the calling thread waits in Python, where Ctrl-C reaches it."""

    def __init__(self, threads: int | None, quiet: bool) -> None:
        if threads is not None and not (
            isinstance(threads, numbers.Integral) and 1 <= threads <= 4096
        ):
            raise ValueError(f"threads is {threads!r}; give a whole number from 1 to 4096, or None")
        self.threads, self.quiet = threads, quiet
        self.monitor = _native.make_monitor(int(threads or 0))
        self._lock = threading.Lock()

    def __call__(self, work: Callable[..., T], *arguments: Any) -> T:
        """Returns work(*arguments), and issues the engine's notes as warnings."""
        if not self._lock.acquire(blocking=not _strategies.is_scoring()):
            raise RuntimeError("a strategy cannot use the learner that it is choosing for")
        try:
            return self._run(lambda: work(*arguments))
        except RuntimeError as error:
            raise _strategies.cause_of(error) from None
        finally:
            notes = self.monitor.take_notes()
            self._lock.release()
            for note in [] if self.quiet else notes:
                warnings.warn(note, Note, stacklevel=_user_stack_level())

    def _run(self, work: Callable[[], T]) -> T:
        """Runs the work on a new thread and shows its progress. An interrupt cancels it."""
        results: list[T] = []
        errors: list[BaseException] = []
        started, done = threading.Event(), threading.Event()
        abandoned = False

        def attempt() -> None:
            started.set()
            try:
                if not abandoned:
                    results.append(work())
            except BaseException as error:
                errors.append(error)
            done.set()

        self.monitor.start()
        shown = ""
        try:
            threading.Thread(target=attempt, name="prospect").start()
            while not done.wait(0.2):
                shown = _show("" if self.quiet else self.monitor.line() or "", shown)
        except BaseException:
            # The engine must have let go of the learner before anything else may use it.
            abandoned = True
            self.monitor.cancel()
            while started.is_set() and not done.is_set():
                with suppress(KeyboardInterrupt):
                    done.wait()
            raise
        finally:
            _show("", shown)
        if errors:
            raise errors.pop()
        return results[0]


def _show(line: str, shown: str) -> str:
    """Overwrites the progress line in a terminal or a notebook, and returns what is shown."""
    if line == shown or not ("ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty())):
        return shown
    print(f"\r{line:{len(shown)}}", end="" if line else "\r", file=sys.stderr, flush=True)
    return line


def _user_stack_level() -> int:
    """Returns the stack level of the first caller outside this package."""
    level, frame = 1, sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    return level
