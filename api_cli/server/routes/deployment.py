"""The workers, and the kinds of puzzle."""

from dataclasses import asdict
from typing import Any

from fastapi import APIRouter

from puzzleq.api_cli.server.access import Who

router = APIRouter(tags=["deployment"])


@router.get("/workers")
def workers(caller: Who) -> list[dict[str, Any]]:
    """The live workers, and what each slot does."""
    return list(map(asdict, caller.workers()))
