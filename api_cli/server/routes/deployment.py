"""The deployment as a whole: its workers, kinds, defaults, health and metrics."""

import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from fastapi import Request, Response
from fastapi.responses import JSONResponse
from prometheus_client import CollectorRegistry, Metric
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.exposition import choose_encoder
from prometheus_client.registry import Collector

from puzzleq.api_cli.client.kinds import KindEntry
from puzzleq.api_cli.server.access import ANYONE, READER, Caller, Who
from puzzleq.api_cli.server.router import Router
from puzzleq.api_cli.server.routes import api_router
from puzzleq.api_cli.server.schemas import gives, gives_file
from puzzleq.models.options import Options
from puzzleq.models.records import Batch, Worker
from puzzleq.models.search import OUTCOMES, STATUSES
from puzzleq.models.store.database import Database
from puzzleq.models.store.results import count_outcomes
from puzzleq.models.store.tokens import find_token

route = api_router("deployment")
root_route = Router(tags=["monitoring"])


@route("GET /workers", READER, **gives(list[Worker]))
def workers(caller: Who) -> list[Worker]:
    """The live workers, and what each slot does."""
    return caller.workers()


@route("GET /kinds", READER, **gives(list[KindEntry]))
def kinds(caller: Who) -> list[dict[str, Any]]:
    """The kinds of puzzle, with their fields and algorithms, and where each comes from."""
    return caller.kinds()


@route("GET /defaults", READER, **gives(Options))
async def defaults(caller: Who) -> Options:
    """The options of a batch that is submitted without any."""
    return caller._defaults()


@route("GET /broker", READER, status_code=204)
def broker(caller: Who) -> None:
    """204 if the server can reach its broker, and otherwise 503."""
    caller._require_broker()


@root_route("GET /openapi.json", READER, include_in_schema=False)
def openapi(request: Request) -> Response:
    return JSONResponse(request.app.openapi())


@root_route("GET /healthz", ANYONE)
def health(request: Request) -> dict[str, str]:
    """200 if the server can use its database, and otherwise 503."""
    find_token(request.app.state.service.database, "")
    return {"status": "ok"}


@root_route("GET /metrics", READER, **gives_file(["text/plain"]))
def metrics(caller: Who, request: Request) -> Response:
    """The whole deployment's figures, which are the same on each of its servers."""
    registry = CollectorRegistry()
    registry.register(_Deployment(caller))
    encode, media_type = choose_encoder(request.headers.get("Accept", ""))
    return Response(encode(registry), media_type=media_type)


class _Deployment(Collector):
    def __init__(self, caller: Caller) -> None:
        self._caller = caller

    def collect(self) -> Iterator[Metric]:
        batches, workers = self._caller.batches(), self._caller.workers()
        jobs = {str(state): sum(getattr(batch, state) for batch in batches) for state in STATUSES}
        yield _family("jobs", "Jobs in the stored batches.", "state", jobs)
        yield _family("results", "Jobs that are done.", "outcome", self._outcomes(batches))
        now = time.time()
        ages = [now - batch.submitted_at for batch in batches if batch.queued and not batch.paused]
        yield GaugeMetricFamily(
            "puzzleq_oldest_waiting_seconds",
            "The age of the oldest batch that has queued jobs and is not paused.",
            max([0, *ages]),
        )
        yield GaugeMetricFamily("puzzleq_workers", "Live workers.", len(workers))
        busy = sum(len(worker.running) for worker in workers)
        idle = max(0, sum(worker.slots for worker in workers) - busy)
        yield _family("slots", "Slots of the live workers.", "state", {"busy": busy, "idle": idle})

    def _outcomes(self, batches: Sequence[Batch]) -> Mapping[str, int]:
        total = Counter(dict.fromkeys(map(str, OUTCOMES), 0))
        for batch in batches:
            version = batch.done, batch.saved_at
            total.update(_outcomes_of(self._caller.service.database, batch.id, version))
        return total


@lru_cache(100_000)
def _outcomes_of(database: Database, batch_id: int, version: object) -> Mapping[str, int]:
    """A batch's results are counted again only when they have changed."""
    return count_outcomes(database, batch_id)


def _family(name: str, help: str, label: str, values: Mapping[str, int]) -> Metric:
    family = GaugeMetricFamily(f"puzzleq_{name}", help, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
