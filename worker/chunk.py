"""Solving one chunk, from claim to save."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NoReturn, TypeVar

from puzzleq.models.errors import DISK_FAULTS, SolverFailed, Unreachable
from puzzleq.models.kinds.guard import described
from puzzleq.models.progress import Activity
from puzzleq.models.records import Job
from puzzleq.models.settings import cache_folder
from puzzleq.models.store import leases
from puzzleq.models.store.database import Database
from puzzleq.models.store.dispatch import CHUNK_SECONDS, Outlook, look_out
from puzzleq.models.store.leases import Claim, Lease
from puzzleq.models.store.rescue import MAX_CRASHES
from puzzleq.models.store.results import failure, save_or_fail
from puzzleq.search.budget import FIRST_TURN, LOAD_SECONDS, Interrupted, is_exhaustion
from puzzleq.worker.heartbeat import TURN_SECONDS, Heartbeat
from puzzleq.worker.note import Note
from puzzleq.worker.outage import Outage
from puzzleq.worker.outfit import Outfit
from puzzleq.worker.runner import Runner

T = TypeVar("T")

# After this long, finished jobs are saved and unstarted ones go back to the queue.
_HAND_BACK_SECONDS = 2 * CHUNK_SECONDS
_GRACE_SECONDS = 0.4  # For a search to hand over, once its worker stops or its batch is held.
_RETRY_SECONDS = 0.25

log = logging.getLogger("puzzleq")


class ChunkRun:
    """One slot's work under one lease."""

    def __init__(
        self,
        database: Database,
        outfit: Outfit,
        lease: Lease,
        note: Note,
        publish_more: Callable[[], None],
        is_fresh: bool = False,
    ) -> None:
        """`is_fresh` says that this process has solved no job, so none can have leaked in it."""
        self.is_fresh = is_fresh
        self.wants_fresh_process = False  # If set, the next slot process takes over the lease.
        self.is_stopping = False  # Set from outside, to save what is done and end.
        self._database = database
        self._outfit = outfit
        self._lease = lease
        self._note = note
        self._publish_more = publish_more
        self._heartbeat = Heartbeat(database, lease, self._look_out)
        self._outage, self._disk_outage, self._lock_outage = (
            Outage(resource, self._note_obstacle) for resource in ("database", "disk", "solver")
        )
        self._finished: list[Job] = []
        self._work: Claim
        self._runner: Runner
        self._started = 0.0
        self._must_end_at: float | None = None

    def run(self) -> None:
        claim = partial(leases.claim, self._database, self._lease, self._outfit.profile)
        work = None
        try:
            work = self._patiently(self._outage, claim)
            if work is None or not work.jobs:  # The batch may have been deleted just now.
                return
            self._work, self._started = work, time.monotonic()
            self._runner = Runner(work.options, self._notify, self._pulse, self._outfit.solvers)
            with self._heartbeat:
                self._patiently(self._outage, partial(self._outfit.note_on, self._database, work))
                self._solve_all()
                if not self.wants_fresh_process and not self._save():
                    log.info("Dropped a chunk of batch %d, as its lease has ended.", work.batch_id)
        except Interrupted:
            log.warning(
                "Stopped while the database was down. The chunk runs again when its lease ends."
            )
        finally:  # Free the jobs now: reference cycles keep this object alive for a long time.
            self._finished.clear()
            if work:
                self._work = replace(work, jobs=[])

    def _solve_all(self) -> None:
        finished, note, clock = self._finished, self._note, time.monotonic
        budget, plug_ins = self._runner.budget, self._outfit.plug_ins
        ends_at = self._started + _HAND_BACK_SECONDS
        note.time_limit[0] = budget.time_limit
        try:
            if self._work.crashes == MAX_CRASHES - 1 and not self.is_fresh:
                self._leave_to_fresh_process()
            for row, kind, puzzle, expected in self._work.jobs:
                note.row[0] = row
                if plug_ins:
                    note.heard_at[0] = clock() if kind in plug_ins else 0.0
                try:
                    result = self._solve(row, kind, puzzle, expected)
                except Unreachable:
                    self._notify(Activity("waiting for the disk"))
                    again = partial(self._solve, row, kind, puzzle, expected)
                    result = self._patiently(self._disk_outage, again)
                finished.append(result)
                self.is_fresh = False
                is_last = len(self._work.jobs) == 1 or budget.has_spoilt_process
                if is_last or self.is_stopping or clock() > ends_at:
                    break
        except Interrupted:
            pass
        finally:
            note.row[0], note.heard_at[0] = 0, 0.0
            if budget.has_spoilt_process:
                note.retire()

    def _solve(self, row: int, kind: str, puzzle: str, expected: str | None) -> Job:
        attempt = self._work.earlier_attempts.get(row, 0) + 1
        turn = self._work.turns.get(row, FIRST_TURN)
        try:
            return self._runner.solve_job(row, kind, puzzle, expected, attempt, None, None, turn)
        except Interrupted:
            raise
        except SolverFailed as error:
            reason = str(error)
        except BaseException as error:
            if isinstance(error, OSError) and error.errno in DISK_FAULTS:
                raise Unreachable(
                    f"Can't write to the cache {cache_folder()}: {error.strerror}. "
                    "Free some space there, or set PUZZLEQ_CACHE to another folder."
                ) from error
            reason = f"the solver raised {described(error)}"
        outside = self._outfit.solvers.usable.get(self._work.options.algorithm)
        ran_here = outside is None or outside.kind != kind  # A keeper restarts its own process.
        if ran_here and not self.is_fresh and is_exhaustion(reason):
            self._leave_to_fresh_process()
        return failure(row, attempt, reason)

    def _leave_to_fresh_process(self) -> NoReturn:
        """Pass the next job to a new process, as earlier jobs may have leaked in this one."""
        self._hand_back()
        self.wants_fresh_process = True
        self._note.retire()
        raise Interrupted

    def _note_obstacle(self) -> None:
        self._note.obstacle = (
            self._outage.cause or self._disk_outage.cause or self._lock_outage.cause
        )

    def _look_out(self) -> Outlook:
        row = self._note.row[0]
        return look_out(self._database, self._outfit.abilities, self._work.batch_id, row)

    def _notify(self, activity: Activity) -> None:
        """A slow preparation is under way. The other jobs needn't wait for it."""
        self._heartbeat.activity = activity
        self._note.time_limit[0] = LOAD_SECONDS  # The watchdog must let a plug-in compile.
        self._lock_outage.set(activity.obstacle)
        self._hand_back()
        if self.is_stopping or self._heartbeat.is_void or self._heartbeat.must_stop:
            raise Interrupted

    def _pulse(self) -> None:
        """Called between the slices of a search, to tell it when to hand over, or to end it."""
        heartbeat, budget, now = self._heartbeat, self._runner.budget, time.monotonic()
        heartbeat.activity = None
        self._note.heard_at[0] = self._note.heard_at[0] and now
        self._note.time_limit[0] = budget.time_limit
        must_end = self.is_stopping or heartbeat.must_stop
        self._must_end_at = (self._must_end_at or now + _GRACE_SECONDS) if must_end else None
        if heartbeat.is_void or now > (self._must_end_at or now):
            raise Interrupted
        if must_end or heartbeat.outlook or now > self._started + _HAND_BACK_SECONDS:
            self._hand_back()
        if must_end or heartbeat.outlook:
            is_owed, spread = heartbeat.outlook or (False, 1)
            turns_left = (budget.time_limit - budget.turn.seconds - budget.seconds()) / TURN_SECONDS
            budget.may_pause, budget.must_pause = True, must_end or is_owed
            budget.spread = 1 if budget.node_limit else max(min(spread, int(turns_left)), 1)

    def _hand_back(self) -> None:
        """Save the finished jobs and queue the unstarted ones, keeping only the one under way."""
        with self._note.in_our_code():
            if len(self._work.jobs) == 1:
                return
            if not self._save(keep_next=True):
                raise Interrupted
            self._work = replace(self._work, jobs=[self._work.jobs[len(self._finished)]])
            self._started = time.monotonic()
            self._finished.clear()
            if not self.is_stopping:
                self._publish_more()

    def _save(self, keep_next: bool = False) -> bool:
        work, seconds = self._work, time.monotonic() - self._started
        if self._outfit.has_changed(work.options.algorithm):  # Either version may have run.
            self._finished.clear()
            self._note.retire()
            if keep_next:
                raise Interrupted

        def save(jobs: Sequence[Job]) -> bool:
            handover = self._runner.handover if jobs and jobs[-1].status == "done" else None
            return leases.save(
                self._database, self._lease, work, jobs, seconds, keep_next, handover
            )

        attempt = partial(save_or_fail, self._database, work.batch_id, self._finished, save)
        saved = self._patiently(self._outage, attempt)
        if failures := [job for job in saved or () if job.status == "failed"]:
            message = "Batch %d: %d failed, from row %d on: %s"
            log.warning(message, work.batch_id, len(failures), failures[0].row, failures[0].reason)
        return saved is not None

    def _patiently(self, outage: Outage, action: Callable[[], T]) -> T:
        """Repeat `action` until it succeeds. An outage is not the fault of any job.

        Importing tenacity for this would add 78 ms to the start of every worker.
        """
        while True:
            with outage.tolerated():
                return action()
            if self.is_stopping:
                raise Interrupted
            time.sleep(_RETRY_SECONDS)
