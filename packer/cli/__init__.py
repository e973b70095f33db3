"""The command line: it parses, calls the public functions, and prints."""

import contextlib
import gc
import logging
import os
import signal
import sys
import threading
import traceback
from typing import NoReturn

from packer.cli.statuses import BUG, INTERRUPTED, SYSTEM
from packer.installation import MixedReleases

# Seconds for which Ctrl-C waits for the command to save its run, before the process just ends.
_GRACE_SECONDS = 0.35

# Seconds between two looks for a signal, on the thread that waits for the command.
_SIGNAL_POLL_SECONDS = 0.02

# New objects between two runs of the garbage collector. Importing Numba makes many, but no garbage.
_OBJECTS_PER_COLLECTION = 100_000

_SHOW_CURSOR = "\x1b[?25h"
_STANDARD_ERROR = 2  # as a file descriptor


class _CommandThread(threading.Thread):
    """The command has its own thread, so that signals are answered even while a kernel compiles."""

    def __init__(self, stop: threading.Event) -> None:
        super().__init__(daemon=True)
        self.stop = stop
        self.status = INTERRUPTED
        self.ended = threading.Event()

    def run(self) -> None:
        try:
            from packer.cli.commands import run

            self.status = run(None, self.stop)
        except MixedReleases as error:  # It came before `run` could report it.
            print(f"Error: {error}.", file=sys.stderr)
            self.status = SYSTEM
        except Exception:
            traceback.print_exc()
            self.status = BUG
        finally:
            self.ended.set()


def main() -> NoReturn:
    _set_up_process()
    stop = threading.Event()
    _set_on_signals(stop)
    command = _CommandThread(stop)
    command.start()
    while not command.ended.wait(_SIGNAL_POLL_SECONDS):
        if stop.is_set() and not command.ended.wait(_GRACE_SECONDS):
            _end_at_once()
    with contextlib.suppress(OSError):
        sys.stdout.flush()
    # Threads may still be in a slice, and tearing Numba down takes a tenth of a second.
    os._exit(command.status)


def _set_up_process() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads would only delay the start
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    sys.set_int_max_str_digits(0)
    # We report a lost scheduler ourselves, so dask's tracebacks are left out.
    logging.getLogger("distributed.client").addFilter(lambda record: not record.exc_info)


def _set_on_signals(stop: threading.Event) -> None:
    """Ctrl-C always stops the command. The others do unless they are ignored, as under nohup."""
    signal.signal(signal.SIGINT, lambda *_: stop.set())
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
        number = getattr(signal, name, None)
        if number is not None and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: stop.set())


def _end_at_once() -> NoReturn:
    """End without the command's help. The store is safe against any sudden end."""
    message = "Interrupted. Run the same command to resume from what was last saved.\n"
    if sys.stderr.isatty():
        message = f"{_SHOW_CURSOR}\n{message}"
    os.write(_STANDARD_ERROR, message.encode())
    os._exit(INTERRUPTED)
