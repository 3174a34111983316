"""The worker that a server runs whenever no other has all of this machine's kinds and solvers."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from puzzleq.api_cli.server.problems import log
from puzzleq.api_cli.server.service import Service
from puzzleq.models.abilities import local_abilities
from puzzleq.models.errors import PuzzleqError

_WATCH_SECONDS = 1.0
_CATCHING_UP_SECONDS = 5.0  # For the live workers to notice a change in the file of solvers.


@contextmanager
def keeping_a_worker(service: Service, concurrency: int | None) -> Iterator[None]:
    thread = threading.Thread(target=_watch, args=(service, concurrency), daemon=True)
    thread.start()
    try:
        yield
    finally:
        service.stopping.set()
        thread.join()


def _watch(service: Service, concurrency: int | None) -> None:
    said, earlier, start_from = None, None, 0.0
    with service.backend.local_worker(concurrency) as worker:
        while not service.stopping.is_set():
            try:
                wanted = set(local_abilities("auto", service.backend.settings.home))
                if earlier not in (None, wanted):
                    start_from = time.monotonic() + _CATCHING_UP_SECONDS
                earlier, alive = wanted, [one for one in service.backend.workers() if one.slots]
                is_served = any(wanted.issubset(one.abilities) for one in alive)
                if not is_served and (not alive or time.monotonic() > start_from):
                    worker.ensure_running()
            except PuzzleqError as error:
                if str(error) != said:
                    log.warning("%s", said := str(error))
            service.stopping.wait(_WATCH_SECONDS)
