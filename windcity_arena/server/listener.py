"""The HTTP listener: uvicorn, with a gate that judges a large body before any of it is stored.

A request's body is received here, without a thread, so a slow upload holds up nobody. Django gets the request
only when it is whole. A refused body is left out, and Django gets the status with which to answer.
"""

import asyncio
import contextlib
import socket
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from http import HTTPStatus
from tempfile import SpooledTemporaryFile
from typing import IO, Any

import uvicorn
from a2wsgi import WSGIMiddleware
from uvicorn.protocols.http.h11_impl import H11Protocol

from windcity_arena.base import MB, ArenaError, InputError, quote
from windcity_arena.server import log
from windcity_arena.server.address import Address
from windcity_arena.server.sending import Message, Receive, Send, Sender

SMALL_BODY = MB
"""A body up to this size is taken from anyone, and held in memory."""
THREADS = 8
CONNECTIONS = 1000
_SILENT_SECONDS = 60
_DISCARD_SECONDS = 30

# Keys of `request.META`: when the request's last byte came, and the status that refused its body, or None.
RECEIVED, REFUSED = "windcity.received", "windcity.refused"
_STREAM = "windcity.stream"

Gate = Callable[[str, Mapping[str, str], int], HTTPStatus | None]
"""Takes the path, the headers in lower case and the body's size. Gives the status that refuses it, if any."""


def bind(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listening = socket.create_server(address, family=family, backlog=CONNECTIONS)
    except (socket.gaierror, UnicodeError):
        raise InputError(f"--host {quote(host)} is no address of this machine. Try 127.0.0.1.") from None
    except OSError as error:
        reason = (error.strerror or "").partition(" (")[0]
        raise ArenaError(
            f"Cannot listen on {host}, port {port}: {reason}. Give another --port or --host."
        ) from None
    # Connections inherit these: send at once, and drop a client that has vanished or has stopped reading.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    listening.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, _SILENT_SECONDS)
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 2000 * _SILENT_SECONDS)
    return listening


def run(application: Any, listening: socket.socket, address: Address, gate: Gate, proxied: bool) -> None:
    """Serves a WSGI application until it is interrupted.

    With `proxied`, X-Forwarded-For is believed if it comes from this machine.
    """
    config = uvicorn.Config(
        _Gatekeeper(application, address, gate),
        interface="asgi3",
        loop="asyncio",
        http=_Connection,
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=proxied,
        forwarded_allow_ips=["127.0.0.1", "::1"],
        limit_concurrency=CONNECTIONS,
        h11_max_incomplete_event_size=32 * 1024,
        timeout_keep_alive=_SILENT_SECONDS,
        timeout_graceful_shutdown=3,
    )
    with contextlib.suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listening])


class _Connection(H11Protocol):
    """Closes when no request comes. uvicorn alone would wait for ever for headers that are never finished."""

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self.loop.call_later(_SILENT_SECONDS, self._close_if_idle, None)

    def _close_if_idle(self, last_answered: object) -> None:
        if self.cycle is last_answered:
            self.transport.close()
        elif not self.transport.is_closing():
            answered = self.cycle if self.cycle.response_complete else None
            self.loop.call_later(_SILENT_SECONDS, self._close_if_idle, answered)


class _ClientGone(Exception):
    """The client hung up, or fell silent, before its request was whole."""


class _Gatekeeper:
    """An ASGI application that receives each body, and then runs the WSGI application in a thread."""

    def __init__(self, application: Any, address: Address, gate: Gate) -> None:
        def with_body(environ: Any, start_response: Any) -> Any:
            ours = environ["asgi.scope"]["environ"]
            response = application(environ | ours, start_response)
            if not response.streaming:
                return response
            ours[_STREAM] = response
            return ()

        self._application: Any = WSGIMiddleware(with_body, workers=THREADS)
        self._address = address
        self._gate = gate
        self._sender = Sender()

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        # Closing the file raises an OSError if the disk is full, which has been answered by then.
        with contextlib.suppress(_ClientGone, OSError), SpooledTemporaryFile(SMALL_BODY) as body:
            refusal = await self._receive_body(scope, receive, body)
            environ: Message = {RECEIVED: datetime.now(UTC), REFUSED: refusal, "CONTENT_LENGTH": "0"}
            if refusal:
                send = _closing_gently(receive, send)
            else:
                environ |= {"wsgi.input": body, "CONTENT_LENGTH": str(body.tell())}
                body.seek(0)
            placed = {"scheme": self._address.scheme, "root_path": self._address.prefix, "environ": environ}
            await self._answer(scope | placed, receive, send)

    async def _answer(self, scope: Message, receive: Receive, send: Send) -> None:
        """The thread only starts a streamed answer. The sender makes its body."""

        async def send_unless_streamed(message: Message) -> None:
            if message["type"] == "http.response.start" or _STREAM not in scope["environ"]:
                await send(message)

        try:
            await self._application(scope, receive, send_unless_streamed)
            if (response := scope["environ"].get(_STREAM)) is not None:
                with contextlib.closing(response):
                    await self._sender.stream(iter(response), receive, send)
        except Exception as error:
            log.failure("An answer could not be sent", error)

    async def _receive_body(self, scope: Message, receive: Receive, body: IO[bytes]) -> HTTPStatus | None:
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
        path = scope["path"].removeprefix(self._address.prefix)
        declared, allowed, has_more = int(headers.get("content-length", 0)), SMALL_BODY, True
        try:
            while True:
                # A chunked body declares no size, so it is judged again as it grows.
                if (size := max(declared, body.tell())) > allowed:
                    if refusal := await asyncio.to_thread(self._gate, path, headers, size):
                        return refusal
                    allowed = size + SMALL_BODY
                if not has_more:
                    body.flush()
                    return None
                chunk, has_more = await _next_chunk(receive)
                body.write(chunk)
        except OSError:
            return HTTPStatus.INSUFFICIENT_STORAGE


async def _next_chunk(receive: Receive) -> tuple[bytes, bool]:
    """A piece of the body, and whether more follows."""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(_SILENT_SECONDS):
            message = await receive()
        if message["type"] == "http.request":
            return message["body"], message["more_body"]
    raise _ClientGone


def _closing_gently(receive: Receive, send: Send) -> Send:
    """Sends the answer to a refused body, and discards the rest of that body before it closes the connection.

    Closing at once would reset the connection, and a client that is still sending would never see the answer.
    """

    async def send_then_discard(message: Message) -> None:
        if message["type"] == "http.response.start":
            message["headers"].append((b"connection", b"close"))
        elif not message.get("more_body"):
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_DISCARD_SECONDS):
                    while (await receive()).get("more_body"):
                        pass
        await send(message)

    return send_then_discard
