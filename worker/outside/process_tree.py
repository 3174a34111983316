"""All the processes below this one: their CPU time, their memory and their end."""

import ctypes
import fcntl
import os
import resource
import signal
import subprocess
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

_IS_LINUX = sys.platform == "linux"
_PR_SET_CHILD_SUBREAPER = 36
_LOOKING_SHARE = 0.02  # The share of time spent on finding new processes, which lists them all.
_END_SECONDS = 5.0  # A process of another user can't be ended at all.


class ProcessTree:
    """A process has at most one. To a selector, it is ready when a child has ended."""

    def __init__(self) -> None:
        if _IS_LINUX:  # Orphans become our children, so that none can leave the tree.
            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))
        self._wakeups, waker = os.pipe()
        for descriptor in (self._wakeups, waker):
            os.set_blocking(descriptor, False)
        signal.set_wakeup_fd(waker, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        self._root: subprocess.Popen[bytes] | None = None
        self._tripwire: tuple[int, ...] = ()
        # Each with its own CPU time when it was last read. A parent comes before its children.
        self._members: dict[psutil.Process, float] = {}
        self._sampled = 0.0  # The time of earlier trees, and all that has been read in this one.
        self._unreported = 0.0  # The part of earlier trees' time that the system never gave us.
        self._next_look = 0.0

    def fileno(self) -> int:
        return self._wakeups

    def start(
        self, command: Sequence[str], folder: Path, env: Mapping[str, str]
    ) -> subprocess.Popen[bytes]:
        wire, _ = self._tripwire = os.pipe()
        root = self._root = subprocess.Popen(
            command,
            cwd=folder,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            pass_fds=[wire],
            process_group=0,
        )
        if sys.platform == "linux":  # If we are killed, the pipe closes and that kills the group.
            with suppress(ProcessLookupError):
                fcntl.fcntl(wire, fcntl.F_SETOWN, -root.pid)
                fcntl.fcntl(wire, fcntl.F_SETSIG, signal.SIGKILL)
                fcntl.fcntl(wire, fcntl.F_SETFL, os.O_ASYNC)
        assert root.stdin is not None
        os.set_blocking(root.stdin.fileno(), False)
        self._members = {psutil.Process(root.pid): 0.0}
        return root

    def has_ended(self) -> bool:
        """Whether the process that was started has ended. Its `returncode` is then set."""
        self.reap()
        return self._root is None or self._root.returncode is not None

    def reap(self) -> bool:
        """Collect the children that have ended, and return whether any is left."""
        with suppress(BlockingIOError):
            os.read(self._wakeups, 4096)
        try:
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if self._root and ended[0] == self._root.pid:
                    self._root.returncode = os.waitstatus_to_exitcode(ended[1])
        except ChildProcessError:
            return False
        return True

    def end(self) -> None:
        if self._root:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._root.pid, signal.SIGKILL)
        _kill(self._members)
        deadline = time.monotonic() + _END_SECONDS
        while self.reap() and time.monotonic() < deadline:
            _kill(psutil.Process().children(recursive=True))
            time.sleep(0.002)
        for descriptor in self._tripwire:
            os.close(descriptor)
        self._root, self._tripwire, self._members = None, (), {}
        self._sampled = self.seconds()
        self._unreported = self._sampled - _reaped_seconds()

    def look_for_more(self, at_once: bool = False) -> None:
        """Find the processes that have been started since, unless it is too soon to look again."""
        if at_once or time.monotonic() >= self._next_look:
            before = time.process_time()
            found = psutil.Process().children(recursive=True)
            found += [known for known in self._members if known.is_running()]  # Orphans too.
            self._members = {process: self._members.get(process, 0.0) for process in found}
            self._next_look = time.monotonic() + (time.process_time() - before) / _LOOKING_SHARE

    def seconds(self) -> float:
        """The CPU time of every process that has ever been in the tree.

        Linux adds the time of an ended child to its parent's. On macOS psutil gives that as 0,
        so the sum of each process's last reading is used instead.
        """
        total = _reaped_seconds() + self._unreported
        for process, before in self._members.items():
            with suppress(psutil.Error, OSError):
                times = process.cpu_times()
                own = _exact_seconds(process.pid) if _IS_LINUX else times.user + times.system
                total += own + times.children_user + times.children_system
                self._sampled += max(own - before, 0)
                self._members[process] = own
        return max(total, self._sampled)

    def holds_more_than(self, size: float) -> bool:
        """Whether the tree uses over `size` bytes. Counting shared pages once is slow to do."""
        if self._memory(shared_once=False) <= size:
            return False
        return not _IS_LINUX or len(self._members) == 1 or self._memory(shared_once=True) > size

    def _memory(self, shared_once: bool) -> int:
        total = 0
        for process in self._members:
            with suppress(psutil.Error):
                total += (
                    process.memory_full_info().pss if shared_once else process.memory_info().rss
                )
        return total


def _kill(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


def _reaped_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _exact_seconds(pid: int) -> float:
    """From the clock that `clock_getcpuclockid` would name, since /proc counts in hundredths."""
    return time.clock_gettime(~pid << 3 | 2)
