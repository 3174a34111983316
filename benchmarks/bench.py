"""Running puzzleq's commands for the queue's benchmarks, with their time and peak memory."""

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import click
import psutil

from puzzleq import Client
from tests.servers import Postgres, Redis, eventually

PUZZLEQ = str(Path(sys.executable).with_name("puzzleq"))

Figures = Iterator[tuple[str, str]]


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str


class PeakMemory:
    """The highest resident memory of a process or of any one of its children."""

    def __init__(self, pid: int) -> None:
        self.megabytes = 0.0
        self._process = psutil.Process(pid)

    def sample(self) -> None:
        # Unlike `ru_maxrss`, this mark does not inherit the size of the process that forked it.
        with suppress(psutil.Error, OSError):
            for process in (self._process, *self._process.children()):
                for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
                    if line.startswith("VmHWM:"):
                        self.megabytes = max(self.megabytes, int(line.split()[1]) / 1024)


class Bench:
    """An empty deployment: on SQLite and files, or on PostgreSQL and Redis."""

    def __init__(self, folder: Path, redis: Redis, postgres: Postgres | None) -> None:
        self.home = folder / secrets.token_hex(4)
        self.home.mkdir()
        self._postgres = postgres
        self.database_url = self.new_database()
        broker_url = redis.url if postgres else None
        self.client = Client(home=self.home, database_url=self.database_url, broker_url=broker_url)
        self._env = os.environ | {
            "PUZZLEQ_HOME": str(self.home),
            "PUZZLEQ_DATABASE_URL": self.database_url,
            "PUZZLEQ_BROKER_URL": broker_url or "",
        }

    def __enter__(self) -> "Bench":
        return self

    def __exit__(self, *exception: object) -> None:
        self.client.close()
        shutil.rmtree(self.home)

    def new_database(self) -> str:
        if self._postgres:
            return self._postgres.new_database().replace("postgresql:", "postgresql+psycopg:")
        return f"sqlite:///{self.home / secrets.token_hex(4)}.db"

    def command(self, *arguments: object, watch_memory: bool = False) -> Cost:
        started = time.perf_counter()
        process = self.start(*arguments)
        peak = PeakMemory(process.pid)

        def watch() -> None:
            while process.returncode is None:
                peak.sample()
                time.sleep(0.05)

        if watch_memory:
            threading.Thread(target=watch, daemon=True).start()
        output, errors = process.communicate()
        if process.returncode:
            raise RuntimeError(f"puzzleq {arguments} failed: {errors}")
        return Cost(time.perf_counter() - started, peak.megabytes, output)

    @contextmanager
    def worker(self, slots: int, warm_up: Path) -> Iterator[PeakMemory]:
        """A worker that has already solved `warm_up`. Its peak memory is known once it ends."""
        process = self.start("worker", "--concurrency", slots)
        peak = PeakMemory(process.pid)
        try:
            eventually(self.client.workers)
            self.solve(warm_up)
            yield peak
            peak.sample()
        finally:
            process.terminate()
            process.communicate()

    def solve(self, file: Path, *options: str, watch_memory: bool = False) -> tuple[float, Cost]:
        """The seconds from starting `submit` to the last result stored, and what `submit` cost."""
        started = time.time()
        submit = self.command("submit", file, *options, watch_memory=watch_memory)
        batch = self.client.wait(submit.output.strip(), start_worker=False)
        if not batch.succeeded:
            raise RuntimeError(f"not every job succeeded: {batch}")
        return time.time() - started, submit

    def start(self, *arguments: object) -> subprocess.Popen[str]:
        return subprocess.Popen(
            [PUZZLEQ, *map(str, arguments)],
            env=self._env,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )


def generated(folder: Path, rows: int, *kind_and_options: str) -> Path:
    """A file of random puzzles, the same in every run."""
    file = folder / f"{'_'.join(kind_and_options)}-{rows}.csv"
    if not file.exists():
        generate = ["generate", *kind_and_options, f"--count={rows}", f"--seed={rows}", "-o", file]
        subprocess.run([PUZZLEQ, *generate], check=True, capture_output=True)
    return file


def command_for(parts_class: Any, help: str | None) -> click.Command:
    """A command that prints the `Figures` of the class's public methods, for both deployments."""
    names = [name for name in vars(parts_class) if not name.startswith("_")]

    @click.command(help=help)
    @click.argument("parts", nargs=-1, type=click.Choice(names))
    @click.option("--on", type=click.Choice(["sqlite", "postgresql"]), help="Only this deployment.")
    def main(parts: tuple[str, ...], on: str | None) -> None:
        with (
            tempfile.TemporaryDirectory() as folder,
            Redis() as redis,
            Postgres(durable=True) as postgres,
        ):
            servers = {"sqlite": None, "postgresql": postgres}
            columns = {
                n: parts_class(Path(folder), redis, s)
                for n, s in servers.items()
                if on in (None, n)
            }
            print(f"| | {' | '.join(columns)} |\n| --- |{' ---: |' * len(columns)}")
            for part in parts or names:
                figures = [dict(getattr(column, part)()) for column in columns.values()]
                for name in figures[0]:
                    print(f"| {name} | {' | '.join(f[name] for f in figures)} |", flush=True)

    return main
