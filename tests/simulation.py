"""Slots that drive the real store and solve nothing, on a clock of their own."""

import itertools

from puzzleq import Worker
from puzzleq.models.abilities import profile_of
from puzzleq.models.records import NewJob, Order
from puzzleq.models.store import leases, shares, workers
from puzzleq.models.store.dispatch import dispatch
from puzzleq.models.store.leases import Lease
from puzzleq.models.store.submission import store_batch
from puzzleq.search import Options

PUZZLES = {"bulls": "1|1", "sliding": "1 2/0 3|1 2/3 0"}
_tokens = itertools.count(1)


def submit(database, jobs, kind="bulls", **order):
    new_jobs = [NewJob(None, kind, PUZZLES[kind], None, {})] * jobs
    return store_batch(database, new_jobs, Order(Options(), **order))


class Slots:
    def __init__(self, database, count, abilities=tuple(PUZZLES)):
        self.database, self.abilities = database, abilities
        self.worker = Worker(f"w{next(_tokens)}", "host", 1, count, 0, (), None, abilities)

    def claim_all(self):
        """A lease and its work, for each idle slot that gets some."""
        workers.report_alive(self.database, self.worker)
        for message in dispatch(self.database, self.abilities):
            lease = Lease(message.chunk_id, next(_tokens), self.worker.name)
            yield lease, leases.claim(self.database, lease, profile_of(self.abilities))

    def spend(self, work, seconds):
        with self.database.working() as db:
            shares.charge(db, work.batch_id, seconds)
