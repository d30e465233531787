"""The launcher: an interpreter that knows no seed, config or bot, and forks a child for each seat.

It obeys one-letter requests on a socket, and kills its children when that closes. A child is reaped only on
request, so the referee can use its pid until then without meeting another process.
"""

import contextlib
import faulthandler
import fcntl
import gc
import json
import os
import signal
import socket
import sys
from typing import NoReturn

from windcity_arena.game import ruleset_from_json
from windcity_arena.referee.processes import preload
from windcity_arena.sandbox import (
    adapt_libraries,
    die_with_parent,
    limit_stack,
    make_anonymous_mappings_private,
    prepare_launcher,
    restrict,
)
from windcity_arena.sdk import serve

FORK, PING, REAP, STATUS, WARM = b"f", b"p", b"r", b"s", b"w"
MAX_MESSAGE = 2**17
_QUESTIONS, _REPLIES = 3, 4
_UNIX, _PACKETS = int(socket.AF_UNIX), int(socket.SOCK_SEQPACKET)
_ONE_DESCRIPTOR = socket.CMSG_LEN(4)


def main(descriptor: int, libraries: list[str], confined: bool, hidden: str) -> None:
    # Move the socket away from the low descriptors, which a child needs for its questions and replies.
    requests = socket.socket(fileno=fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, _REPLIES + 1))
    os.close(descriptor)
    for number in (_QUESTIONS, _REPLIES):
        os.dup2(0, number, inheritable=False)
    _prepare(libraries, confined, hidden)
    children: set[int] = set()
    try:
        while True:
            message, descriptors, _, _ = socket.recv_fds(requests, MAX_MESSAGE, 4)
            verb, argument = message[:1], message[1:]
            if verb == FORK:
                children.add(_fork(requests, descriptors))
            elif verb == REAP:
                children.remove(int(argument))
                _kill_and_reap(int(argument))
            elif verb == STATUS:
                ended = os.waitid(os.P_PID, int(argument), os.WEXITED | os.WNOWAIT | os.WNOHANG)
                status = ended and ended.si_status * (1 if ended.si_code == os.CLD_EXITED else -1)
                requests.send(json.dumps(status).encode())
            elif verb == PING:
                requests.send(PING)
            elif verb == WARM:  # a ruleset is no secret, so its tables can be built here, once
                preload.warm_up(ruleset_from_json(argument[1:].decode()), int(argument[:1]))
                gc.freeze()
            else:
                break
    except ConnectionError:
        pass
    finally:
        for child in children:
            _kill_and_reap(child)
    os._exit(0)


def _prepare(libraries: list[str], confined: bool, hidden: str) -> None:
    """Whatever is done here is not done again by each child."""
    os.environ.pop("LD_BIND_NOW", None)
    make_anonymous_mappings_private()
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    faulthandler.enable()
    for number in (signal.SIGCHLD, signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
        signal.signal(number, signal.SIG_DFL)  # an ignored signal is inherited, and would differ by shell
    prepare_launcher(confined, hidden)
    if confined:
        adapt_libraries()
    preload.load(libraries, confined)
    gc.freeze()


def _kill_and_reap(child: int) -> None:
    os.kill(child, signal.SIGKILL)
    with contextlib.suppress(ProcessLookupError):
        os.killpg(child, signal.SIGKILL)  # outside the sandbox it may have started others
    os.waitpid(child, 0)


def _fork(requests: socket.socket, descriptors: list[int]) -> int:
    launcher = os.getpid()
    pid = os.fork()
    if pid == 0:
        try:
            os.close(requests.detach())
            _run_child(launcher, *descriptors)
        finally:
            os._exit(1)
    for descriptor in descriptors:
        os.close(descriptor)
    return pid


def _run_child(launcher: int, control: int, questions: int, replies: int, output: int) -> NoReturn:
    """Waits for its `ChildSpec` on `control`, which is closed before any of a bot's code runs."""
    die_with_parent(launcher)
    os.setpgid(0, 0)
    os.dup2(output, 1)
    for descriptor, number in ((questions, _QUESTIONS), (replies, _REPLIES), (output, 2)):
        os.dup2(descriptor, number, inheritable=number == 2)
        os.close(descriptor)
    os.set_inheritable(control, False)
    # Without the Python wrapper, which is slow in a new child.
    channel = socket.SocketType(_UNIX, _PACKETS, 0, control)
    message, rulesets, _, _ = channel.recvmsg(MAX_MESSAGE, _ONE_DESCRIPTOR)
    if not message:  # a spare that was never needed
        os._exit(0)
    stack, command, program = message.split(b"\n", 2)
    try:
        limit_stack(int(stack))
        if program:
            ruleset = int.from_bytes(rulesets[0][2], sys.byteorder)
            restrict(ruleset, program)
            os.close(ruleset)
    except (OSError, IndexError) as error:
        os.write(control, f"the sandbox could not be set up ({error})".encode())
        os._exit(1)
    os.write(control, b"%d" % os.getpid())
    channel.close()
    if command:
        _execute(*json.loads(command))
    serve(_QUESTIONS, _REPLIES)
    os._exit(1)


def _execute(folder: str, command: list[str], variables: list[tuple[str, str]]) -> NoReturn:
    os.dup2(_QUESTIONS, 0)
    os.dup2(_REPLIES, 1)
    try:
        os.chdir(folder)
        os.execve(command[0], command, {**os.environ, **dict(variables)})
    except OSError as error:
        print(f"{command[0]} could not be started: {error.strerror}", file=sys.stderr)
        os._exit(127)
