"""The routes of the API, with a module for each topic."""

from fastapi import Depends

from puzzleq.api_cli.client.operations import API
from puzzleq.api_cli.server.parameters import refuse_strays
from puzzleq.api_cli.server.router import Router


def api_router(tag: str) -> Router:
    return Router(API, tags=[tag], dependencies=[Depends(refuse_strays)])
