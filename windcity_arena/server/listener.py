"""The HTTP listener: waitress, made to judge a request's body before it stores any of it.

Waitress takes in a whole body before it calls the application. Left alone, it would let a stranger fill the
disk with uploads, and would drop the connection when the disk is full. Here such a body is skipped, and the
application gets the request without it, marked with the status to answer.
"""

import contextlib
import socket
import time
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Any

from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server

from windcity_arena.base import MB, ArenaError, InputError, quote
from windcity_arena.server.address import Address

SMALL_BODY = MB
"""A body up to this size is taken from anyone, and held in memory."""
THREADS = 8
CONNECTIONS = 1000
_LINGER_SECONDS = 30

# Keys of `request.META`. No client can send these: waitress puts every header's name in capitals.
RECEIVED, REFUSED = "HTTP_received", "HTTP_refused"

Gate = Callable[[str, Mapping[str, str], int], HTTPStatus | None]
"""Given a path, the headers and a size over `SMALL_BODY`: the status that refuses this body, if any."""


def bind(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address, family=family, backlog=CONNECTIONS)
    except (socket.gaierror, UnicodeError):
        raise InputError(f"--host {quote(host)} is no address of this machine. Try 127.0.0.1.") from None
    except OSError as error:
        reason = (error.strerror or "").partition(" (")[0]
        raise ArenaError(
            f"Cannot listen on {host}, port {port}: {reason}. Give another --port or --host."
        ) from None


def make_server(
    application: Any, listening: socket.socket, address: Address, gate: Gate, proxied: bool
) -> Any:
    """With `proxied`, a client on this machine is believed when it says whom it forwards for."""

    class Parser(_Parser):
        judge = staticmethod(gate)

    class Channel(_Channel):
        parser_class = Parser

    loopback = "::1" if listening.family == socket.AF_INET6 else "127.0.0.1"
    proxy: dict[str, Any] = {"trusted_proxy": loopback, "trusted_proxy_headers": {"x-forwarded-for"}}
    server: Any = create_server(
        application,
        sockets=[listening],
        url_scheme=address.scheme,
        url_prefix=address.prefix,
        ident="windcity",
        threads=THREADS,
        connection_limit=CONNECTIONS,
        asyncore_use_poll=True,
        channel_timeout=60,
        recv_bytes=64 * 1024,
        max_request_header_size=32 * 1024,
        max_request_body_size=2**62,  # the gate decides
        inbuf_overflow=SMALL_BODY + 1,
        outbuf_high_watermark=MB,
        outbuf_overflow=2**62,  # an answer never needs the disk
        log_socket_errors=False,
        **(proxy if proxied else {}),
    )
    server.channel_class = Channel
    return server


class _Parser(HTTPRequestParser):
    judge: Gate
    path: str
    _judged_size = SMALL_BODY

    def received(self, data: bytes) -> int:
        headers: Any = self.headers
        try:
            consumed = super().received(data)
            size = max(self.content_length, self.body_bytes_received)  # a chunked body declares none
            refusal = None
            if size > self._judged_size and not self.error:
                refusal, self._judged_size = self.judge(self.path, headers, size), size + SMALL_BODY
        except OSError:
            refusal = HTTPStatus.INSUFFICIENT_STORAGE
        if refusal:
            with contextlib.suppress(OSError):
                self.close()
            self.body_rcv, self.expect_continue, self.completed = None, False, True
            headers.update({"CONTENT_LENGTH": "0", "CONNECTION": "close", "refused": refusal})
            consumed = len(data)  # what follows is more of the body, never a new request
        if self.completed:
            headers["received"] = datetime.now(UTC)  # now, and not when a thread is free
        return consumed


class _Channel(HTTPChannel):
    _is_refused = False

    def service(self) -> None:
        requests: Any = self.requests
        self._is_refused = "refused" in requests[0].headers
        super().service()

    def handle_close(self) -> None:
        if self._is_refused and self.socket is not None:
            self._is_refused = False
            with contextlib.suppress(OSError):
                self.socket.shutdown(socket.SHUT_WR)
                _Lingering(self.socket.dup(), self._map)  # type: ignore[attr-defined]
        super().handle_close()


class _Lingering(wasyncore.dispatcher):
    """Discards the rest of a refused body. Closing at once would reset the connection and lose the answer."""

    def __init__(self, connection: socket.socket, channels: Any) -> None:
        super().__init__(connection, channels)
        self._until = time.monotonic() + _LINGER_SECONDS

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return time.monotonic() > self._until

    def handle_read(self) -> None:
        self.recv(MB)  # it closes at the end of the stream

    def handle_write(self) -> None:
        self.close()

    handle_close = handle_error = handle_write
