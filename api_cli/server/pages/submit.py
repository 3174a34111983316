"""The form that submits a file or pasted puzzles."""

import io
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.datastructures import UploadFile

from puzzleq.api_cli.server.access import SUBMITTER, Caller, Who
from puzzleq.api_cli.server.pages.rendering import Posted, checked, go_to, page, typed
from puzzleq.api_cli.server.parameters import Submission
from puzzleq.api_cli.server.problems import Refusal, as_problem
from puzzleq.api_cli.server.router import Router
from puzzleq.api_cli.server.streams import Upload
from puzzleq.models.errors import PuzzleqError, UsageError
from puzzleq.models.kinds import optional_fields
from puzzleq.models.messages import Message

route = Router(include_in_schema=False)


@route("GET /submit", SUBMITTER)
def form(caller: Who, request: Request) -> Response:
    return _form(caller, request, {})


@route("POST /submit", SUBMITTER, is_upload=True)
def submit(caller: Who, request: Request, form: Posted) -> Response:
    fields, file = typed(form), form.get("file")
    chosen = file if isinstance(file, UploadFile) and file.filename else None
    warnings: list[str] = []
    try:
        batch_id = _submit(caller, fields, chosen, warnings)
    except (PuzzleqError, Refusal, RequestValidationError) as error:
        return _form(caller, request, fields, as_problem(error), had_file=chosen is not None)
    if warnings:
        said = [Message(warning).as_json() for warning in warnings]
        return page(request, "warnings.html", 201, batch=caller.status(batch_id), warnings=said)
    return go_to(f"/batches/{batch_id}")


def _submit(
    caller: Caller, fields: dict[str, str], file: UploadFile | None, warnings: list[str]
) -> int:
    options = checked(Submission, {name: fields[name] for name in fields if name != "puzzles"})
    if (file is None) == ("puzzles" not in fields):
        raise UsageError("Choose a file or paste puzzles" + (", not both." if file else "."))
    if file is None:
        upload = Upload(io.BytesIO(fields["puzzles"].encode(errors="replace")), "pasted")
    else:
        upload = Upload(file.file, str(file.filename)[-255:])
    return options.submit(caller, upload, warnings.append)


def _form(
    caller: Caller,
    request: Request,
    fields: dict[str, str],
    problem: dict[str, Any] | None = None,
    had_file: bool = False,
) -> Response:
    return page(
        request,
        "submit.html",
        problem["status"] if problem else 200,
        typed=fields,
        problem=problem,
        had_file=had_file,
        defaults=caller._defaults(),
        mentioned=Message.from_json(problem["parts"]).options if problem else [],
        optional_fields=optional_fields(),
    )
