"""What every request passes through: sign-in, limits on its body, errors, headers and the log."""

import asyncio
import re
import time
from collections.abc import Iterator

import anyio
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Match
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from puzzleq.api_cli.client.wire import API
from puzzleq.api_cli.output.phrases import clip
from puzzleq.api_cli.server import access, limits
from puzzleq.api_cli.server.pages.rendering import problem_page
from puzzleq.api_cli.server.problems import MEDIA_TYPE, Refusal, as_problem, log
from puzzleq.api_cli.server.service import Service
from puzzleq.models.errors import KeyReused, OverLimit, Unreachable

# Anything else needs a token. The files are the same for everyone.
_OPEN_PATHS = re.compile(r"/healthz|/sign-in|/static/[a-z.]+")
_FOR_EVERY_ROLE = ("/sign-in", "/sign-out")
# After these, a client would go on sending an upload, or hold on to an open file.
_HANG_UP = (OverLimit.code, KeyReused.code, "busy")
_METHODS = ("DELETE", "GET", "PATCH", "POST")
_UPLOAD_PATHS = (f"{API}/batches", f"{API}/values/batches", "/submit")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; frame-src 'self'; form-action 'self'; frame-ancestors 'self'; "
        "base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


class Gate:
    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app = app
        self._service = service

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        is_head = scope["method"] == "HEAD"
        if is_head:  # Not every FastAPI routes it. Uvicorn keeps its own scope, and drops the body.
            scope = {**scope, "method": "GET"}
        request, started, status, is_over = Request(scope), time.monotonic(), 0, False

        async def send_with_headers(message: Message) -> None:
            nonlocal status, is_over
            if message["type"] == "http.response.start":
                status, headers = message["status"], MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            elif is_head:  # A download ends with its first piece.
                message, is_over = {**message, "more_body": False}, True
            await send(message)

        try:
            await self._admit(request)
            await self._app(scope, self._bounded(request, receive), send_with_headers)
        except (Exception, asyncio.CancelledError) as error:
            if not status:
                await _explain(request, error)(scope, receive, send_with_headers)
            elif not is_over:  # The connection is dropped, so no client takes a part for the whole.
                problem = as_problem(error.__cause__ or error)
                log.warning("An answer was cut short: %s", problem["detail"])
        is_navigation = _wants_page(request) and "Authorization" not in request.headers
        if request.method != "GET" or (status >= 400 and not (status == 401 and is_navigation)):
            _log(request, status, time.monotonic() - started)

    async def _admit(self, request: Request) -> None:
        """Nothing of the body is read until this has passed."""
        path = request.scope["path"]
        request.state.service = self._service
        if request.method == "GET" and _OPEN_PATHS.fullmatch(path):
            return
        caller = request.state.caller = await run_in_threadpool(
            access.identify, self._service, request
        )
        if request.method not in ("GET", "OPTIONS") and path not in _FOR_EVERY_ROLE:
            caller.require_submit()

    def _bounded(self, request: Request, receive: Receive) -> Receive:
        most = limits.SMALL_BODY_BYTES
        if request.scope["path"] in _UPLOAD_PATHS:
            most = self._service.limits.max_body_mb << 20
        too_large = Refusal(
            413, f"The body is over the limit of {most >> 20:,} MB. Send it in parts."
        )
        if int(request.headers.get("Content-Length", 0)) > most:
            raise too_large
        size, is_whole = 0, False

        async def receive_within_limits() -> Message:
            nonlocal size, is_whole
            with anyio.move_on_after(None if is_whole else limits.SILENT_SECONDS):
                message = await receive()
                size += len(message.get("body", b""))
                is_whole = not message.get("more_body")
                if size > most:
                    raise too_large
                return message
            silent = f"The body stood still for {limits.SILENT_SECONDS} s. Send it again."
            raise Refusal(408, silent, {"Connection": "close"})

        return receive_within_limits


def _explain(request: Request, error: BaseException) -> Response:
    if isinstance(error, asyncio.CancelledError):
        error = Refusal(503, "The server is stopping. Try again in a moment.")
    if isinstance(error, Unreachable) and not hasattr(request.state, "caller"):
        log.warning("%s", error)  # It names the database, which is not for strangers.
        error = Unreachable("The server can't use its database. Its log has the cause.")
    problem = as_problem(error)
    if _wants_page(request):
        response: Response = problem_page(request, problem)
    else:
        response = JSONResponse(problem, problem["status"], media_type=MEDIA_TYPE)
    response.headers.update(getattr(error, "headers", None) or {})
    if problem["status"] == 405:
        response.headers["Allow"] = ", ".join(_methods_of(request)).replace("GET", "GET, HEAD")
    if problem["code"] in _HANG_UP:
        response.headers["Connection"] = "close"
    return response


def _wants_page(request: Request) -> bool:
    is_api = request.scope["path"].startswith(API)  # Java accepts HTML there too.
    return "text/html" in request.headers.get("Accept", "") and not is_api


def _methods_of(request: Request) -> Iterator[str]:
    """Starlette names only those of the first route with the path."""
    for method in _METHODS:
        scope = {"type": "http", "path": request.scope["path"], "method": method, "headers": []}
        if any(route.matches(scope)[0] == Match.FULL for route in request.app.routes):
            yield method


def _log(request: Request, status: int, seconds: float) -> None:
    """Never the query, nor a token that was pasted into the path."""
    who = request.state.caller.token.name if hasattr(request.state, "caller") else "-"
    path = clip(request.scope["path"].partition("pzq_")[0], 200)
    log.info("%s %s %s: %d in %.0f ms", who, request.method, path, status, seconds * 1000)
