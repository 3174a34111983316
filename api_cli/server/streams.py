"""Bodies as files, for the readers and exporters, which run in a thread and stream."""

import io
from collections.abc import Callable, Mapping
from typing import Any, BinaryIO, cast

import anyio
from anyio import from_thread, to_thread
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Message, Receive, Scope, Send

from puzzleq.api_cli.server import limits
from puzzleq.api_cli.server.access import Caller

_PIECE_BYTES = 1 << 16


class Upload(io.BufferedReader):
    """A file that came in a request. `filename` is only what messages call it."""

    def __init__(self, content: Any, filename: str) -> None:
        super().__init__(content, _PIECE_BYTES)
        self.filename = filename


class Body(io.RawIOBase):
    """The body of a request, read as it arrives."""

    def __init__(self, request: Request, caller: Caller) -> None:
        self._pieces = request.stream()
        self._caller = caller
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._rest:
            self._rest = memoryview(from_thread.run(self._next))
            self._caller.confirm()
        piece, self._rest = self._rest[: len(buffer)], self._rest[len(buffer) :]
        buffer[: len(piece)] = piece
        return len(piece)

    async def _next(self) -> bytes:
        return await anext(self._pieces, b"")


class Download(Response):
    """What `write` writes to a file. An error before its first bytes is an ordinary error."""

    def __init__(
        self,
        caller: Caller,
        write: Callable[[BinaryIO], object],
        media_type: str,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        self._caller, self._write = caller, write
        self.status_code, self.media_type, self.background = 200, media_type, None
        self.init_headers(headers)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start = {"type": "http.response.start", "status": 200, "headers": self.raw_headers}
        pipe = _Pipe(self._caller, start, receive, send)
        with self._caller.service.downloads.place():
            await to_thread.run_sync(self._write, cast(BinaryIO, pipe))
            await pipe.pass_on(more=False)


class _Pipe(io.RawIOBase):
    def __init__(self, caller: Caller, start: Message, receive: Receive, send: Send) -> None:
        self._caller, self._send = caller, send
        self._request = Request({"type": "http"}, receive)
        self._unsent = [start]
        self._held = bytearray()
        self._written = 0

    def writable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._written

    def write(self, data: Any) -> int:
        self._held += data
        self._written += len(data)
        if len(self._held) >= _PIECE_BYTES:
            self._caller.confirm()
            from_thread.run(self.pass_on)
        return len(data)

    async def pass_on(self, more: bool = True) -> None:
        """Wait until the client has room, so that a slow client uses no memory here."""
        body = {"type": "http.response.body", "body": bytes(self._held), "more_body": more}
        messages, self._unsent = [*self._unsent, body], []
        self._held.clear()
        with anyio.move_on_after(limits.SILENT_SECONDS):
            if not await self._request.is_disconnected():
                for message in messages:
                    await self._send(message)
                return
        raise ClientDisconnect
