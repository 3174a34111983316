"""The keeper: a process that runs one solver for a slot, and enforces its limits from outside.

It is a process of its own so that it can end the solver after the slot has been killed.
"""

import json
import math
import os
import selectors
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import asdict
from multiprocessing.connection import Connection

import psutil

from puzzleq.models.search import time_ran_out, wall_time_ran_out
from puzzleq.models.solver_file import OutsideSolver
from puzzleq.search.budget import LOAD_SECONDS, is_exhaustion, wall_limit
from puzzleq.worker.outside import messages
from puzzleq.worker.outside.messages import Reply, Task
from puzzleq.worker.outside.process_tree import ProcessTree

MAX_OUTPUT_MB = 10
_GRACE_SECONDS = 1.0  # Lets a heuristic search stop by itself, so that its host stays loaded.
_POLL_SECONDS = 0.02
_MB = 2**20
_KEPT_ERRORS = 4096  # Bytes.


class Keeper:
    def __init__(self, solver: OutsideSolver, slot: Connection) -> None:
        self._solver = solver
        self._slot = slot
        self._tree = ProcessTree()
        self._child: subprocess.Popen[bytes] | None = None
        self._memory_mb = solver.memory_mb or psutil.virtual_memory().total // 2 // _MB
        self._output, self._errors, self._printed = bytearray(), b"", 0

    def serve(self, task: Task) -> Reply:
        """If a host fails after serving other jobs, it may have leaked, so retry in a fresh one."""
        is_used = self._child is not None and not self._tree.has_ended()
        reply = self._attempt(task)
        has_crashed = reply.failure and self._child is None
        if is_used and (has_crashed or is_exhaustion(reply.failure + reply.limit)):
            self.end()
            return self._attempt(task)
        return reply

    def _attempt(self, task: Task) -> Reply:
        try:
            reply = self._run_command(task) if self._solver.command else self._call_host(task)
        except OSError as error:
            self.end()
            return Reply(failure=f"can't be started: {error.filename}: {error.strerror}")
        if reply.seconds > task.time_limit and not (reply.limit or reply.failure):
            return reply._replace(limit=time_ran_out(task.time_limit))
        return reply

    def end(self) -> None:
        """End the solver and all that it has started."""
        self._tree.end()
        if child := self._child:
            self._child = None
            for pipe in (child.stdin, child.stdout, child.stderr):
                assert pipe is not None
                pipe.close()

    def _run_command(self, task: Task) -> Reply:
        self._slot.send(None)
        limits = {
            "SOLVER_TIME_LIMIT": f"{task.time_limit:g}",
            "SOLVER_NODE_LIMIT": str(task.node_limit or ""),
        }
        before = self._tree.seconds()
        self._start(self._solver.command, limits)
        text = "".join(f"{field}\n" for field in task.fields.values())
        stop = self._watch(text, task, before + task.time_limit)
        self.end()
        reply = stop or messages.read_command(bytes(self._output))
        return reply._replace(seconds=self._tree.seconds() - before)

    def _call_host(self, task: Task) -> Reply:
        if self._child is None or self._tree.has_ended():
            self.end()
            self._start((sys.executable, "-P", "-u", "-m", f"{__package__}.host"), {})
            loaded = self._exchange(asdict(self._solver), None, math.inf)
            if loaded.failure or loaded.limit:
                self.end()
                return loaded
            self._tree.look_for_more(at_once=True)  # What they have spent so far is off the clock.
        self._slot.send(None)
        before = self._tree.seconds()
        grace = _GRACE_SECONDS if self._solver.heuristic else 0
        reply = self._exchange(task, task, before + task.time_limit + grace)
        return reply._replace(seconds=max(self._tree.seconds() - before, 0))

    def _exchange(self, request: object, task: Task | None, last_second: float) -> Reply:
        if stop := self._watch(f"{json.dumps(request, default=str)}\n", task, last_second):
            self.end()
            return stop
        return messages.read_host(bytes(self._output))

    def _start(self, command: tuple[str, ...], env: dict[str, str]) -> None:
        solver = self._solver
        environment = os.environ | env | dict(solver.env)
        self._child = self._tree.start(command, solver.file.parent, environment)

    def _watch(self, text: str, task: Task | None, last_second: float) -> Reply | None:
        """Give the child `text` and wait for its output. If that does not come, return why.

        There is no `task` while a host loads. `last_second` is a deadline in the tree's CPU time.
        """
        child, is_host = self._child, not self._solver.command
        assert child is not None
        assert child.stdin and child.stdout and child.stderr  # noqa: PT018
        self._output, self._errors, self._printed = bytearray(), b"", 0
        unsent = text.encode()
        started = looked = time.monotonic()
        with selectors.DefaultSelector() as selector:
            selector.register(child.stdin, selectors.EVENT_WRITE)
            for source in (child.stdout, child.stderr, self._slot, self._tree):
                selector.register(source, selectors.EVENT_READ)
            while True:
                has_ended = self._tree.has_ended()
                if has_ended:
                    self._tree.end()  # So no more can be written, and the rest is read below.
                ready = selector.select(0 if has_ended else _POLL_SECONDS)
                for key, _ in ready:
                    if key.fileobj is self._slot:
                        raise EOFError  # A waiting slot sends nothing, so it has exited.
                    if key.fileobj is child.stdin:
                        if not (unsent := _write(key.fd, unsent)):
                            selector.unregister(child.stdin)
                            if not is_host:
                                child.stdin.close()
                    elif key.fileobj is self._tree:
                        self._tree.reap()
                    elif not self._read(key.fd, key.fileobj is child.stdout):
                        selector.unregister(key.fileobj)
                if self._printed > MAX_OUTPUT_MB * _MB:
                    return Reply(failure=f"printed more than {MAX_OUTPUT_MB} MB of output")
                if is_host and self._output.endswith(b"\n"):
                    return None
                if has_ended and not ready:
                    return self._crash(child.returncode) if child.returncode or is_host else None
                if (now := time.monotonic()) >= looked + _POLL_SECONDS:
                    looked = now
                    if stop := self._overrun(task, now - started, last_second):
                        return stop

    def _read(self, descriptor: int, is_output: bool) -> bool:
        data = os.read(descriptor, 65_536)
        self._printed += len(data)
        if is_output:
            self._output += data
        else:
            self._errors = (self._errors + data)[-_KEPT_ERRORS:]
        return bool(data)

    def _overrun(self, task: Task | None, waited: float, last_second: float) -> Reply | None:
        self._tree.look_for_more()
        if self._tree.holds_more_than(self._memory_mb * _MB):
            return Reply(limit=f"the memory limit of {self._memory_mb:,.0f} MB ran out")
        if task is None:
            is_late = waited > LOAD_SECONDS
            return Reply(failure=f"did not load in {LOAD_SECONDS} s") if is_late else None
        if self._tree.seconds() > last_second:
            return Reply(limit=time_ran_out(task.time_limit))
        if waited > (wall := wall_limit(task.time_limit)):
            return Reply(limit=wall_time_ran_out(wall))
        return None

    def _crash(self, code: int) -> Reply:
        names = {-number.value: number.name for number in signal.Signals}
        how = f"exited with code {code}" if code >= 0 else f"was killed by {names.get(code, -code)}"
        errors = self._solver.without_secrets(self._errors.decode(errors="replace"))
        return Reply(failure=how + messages.tail(errors))


def _write(descriptor: int, data: bytes) -> bytes:
    """What is left to write. A solver need not read its input."""
    try:
        return data[os.write(descriptor, data) :]
    except BlockingIOError:
        return data
    except BrokenPipeError:
        return b""


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    slot = Connection(sys.stdin.fileno())
    solver, task = slot.recv()
    keeper = Keeper(solver, slot)
    try:
        with suppress(EOFError, ConnectionError):
            while True:
                slot.send(keeper.serve(task))
                _, task = slot.recv()
    finally:
        keeper.end()
        os._exit(0)


if __name__ == "__main__":
    main()
