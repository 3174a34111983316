"""The workers, and the kinds of puzzle."""

from dataclasses import asdict
from typing import Any

from fastapi import APIRouter

from puzzleq.api_cli.server.access import Who
from puzzleq.api_cli.server.schemas import gives
from puzzleq.models.records import Worker

router = APIRouter(tags=["deployment"])


@router.get("/workers", **gives(list[Worker]))
def workers(caller: Who) -> list[dict[str, Any]]:
    """The live workers, and what each slot does."""
    return list(map(asdict, caller.workers()))


@router.get("/kinds")
def kinds(caller: Who) -> list[dict[str, Any]]:
    """The kinds of puzzle, with their fields and algorithms, and where each comes from."""
    return caller.kinds()
