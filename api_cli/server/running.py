"""`serve`: listening, the first token, and the server's own worker."""

import ipaddress
import os
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext, suppress

import uvicorn

from puzzleq.api_cli.server.app import create_app
from puzzleq.api_cli.server.limits import Limits
from puzzleq.api_cli.server.problems import log
from puzzleq.api_cli.server.service import Service
from puzzleq.models.errors import PuzzleqError, UsageError
from puzzleq.models.options import require_concurrency
from puzzleq.models.settings import Settings
from puzzleq.models.store.tokens import create_token, list_tokens

_STOP_SECONDS = 2
_WATCH_SECONDS = 1.0


def serve(
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    no_worker: bool = False,
    no_link: bool = False,
    concurrency: int | None = None,
    max_body_mb: int = Limits.max_body_mb,
    max_time_limit: float = Limits.max_time_limit,
    max_waiting: int = Limits.max_waiting,
    on_link: Callable[[str], object] = print,
    home: str | os.PathLike[str] | None = None,
    database_url: str | None = None,
    broker_url: str | None = None,
) -> None:
    """Serve the HTTP API and the dashboard until SIGTERM or Ctrl-C. It logs to "puzzleq".

    If there is no token yet, it makes an admin's, and gives `on_link` a link that signs in.
    """
    require_concurrency(concurrency)
    limits = Limits(max_body_mb, max_time_limit, max_waiting)
    settings = Settings.load(home, database_url, broker_url)
    with listen(host, port) as listener, closing(service := Service(settings, limits)):
        server = Server(service)
        _announce(service, listener, None if no_link else on_link)
        with nullcontext() if no_worker else _keeping_a_worker(service, concurrency):
            server.run([listener])


class Server(uvicorn.Server):
    def __init__(self, service: Service) -> None:
        config = uvicorn.Config(
            create_app(service),
            log_config=None,
            access_log=False,  # It would log a sign-in link. `Gate` keeps the log.
            server_header=False,
            ws="none",
            timeout_keep_alive=75,  # Longer than its clients and proxies keep a connection.
            timeout_graceful_shutdown=_STOP_SECONDS,
        )
        super().__init__(config)
        self._service = service

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._service.stopping.set()
        await super().shutdown(sockets)


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0].rstrip(".")
        raise UsageError(
            f"Can't listen on {host}, port {port}: {cause}. Choose another --host or --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def exposure_warning(address: str) -> str | None:
    if ipaddress.ip_address(address).is_loopback:
        return None
    return (
        f"Warning: {address} is beyond loopback, and this server has no TLS, so tokens travel "
        "unencrypted. Put a reverse proxy with TLS before it, as docs/service.md shows."
    )


def _announce(
    service: Service, listener: socket.socket, on_link: Callable[[str], object] | None
) -> None:
    address, port = listener.getsockname()[:2]
    host = f"[{address}]" if ":" in address else address
    url = f"http://{'localhost' if address in ('0.0.0.0', '::') else host}:{port}"
    log.info("Serving %s on the database %s.", url, service.database.name)
    if warning := exposure_warning(address):
        log.warning(warning)
    if list_tokens(service.database):
        return
    if on_link is None:
        log.info("There is no token yet. Make one with `puzzleq token create NAME --role admin`.")
    else:
        with suppress(UsageError):  # Another server was quicker.
            secret = create_token(service.database, "admin", "admin")
            log.info("Made the first token, `admin`. This link signs in, and is shown only once:")
            on_link(f"{url}/sign-in?token={secret}")


@contextmanager
def _keeping_a_worker(service: Service, concurrency: int | None) -> Iterator[None]:
    def watch() -> None:
        said = None
        with service.backend.local_worker(concurrency) as worker:
            while not service.stopping.is_set():
                try:
                    if not any(alive.slots for alive in service.backend.workers()):
                        worker.ensure_running()
                except PuzzleqError as error:
                    if str(error) != said:
                        log.warning("%s", said := str(error))
                service.stopping.wait(_WATCH_SECONDS)

    thread = threading.Thread(target=watch, daemon=True)
    thread.start()
    try:
        yield
    finally:
        service.stopping.set()
        thread.join()
