"""How far a batch is, in words and as JSON."""

from typing import Any

from api_cli.terminal import duration
from models.records import Batch, Worker
from models.results import STATUSES

_BAR_WIDTH = 20


def title(batch: Batch) -> str:
    return f"Batch {batch.id}" + (f" ({batch.name})" if batch.name else "")


def counts(batch: Batch) -> str:
    """`90 done, 10 queued`, and then what needs a look."""
    text = ", ".join(f"{n:,} {status}" for status in STATUSES if (n := getattr(batch, status)))
    flaws = {"at a limit": batch.limits, "against `expected`": batch.mismatches}
    if any(flaws.values()):
        text += f" ({', '.join(f'{n:,} {flaw}' for flaw, n in flaws.items() if n)})"
    return text


def seconds_left(batch: Batch) -> float | None:
    rate = batch.jobs_per_second
    return batch.unfinished / rate if rate else None


def pace(batch: Batch) -> str | None:
    """The rate and the time left, where they are known."""
    rate, left = batch.jobs_per_second, seconds_left(batch)
    if rate is None or left is None:
        return None
    return f"{rate:,.{0 if rate >= 100 else 2}f} jobs/s, about {duration(left)} left"


def progress_line(batch: Batch, obstacle: str | None, with_bar: bool) -> str:
    settled = batch.total - batch.unfinished
    text = f"{settled:,}/{batch.total:,} jobs"
    if with_bar:
        filled = _BAR_WIDTH * settled // batch.total
        text = f"{'█' * filled}{'░' * (_BAR_WIDTH - filled)} {text}"
    detail = obstacle or pace(batch)
    return f"{text}: {detail}" if detail else text


def worker_warning(batch_id: int, alive: list[Worker]) -> str | None:
    """Why no worker will take the batch's jobs, if that is so."""
    if not alive:
        resume = f"puzzleq run --resume {batch_id}"
        return f"No worker is alive. Start `puzzleq worker`, or use `{resume}`."
    if not any(worker.slots for worker in alive):
        return "No worker can reach its broker. They go on as soon as it answers."
    return None


def as_json(batch: Batch) -> dict[str, Any]:
    names = ("id", "name", "total", *STATUSES, "limits", "mismatches", "finished", "kinds")
    timing = {
        "submitted_at": batch.submitted_at,
        "jobs_per_second": batch.jobs_per_second,
        "seconds_left": seconds_left(batch),
    }
    return {name: getattr(batch, name) for name in names} | timing
