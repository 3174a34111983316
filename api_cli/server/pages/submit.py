"""The form that submits a file or pasted puzzles."""

import io
import re
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.datastructures import UploadFile

from puzzleq.api_cli.server.access import Caller, Who
from puzzleq.api_cli.server.pages.forms import Posted, checked, typed
from puzzleq.api_cli.server.pages.rendering import go_to, page
from puzzleq.api_cli.server.parameters import Submission
from puzzleq.api_cli.server.problems import Refusal, as_problem
from puzzleq.api_cli.server.streams import Upload
from puzzleq.models.errors import PuzzleqError, UsageError
from puzzleq.models.kinds import all_kinds, optional_fields

router = APIRouter()

_WORD = re.compile(r"'[^']+'|\S+")  # Quoted as in a message's advice.


@router.get("/submit")
def form(caller: Who, request: Request) -> Response:
    caller.require_submit()
    return _form(request, {})


@router.post("/submit")
def submit(caller: Who, request: Request, form: Posted) -> Response:
    fields, file = typed(form), form.get("file")
    chosen = file if isinstance(file, UploadFile) and file.filename else None
    warnings: list[str] = []
    try:
        batch_id = _submit(caller, fields, chosen, warnings)
    except (PuzzleqError, Refusal, RequestValidationError) as error:
        return _form(request, fields, as_problem(error), had_file=chosen is not None)
    if warnings:
        return page(request, "warnings.html", 201, batch=caller.status(batch_id), warnings=warnings)
    return go_to(f"/batches/{batch_id}")


def _submit(
    caller: Caller, fields: dict[str, str], file: UploadFile | None, warnings: list[str]
) -> int:
    given: dict[str, Any] = {name: fields[name] for name in fields if name != "puzzles"}
    words = _WORD.findall(fields.get("column", "").replace("--column", ""))
    given["column"] = [word.strip("'") for word in words]
    options = checked(Submission, given)
    if (file is None) == ("puzzles" not in fields):
        raise UsageError("Choose a file or paste puzzles" + (", not both." if file else "."))
    if file is None:
        upload = Upload(io.BytesIO(fields["puzzles"].encode(errors="replace")), "pasted")
    else:
        upload = Upload(file.file, str(file.filename)[-255:])
    return options.submit(caller, upload, warnings.append)


def _form(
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
        kinds=all_kinds(),
        optional_fields=optional_fields(),
    )
