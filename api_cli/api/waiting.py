"""Following a batch until it is finished."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from puzzleq.api_cli.api.local_worker import LocalWorker
from puzzleq.api_cli.common.deadline import within
from puzzleq.models.errors import DatabaseGone, Unreachable, WaitTimeout
from puzzleq.models.progress import OnProgress, Progress
from puzzleq.models.records import Batch, Worker

_LONGEST_POLL_SECONDS = 0.2


def progress_of(batch: Batch, alive: Sequence[Worker]) -> Progress:
    """How far `batch` is, and what it waits for."""
    solving = Progress("solving", batch.total - batch.unfinished, batch.total, batch=batch)
    if batch.finished:
        return replace(solving, phase="finished")
    if obstacle := _obstacle(batch, alive):
        return _blocked(batch, obstacle)
    if waits := [chunk for worker in alive for chunk in worker.running if chunk.activity]:
        furthest = max(waits, key=lambda chunk: -1 if chunk.share is None else chunk.share)
        return replace(
            solving, phase="preparing", waiting_for=furthest.activity, share=furthest.share
        )
    return solving


def _obstacle(batch: Batch, alive: Sequence[Worker]) -> str | None:
    if not alive:
        resume = f"puzzleq run --resume {batch.id}"
        return f"No worker is alive. Start `puzzleq worker`, or use `{resume}`."
    stuck = [worker for worker in alive if worker.obstacle]
    for worker in stuck:  # One of several matters only to a batch whose jobs it holds.
        if len(stuck) == len(alive) or any(chunk.batch == batch.id for chunk in worker.running):
            return f"Worker {worker.name} is held up. {worker.obstacle}"
    return None


def _blocked(batch: Batch, why: str) -> Progress:
    still = replace(batch, jobs_per_second=None)
    return Progress("blocked", batch.total - batch.unfinished, batch.total, why, batch=still)


def wait_for(
    batch: Batch,
    look: Callable[[], tuple[Batch, Sequence[Worker]]],
    timeout: float | None,
    started: float,
    local: LocalWorker | None,
    tell: OnProgress,
) -> Batch:
    """Call `look` until `batch` is finished. `local` works on it whenever no other worker does."""
    now = progress_of(batch, [])
    while not batch.finished:
        waited = time.monotonic() - started
        try:
            batch, alive = within(None if timeout is None else timeout - waited, look)
        except DatabaseGone:
            raise
        except Unreachable as error:
            now = _blocked(batch, str(error))
        else:
            now = progress_of(batch, alive)
            if batch.finished:
                break
            if local and not any(worker.slots for worker in alive):
                local.ensure_running()
                if not alive:
                    now = replace(now, phase="starting", waiting_for=None)
        tell(now)
        if timeout is not None and waited >= timeout:
            raise WaitTimeout(
                f"Batch {batch.id} still has {batch.unfinished:,} job(s) "
                f"to go after {timeout:g} s. They stay queued."
            )
        time.sleep(min(0.02 + waited / 100, _LONGEST_POLL_SECONDS))
    tell(now)
    return batch
