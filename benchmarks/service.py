"""What `puzzleq serve` adds to the local commands' cost. It prints Markdown.

Run it from the root of the checkout, on Linux, with redis-server and PostgreSQL installed:

    .venv/bin/python -m benchmarks.service [PART...] [--on sqlite|postgresql] [--rows N]
"""

import filecmp
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import click
import httpx

import puzzleq
from benchmarks.bench import PUZZLEQ, PeakMemory
from tests.servers import Postgres, Redis, eventually, free_port

Figures = Iterator[tuple[str, str]]

SLOTS = 2
BOARDS = 100
CLIENTS = 50
CROWD_SECONDS = 20


class Site:
    """An empty deployment with a server and a warm worker."""

    def __init__(self, folder: Path, urls: dict[str, str], rows: int) -> None:
        self.folder, self.rows = folder, rows
        self.local = {"PUZZLEQ_HOME": str(folder / "home"), "PUZZLEQ_URL": "", **urls}
        token = self.command(self.local, "token", "create", "bench").strip()
        self.port = free_port()
        self.remote = {"PUZZLEQ_URL": f"http://127.0.0.1:{self.port}", "PUZZLEQ_TOKEN": token}

    def command(self, env: dict[str, str], *arguments: object) -> str:
        program = [PUZZLEQ, *map(str, arguments)]
        options = {"env": os.environ | env, "cwd": self.folder, "stderr": subprocess.DEVNULL}
        return subprocess.check_output(program, text=True, **options)

    def http(self) -> httpx.Client:
        headers = {"Authorization": f"Bearer {self.remote['PUZZLEQ_TOKEN']}"}
        return httpx.Client(base_url=self.remote["PUZZLEQ_URL"], headers=headers, timeout=300)

    @contextmanager
    def running(self) -> Iterator[None]:
        with (
            self._background("worker", "--concurrency", SLOTS),
            self._background("serve", "--no-worker", "--port", self.port) as server,
        ):
            self._memory = PeakMemory(server.pid)
            eventually(self._has_a_worker)
            yield

    def bulk(self) -> Figures:
        """Rows up, solved and down again: by the commands on each back end, and by plain HTTP."""
        for name, count in (("tenth.csv", self.rows // 10), ("all.csv", self.rows)):
            puzzleq.generate("bulls", count=count, seed=1, out=self.folder / name)
        self._by_commands(self.remote, "tenth.csv")
        self._by_http("tenth.csv")
        before = self._megabytes()
        local = self._by_commands(self.local, "all.csv")
        yield f"{self.rows:,} rows up, solved and down, local commands", f"{local:.1f} s"
        for name, way in (
            ("The same commands through the server", lambda f: self._by_commands(self.remote, f)),
            ("The same by plain HTTP", self._by_http),
        ):
            seconds = way("all.csv")
            yield name, f"{seconds:.1f} s (×{seconds / local:.2f})"
        self.command(self.local, "export", self._downloaded_batch, "-o", "check.csv")
        if not filecmp.cmp(self.folder / "out.csv", self.folder / "check.csv", shallow=False):
            raise RuntimeError("the download differs from the local export")
        peaks = f"{before:.0f} → {self._megabytes():.0f} MB"
        yield "The server's peak memory, after a tenth of the rows and after all", peaks
        with self.http() as http:
            for name, query in (
                ("The dashboard's page of the last jobs", f"cursor={self.rows - 50}"),
                ("Its page for an outcome that no job has", "outcome=unsolvable"),
                ("Its page for a kind that no job has", "kind=tilt"),
            ):
                took = [http.get(f"/batches/last/jobs?{query}").raise_for_status() for _ in "123"]
                yield name, _milliseconds([response.elapsed.total_seconds() for response in took])

    def board(self) -> Figures:
        """From the POST of a random 4×4 board to the answer with its result."""
        boards = puzzleq.generate("sliding", count=BOARDS + 10, shape="4x4", seed=1)
        whole, search = [], []
        with self.http() as http:
            for board in boards:
                started = time.perf_counter()
                made = http.post("/api/v1/batches", json=[board]).raise_for_status()
                http.get(made.headers["Location"], params={"wait": 300})
                job = http.get(f"{made.headers['Location']}/jobs/1").json()
                whole.append(time.perf_counter() - started)
                search.append(job["seconds"])
        yield "One 4×4 board from POST to its result, median", _milliseconds(whole[10:])
        yield "Its search alone", _milliseconds(search[10:])

    def crowd(self) -> Figures:
        """Each client submits, then waits or polls until its batch is finished, again and again."""
        rows = puzzleq.generate("sliding", count=200, shape="3x3", seed=1)
        end = time.monotonic() + CROWD_SECONDS

        def client(number: int) -> list[bool]:
            answers = []
            with self.http() as http:
                while time.monotonic() < end:
                    try:
                        answer = http.post("/api/v1/batches", json=rows).raise_for_status()
                        answers.append(True)
                        place, wait = answer.headers["Location"], 30 * (number % 2)
                        while not answer.json()["finished"]:
                            time.sleep(0.1)
                            answer = http.get(place, params={"wait": wait}).raise_for_status()
                            answers.append(True)
                    except httpx.HTTPError:
                        answers.append(False)
            return answers

        with ThreadPoolExecutor(CLIENTS) as threads:
            answers = [ok for some in threads.map(client, range(CLIENTS)) for ok in some]
        failed = f"{answers.count(False):,} of {len(answers):,}"
        yield f"Failed requests of {CLIENTS} clients that submit, wait and poll", failed

    def _by_commands(self, env: dict[str, str], file: str) -> float:
        started = time.perf_counter()
        batch = self.command(env, "submit", file).strip()
        self.command(env, "wait", batch)
        self.command(env, "export", batch, "-o", "out.csv")
        return time.perf_counter() - started

    def _by_http(self, file: str) -> float:
        started = time.perf_counter()
        with self.http() as http, (self.folder / file).open("rb") as body:
            place = http.post("/api/v1/batches", content=body).headers["Location"]
            self._downloaded_batch = place.rpartition("/")[2]
            while not http.get(place, params={"wait": 60}).json()["finished"]:
                pass
            with (
                http.stream("GET", f"{place}/export") as rows,
                (self.folder / "out.csv").open("wb") as out,
            ):
                out.writelines(rows.raise_for_status().iter_bytes())
        return time.perf_counter() - started

    def _megabytes(self) -> float:
        self._memory.sample()
        return self._memory.megabytes

    def _has_a_worker(self) -> bool:
        with suppress(httpx.TransportError), self.http() as http:
            return bool(http.get("/api/v1/workers").json())
        return False

    @contextmanager
    def _background(self, *arguments: object) -> Iterator[subprocess.Popen[bytes]]:
        program = [PUZZLEQ, *map(str, arguments)]
        with subprocess.Popen(
            program, env=os.environ | self.local, stderr=subprocess.DEVNULL
        ) as process:
            try:
                yield process
            finally:
                process.terminate()


def _milliseconds(seconds: list[float]) -> str:
    return f"{statistics.median(seconds) * 1000:.0f} ms"


PARTS = ("bulk", "board", "crowd")


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--on", type=click.Choice(["sqlite", "postgresql"]), help="Only this deployment.")
@click.option("--rows", default=1_000_000, help="The size of the part `bulk`.")
def main(parts: tuple[str, ...], on: str | None, rows: int) -> None:
    columns = {}
    for name in [on] if on else ["sqlite", "postgresql"]:
        with ExitStack() as stack:
            urls = {"PUZZLEQ_DATABASE_URL": "", "PUZZLEQ_BROKER_URL": ""}
            if name == "postgresql":
                database = stack.enter_context(Postgres(durable=True)).new_database()
                urls = dict(zip(urls, (database, stack.enter_context(Redis()).url), strict=True))
            site = Site(Path(stack.enter_context(tempfile.TemporaryDirectory())), urls, rows)
            stack.enter_context(site.running())
            columns[name] = dict(pair for part in parts or PARTS for pair in getattr(site, part)())
    print(f"| | {' | '.join(columns)} |\n| --- |{' ---: |' * len(columns)}")
    for figure in columns[name]:
        print(f"| {figure} | {' | '.join(column[figure] for column in columns.values())} |")


if __name__ == "__main__":
    main()
