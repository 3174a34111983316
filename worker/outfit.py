"""What this worker brings to the work: its kinds, its solvers and its processor."""

import platform
from contextlib import suppress
from pathlib import Path

from puzzleq.models import __version__
from puzzleq.models.abilities import own_abilities, profile_of
from puzzleq.models.solver_file import load_solvers
from puzzleq.models.store.batches import note_setup
from puzzleq.models.store.database import Database
from puzzleq.models.store.leases import Claim


class Outfit:
    def __init__(self, home: Path) -> None:
        self.solvers = load_solvers(home)
        self.abilities = own_abilities(self.solvers.values())
        self.profile = profile_of(self.abilities)
        self._cpu = _cpu_model()
        self._noted: set[tuple[int, str]] = set()

    def note_on(self, database: Database, work: Claim) -> None:
        """Record with the batch what a reader needs to repeat it."""
        if (key := (work.batch_id, work.options.algorithm)) not in self._noted:
            solver = self.solvers.get(work.options.algorithm)
            description = solver.description if solver else None
            setup = {"version": __version__, "cpu": self._cpu, "solver": description}
            note_setup(database, work.batch_id, setup)
            self._noted.add(key)


def _cpu_model() -> str:
    with suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()
