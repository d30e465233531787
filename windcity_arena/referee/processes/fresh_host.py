"""What a fresh interpreter runs to serve one seat."""

import faulthandler
import os
import sys
import threading
import time

from windcity_arena.sdk import serve


def main() -> None:
    # The wire arrives as standard input and output, and moves to descriptors that `print` cannot disturb.
    questions, replies = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    faulthandler.enable()
    if sys.platform != "win32":  # on Windows, a job object ends orphans
        threading.Thread(target=_exit_when_orphaned, args=[os.getppid()], daemon=True).start()
    os.write(replies, b"\n")  # the bot's clock starts now, after the interpreter has loaded
    serve(questions, replies)
    os._exit(1)


def _exit_when_orphaned(parent: int) -> None:
    """A busy bot would not notice that its wire has closed, and macOS kills no orphan on request."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)
