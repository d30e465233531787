"""Ctrl-C while the command is still loading. This module is imported first, so it imports next to nothing."""

import os
import signal

INTERRUPTED = 130


class exiting_on_interrupt:
    """Within this block, Ctrl-C ends the process at once. Use it only where there is nothing to clean up.

    Catching `KeyboardInterrupt` is not enough around imports: they can swallow it, or turn it into an
    `ImportError`. A handler that the calling program has set is left alone.
    """

    def __enter__(self) -> None:
        self._replaced = signal.getsignal(signal.SIGINT) is signal.default_int_handler
        try:
            if self._replaced:
                signal.signal(signal.SIGINT, _exit)
        except ValueError:  # not the main thread
            self._replaced = False

    def __exit__(self, *exception: object) -> None:
        if self._replaced:
            signal.signal(signal.SIGINT, signal.default_int_handler)


def _exit(*signal_and_frame: object) -> None:
    try:
        os.write(2, b"Interrupted.\n")
    finally:
        os._exit(INTERRUPTED)
