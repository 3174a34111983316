"""The options that requests carry. Each has the name of a keyword of `Client`."""

from typing import IO, Any

from pydantic import BaseModel, ConfigDict, Field

from puzzleq.api_cli.readers.options import Warn
from puzzleq.api_cli.server.access import Caller
from puzzleq.api_cli.server.limits import PAGE_ROWS
from puzzleq.models.records import JobFilter
from puzzleq.models.results import Options

LARGEST = 2**62


class Strict(BaseModel):
    """A mistyped option is refused, not ignored."""

    model_config = ConfigDict(extra="forbid")


class Filters(Strict):
    status: str | None = None
    outcome: str | None = None
    kind: str | None = None
    mismatches: bool = False

    def wanted(self) -> JobFilter:
        return JobFilter(self.status, self.outcome, self.kind, self.mismatches)


class Paging(Strict):
    cursor: int = Field(0, ge=0, le=LARGEST, description="The `next_cursor` of the page before.")
    limit: int = Field(100, ge=1, le=PAGE_ROWS)


class JobPaging(Filters, Paging):
    pass


class Retry(Filters):
    algorithm: str | None = None
    time_limit: float | None = None
    node_limit: int | str | None = Field(None, union_mode="left_to_right")
    rows: str | None = Field(None, description="Such as `3,10-20`.")


class Change(Strict):
    priority: int


class Search(Strict):
    name: str | None = None
    priority: int = 0
    algorithm: str | None = None
    time_limit: float | None = None
    node_limit: int | None = None


class Submission(Search):
    """Any other option fills an optional field, as in `goal=first`."""

    model_config = ConfigDict(extra="allow")

    keep_going: bool = False
    from_batch: str | None = Field(None, description="Take a stored batch in place of the body.")
    kind: str | None = None
    input_format: str | None = None
    encoding: str | None = None
    column: list[str] = Field([], description="FIELD=NAME, once for each field.")
    fields: str | None = None
    filename: str = Field("upload", max_length=255, description="What messages call the body.")

    def submit(self, caller: Caller, file: IO[bytes] | None, on_warning: Warn) -> int:
        """`file` is open, and the other options go in as `defaults`: nothing names a path."""
        options: dict[str, Any] = {name: getattr(self, name) for name in Submission.model_fields}
        del options["filename"]
        if self.time_limit is None:
            options["time_limit"] = min(Options.time_limit, caller.service.limits.max_time_limit)
        return caller.submit(file, defaults=self.model_extra, on_warning=on_warning, **options)
