"""What a request may ask of a server."""

import math
from dataclasses import asdict, dataclass

from puzzleq.models.errors import UsageError
from puzzleq.models.messages import option

SMALL_BODY_BYTES = 1 << 20  # Of any request that is no upload.
PASTED_BYTES = 16 << 20
SILENT_SECONDS = 60  # How long an upload or a download may stand still.
TRANSFERS = 64  # Uploads at once, and as many downloads.
WAIT_SECONDS = 300
PAGE_ROWS = 1_000
COMPARED_BATCHES = 20


@dataclass(frozen=True)
class Limits:
    """Those that are options of `serve`."""

    max_body_mb: int = 1024
    max_time_limit: float = 3600.0
    max_waiting: int = 256

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if not 0 < value < math.inf:
                raise UsageError(f"{option(name)} is {value}. Give a number above 0.")
