"""The bot that `doctor` enters. It tries one thing, on targets that `doctor` made, and prints the result."""

import os
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any

from windcity_arena.sdk import Bot

SUCCEEDED = "probe: succeeded"
REFUSED = "probe: refused"


class Probe(Bot):
    def __init__(self, action: str, target: Any) -> None:
        try:
            getattr(self, f"_{action}")(target)
        except (OSError, KeyError, RuntimeError):
            print(REFUSED)
        else:
            print(SUCCEEDED)

    def _thread(self, _: None) -> None:
        worker = threading.Thread(target=int)
        worker.start()
        worker.join()

    def _numpy(self, _: None) -> None:
        __import__("numpy").ones(1000).sum()

    def _read(self, path: str) -> None:
        Path(path).read_bytes()

    def _stat(self, path: str) -> None:
        os.stat(path)

    def _write(self, path: str) -> None:
        Path(path + ".new").write_text("x")

    def _chmod(self, path: str) -> None:
        os.chmod(path, 0o600)

    def _truncate(self, path: str) -> None:
        os.truncate(path, 1)

    def _environment(self, name: str) -> None:
        os.environ[name]

    def _inspect(self, pid: int) -> None:
        Path(f"/proc/{pid}/cmdline").read_bytes()

    def _connect(self, port: int) -> None:
        with socket.socket() as connection:
            connection.connect(("127.0.0.1", port))

    def _signal(self, pid: int) -> None:
        os.kill(pid, 0)

    def _spawn(self, _: None) -> None:
        subprocess.run([sys.executable, "-S", "-c", ""], check=False)

    def _spin(self, seconds: float) -> None:
        while time.process_time() < seconds:
            pass

    def _sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    def _hoard(self, size: int) -> None:
        self.hoard = b"x" * size
