"""Sends long answers from the event loop, so that a client that pauses holds no thread."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

AT_ONCE = 32
"""How many answers are sent at a time, since each holds a copy of the journal in memory. Others wait."""
PATIENCE = 10
"""While `AT_ONCE` are under way, one whose client takes nothing for this many seconds is dropped."""
_PIECE = 2**16


class Sender:
    def __init__(self) -> None:
        self._places = asyncio.Semaphore(AT_ONCE)
        self._makers = ThreadPoolExecutor(2)

    async def stream(self, chunks: Iterator[bytes], receive: Receive, send: Send) -> None:
        """Sends the body of an answer that has been started. It stops early if the client hangs up."""
        hung_up = asyncio.ensure_future(receive())
        try:
            async with self._places:
                while not hung_up.done():
                    piece = await asyncio.wrap_future(self._makers.submit(_next_piece, chunks))
                    message = {"type": "http.response.body", "body": piece, "more_body": bool(piece)}
                    if not await self._is_taken(send(message)) or not piece:
                        return
        finally:
            hung_up.cancel()

    async def _is_taken(self, sending: Awaitable[None]) -> bool:
        task = asyncio.ensure_future(sending)
        while True:
            await asyncio.wait([task], timeout=PATIENCE)
            if task.done() or self._places.locked():
                return not task.cancel()


def _next_piece(chunks: Iterator[bytes]) -> bytes:
    """Empty at the end."""
    piece = bytearray()
    for chunk in chunks:
        piece += chunk
        if len(piece) >= _PIECE:
            break
    return bytes(piece)
