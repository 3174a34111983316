"""Reading a form that a page has posted."""

from collections.abc import AsyncIterator, Mapping
from typing import Annotated, TypeVar

from fastapi import Depends, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ValidationError
from starlette.datastructures import FormData

from puzzleq.api_cli.server.access import Who
from puzzleq.api_cli.server.limits import PASTED_BYTES

M = TypeVar("M", bound=BaseModel)


async def _posted(request: Request, caller: Who) -> AsyncIterator[FormData]:
    with caller.service.uploads.place():
        async with request.form(max_files=1, max_fields=50, max_part_size=PASTED_BYTES) as form:
            yield form


Posted = Annotated[FormData, Depends(_posted)]


def typed(form: FormData) -> dict[str, str]:
    """The fields that were filled in."""
    return {name: text for name, text in form.items() if isinstance(text, str) and text.strip()}


def checked(model: type[M], fields: Mapping[str, object]) -> M:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        faults = [{**fault, "loc": ("form", *fault["loc"])} for fault in error.errors()]
        raise RequestValidationError(faults) from None
