"""Solving one chunk, from claim to save."""

import errno
import logging
import time
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from puzzleq.models.errors import SolverFailed, Unreachable
from puzzleq.models.progress import Activity
from puzzleq.models.puzzles.kind import BadSolution
from puzzleq.models.records import Job
from puzzleq.models.settings import cache_folder
from puzzleq.models.store import leases
from puzzleq.models.store.database import Database
from puzzleq.models.store.dispatch import CHUNK_SECONDS
from puzzleq.models.store.leases import Claim, Lease, failure
from puzzleq.worker.heartbeat import Heartbeat
from puzzleq.worker.note import Note
from puzzleq.worker.outage import Outage
from puzzleq.worker.solvers import Runner
from puzzleq.worker.solvers.budget import Interrupted

T = TypeVar("T")

# After this long, finished jobs are saved and unstarted ones go back to the queue.
TURN_SECONDS = 2 * CHUNK_SECONDS
_RETRY_SECONDS = 0.25
_DISK_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)

log = logging.getLogger("puzzleq")


class ChunkRun:
    """One turn of one slot."""

    def __init__(
        self,
        database: Database,
        lease: Lease,
        note: Note,
        publish_more: Callable[[], None],
    ) -> None:
        self.is_stopping = False  # Set from outside, to save what is done and end the turn.
        self._database = database
        self._lease = lease
        self._note = note
        self._publish_more = publish_more
        self._heartbeat = Heartbeat(database, lease)
        self._outage, self._disk_outage, self._lock_outage = (
            Outage(resource, self._note_obstacle) for resource in ("database", "disk", "solver")
        )
        self._finished: list[Job] = []
        self._work: Claim
        self._started = 0.0

    def run(self) -> None:
        try:
            work = self._patiently(self._outage, lambda: leases.claim(self._database, self._lease))
            if work is None:
                return
            self._work, self._started = work, time.monotonic()
            with self._heartbeat:
                self._solve_all()
                if not self._save():
                    log.info("Dropped a chunk of batch %d: it is no longer ours.", work.batch_id)
        except Interrupted:
            log.warning("Stopped without the database. The chunk runs again when its lease ends.")

    def _solve_all(self) -> None:
        runner = Runner(self._work.options, self._notify, self._pulse)
        earlier_attempts = self._work.earlier_attempts
        finished, current_row, clock = self._finished, self._note.row, time.monotonic
        turn_ends = self._started + TURN_SECONDS
        try:
            for row, kind, puzzle, expected in self._work.jobs:
                current_row[0] = row
                attempt = earlier_attempts.get(row, 0) + 1
                try:
                    result = _solve(runner, row, attempt, kind, puzzle, expected)
                except Unreachable:
                    result = self._wait_for_disk(runner, row, attempt, kind, puzzle, expected)
                finished.append(result)
                if clock() > turn_ends or self.is_stopping or len(self._work.jobs) == 1:
                    break
        except Interrupted:
            pass
        finally:
            current_row[0] = 0

    def _wait_for_disk(
        self, runner: Runner, row: int, attempt: int, kind: str, puzzle: str, expected: str | None
    ) -> Job:
        def try_again() -> Job:
            self._notify(Activity("waiting for the disk"))
            return _solve(runner, row, attempt, kind, puzzle, expected)

        return self._patiently(self._disk_outage, try_again)

    def _note_obstacle(self) -> None:
        self._note.obstacle = (
            self._outage.cause or self._disk_outage.cause or self._lock_outage.cause
        )

    def _notify(self, activity: Activity) -> None:
        """A slow preparation is under way. The other jobs needn't wait for it."""
        self._heartbeat.activity = activity
        self._lock_outage.set(activity.obstacle)
        self._hand_back()
        self._end_if_told()

    def _pulse(self) -> None:
        """Called between the slices of a search, which goes on unless it is told to end."""
        self._heartbeat.activity = None
        self._end_if_told()
        if time.monotonic() > self._started + TURN_SECONDS:
            self._hand_back()

    def _end_if_told(self) -> None:
        if self.is_stopping or self._heartbeat.is_void:
            raise Interrupted

    def _hand_back(self) -> None:
        """Save the finished jobs and queue the unstarted ones, keeping only the one under way."""
        if len(self._work.jobs) == 1:
            return
        if not self._save(keep_next=True):
            raise Interrupted
        self._work = replace(self._work, jobs=[self._work.jobs[len(self._finished)]])
        self._started = time.monotonic()
        self._finished.clear()
        self._publish_more()

    def _save(self, keep_next: bool = False) -> bool:
        work, finished, seconds = self._work, list(self._finished), time.monotonic() - self._started

        def save() -> bool:
            return leases.save(self._database, self._lease, work, finished, seconds, keep_next)

        def save_what_can_be() -> bool:
            nonlocal finished
            try:
                return save()
            except Unreachable:
                raise
            except Exception as error:
                finished = self._failing_unstorable(error)
            try:
                return save()
            except Unreachable:
                raise
            except Exception as error:
                raise Unreachable(
                    f"Can't save even a failure: {_cause(error)}. Undo any change to the tables."
                ) from error

        saved = self._patiently(self._outage, save_what_can_be)
        if saved and (failures := [job for job in finished if job.status == "failed"]):
            message = "Batch %d: %d failed, from row %d on: %s"
            log.warning(message, work.batch_id, len(failures), failures[0].row, failures[0].reason)
        return saved

    def _failing_unstorable(self, error: Exception) -> list[Job]:
        """The finished jobs, with a failure for each that is to blame, or for all if none is."""
        finished = self._finished
        errors = (
            leases.unstorable(self._database, self._work.batch_id, finished) if finished else {}
        )
        errors = errors or {job.row: error for job in finished}
        return [
            failure(job.row, job.attempts, f"its result can't be saved: {_cause(errors[job.row])}")
            if job.row in errors
            else job
            for job in finished
        ]

    def _patiently(self, outage: Outage, action: Callable[[], T]) -> T:
        """Repeat `action` until it gets through. No job is to blame for an outage."""
        while True:
            with outage.tolerated():
                return action()
            if self.is_stopping:
                raise Interrupted
            time.sleep(_RETRY_SECONDS)


def _solve(
    runner: Runner, row: int, attempt: int, kind: str, puzzle: str, expected: str | None
) -> Job:
    try:
        return runner.solve_job(row, kind, puzzle, expected, attempt)
    except SolverFailed as error:
        return failure(row, attempt, str(error))
    except BadSolution as error:
        return failure(row, attempt, f"the solver's solution does not replay: {error}")
    except Exception as error:
        if isinstance(error, OSError) and error.errno in _DISK_FAULTS:
            raise Unreachable(
                f"Can't write to the cache {cache_folder()}: {error.strerror}. "
                "Free some space there, or set PUZZLEQ_CACHE to another folder."
            ) from error
        return failure(row, attempt, f"the solver raised {type(error).__name__}: {error}")


def _cause(error: Exception) -> str:
    """The database's own words, without the statement and its values."""
    inner = getattr(error, "orig", error)
    return f"{type(inner).__name__}: {inner}".partition("\n")[0]
