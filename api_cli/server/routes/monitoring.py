"""For load balancers and Prometheus."""

import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from fastapi import APIRouter, Request, Response
from prometheus_client import CollectorRegistry, Metric
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.exposition import choose_encoder
from prometheus_client.registry import Collector

from puzzleq.api_cli.server.access import Caller, Who
from puzzleq.api_cli.server.schemas import gives_file
from puzzleq.models.records import Batch
from puzzleq.models.search import OUTCOMES, STATUSES
from puzzleq.models.store.database import Database
from puzzleq.models.store.results import count_outcomes
from puzzleq.models.store.tokens import find_token

router = APIRouter(tags=["monitoring"])


@router.get("/healthz", openapi_extra={"security": []})
def health(request: Request) -> dict[str, str]:
    """200 if the server can use its database, and else 503."""
    find_token(request.state.service.database, "")
    return {"status": "ok"}


@router.get("/metrics", **gives_file(["text/plain"]))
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
