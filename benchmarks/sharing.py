"""How batches share two slots, and how a long search spreads and survives. It prints Markdown.

Run it as `throughput.py` is run. It needs the cases in ../shared.
"""

import csv
import time
from functools import partial
from pathlib import Path

import psutil

from benchmarks.bench import Bench, Figures, command_for, generated
from tests.servers import Postgres, Redis, eventually, kill_all
from tests.shared import SHARED

PROOF = 13  # Of Korf and Felner's boards.
_EASIEST = 40  # It needs the tables, and little more.


class Parts:
    def __init__(self, folder: Path, redis: Redis, postgres: Postgres | None) -> None:
        self._folder = folder
        self._bench = partial(Bench, folder, redis, postgres)
        self._proof_seconds = 0.0

    def shares(self) -> Figures:
        quick = generated(self._folder, 8_000, "sliding", "--shape=4x4")
        warm_up = generated(self._folder, 200, "sliding", "--shape=4x4")
        with self._bench() as bench, bench.worker(2, warm_up):
            bench.solve(self._warm_up())
            alone = bench.solve(quick)[0]
            long = bench.command("submit", generated(self._folder, 120, "sliding", "--shape=5x5"))
            client = bench.client
            eventually(
                lambda: sum(s.seconds for s in client.status(long.output.strip()).searches) > 10,
                300,
            )
            beside = bench.solve(quick)[0]
            first = bench.solve(quick, "--priority=1")[0]
        yield "8,000 4×4 boards alone, seconds", f"{alone:.1f}"
        for name, seconds in (
            ("beside 120 searches of a minute", beside),
            ("with `--priority 1`", first),
        ):
            yield f"The same {name}", f"{seconds:.1f} (×{seconds / alone:.2f})"

    def spread(self) -> Figures:
        times = []
        for slots in (1, 2):
            with self._bench() as bench, bench.worker(slots, self._warm_up()):
                times.append(bench.solve(self._board(), "--time-limit=3600")[0])
                self._proof_seconds = bench.client.job("last", 1).seconds or 0
        one, two = times
        yield "One proof, one → two slots, seconds", f"{one:.1f} → {two:.1f} ({one / two:.2f}×)"

    def survival(self) -> Figures:
        """What is done again is what the killed slots had used since their last save."""
        if not self._proof_seconds:
            list(self.spread())
        with self._bench() as bench:
            client, worker = bench.client, bench.start("worker", "--concurrency=2")
            batch = client.submit(self._board(), time_limit=3600)

            def saved() -> float:
                return sum(search.seconds for search in client.status(batch).searches)

            eventually(lambda: saved() > 0.75 * self._proof_seconds, 4 * self._proof_seconds)
            time.sleep(0.9)  # Late in a turn.
            slots = psutil.Process(worker.pid).children()
            kill_all([psutil.Process(worker.pid), *slots])
            worker.communicate()
            [alive] = client.workers()
            kept, lost = saved(), sum(chunk.seconds for chunk in alive.running)
            client.wait(batch, concurrency=2)
            job = client.job(batch, 1)
            if not job.matches:
                raise RuntimeError(f"the proof went wrong: {job}")
        yield "Every process killed: seconds of search kept, and lost", f"{kept:.1f}, {lost:.1f}"
        yield (
            "Its CPU seconds, undisturbed → killed",
            f"{self._proof_seconds:.1f} → {job.seconds:.1f}",
        )

    def _warm_up(self) -> Path:
        return self._board(_EASIEST)

    def _board(self, number: int = PROOF) -> Path:
        with (SHARED / "cases/korf_felner_24.csv").open(newline="") as cases:
            rows = list(csv.reader(cases))
        file = self._folder / f"proof-{number}.csv"
        with file.open("w", newline="") as out:
            csv.writer(out).writerows([rows[0], rows[number]])
        return file


if __name__ == "__main__":
    command_for(Parts, __doc__)()
