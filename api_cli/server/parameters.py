"""The options that requests carry. Each has the name of a keyword of `Client`."""

from typing import IO, Any

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, Field

from puzzleq.api_cli.input.hints import Warn
from puzzleq.api_cli.server.access import Caller
from puzzleq.api_cli.server.limits import PAGE_ROWS
from puzzleq.models.errors import UsageError
from puzzleq.models.kinds import optional_fields
from puzzleq.models.options import JobFilter

LARGEST = 2**62


class Strict(BaseModel):
    """A mistyped option is refused, not ignored."""

    model_config = ConfigDict(extra="forbid")


async def refuse_strays(request: Request) -> None:
    """The same for a route that has no model: `cancel?rows=1` must not cancel every row."""
    route = request.scope["route"]
    takes = {parameter.name: parameter.field_info for parameter in route.dependant.query_params}
    if any(isinstance(field.annotation, type(Strict)) for field in takes.values()):
        return
    if strays := [name for name in request.query_params if name not in takes]:
        raise RequestValidationError([{"loc": ("query", strays[0]), "type": "extra_forbidden"}])
    if route.body_field is None and (await request.body()).strip() not in (b"", b"{}", b"null"):
        raise UsageError("This route takes no body. /openapi.json lists the options of each.")


class Filters(Strict):
    status: str | None = None
    outcome: str | None = None
    kind: str | None = None
    mismatches: bool = False

    def wanted(self) -> JobFilter:
        return JobFilter.take(self.model_dump())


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
    node_limit: int | float | None = Field(None, union_mode="left_to_right")  # As 1e6.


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
        """`file` is open, and any other option must be an optional field: nothing names a path."""
        extra, known = self.model_extra or {}, [field.name for field in optional_fields()]
        if unknown := [name for name in extra if name not in known]:
            advice = f"The optional fields are {', '.join(known)}."
            raise UsageError(f"{unknown[0]!r:.60} is not an option or an optional field. {advice}")
        options: dict[str, Any] = {name: getattr(self, name) for name in Submission.model_fields}
        del options["filename"]
        return caller.submit(file, on_warning=on_warning, **options, **extra)
