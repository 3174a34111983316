"""Putting the routes and the pages together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from anyio import to_thread
from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from puzzleq.api_cli.client.wire import API
from puzzleq.api_cli.server.gate import Gate
from puzzleq.api_cli.server.limits import TRANSFERS
from puzzleq.api_cli.server.pages import batch, files, job, lists, sign_in, submit
from puzzleq.api_cli.server.parameters import refuse_strays
from puzzleq.api_cli.server.routes import batches, deployment, jobs, monitoring, values
from puzzleq.api_cli.server.schemas import PROBLEM
from puzzleq.api_cli.server.service import Service
from puzzleq.models import __version__

_QUICK_THREADS = 16


def create_app(service: Service) -> FastAPI:
    app = FastAPI(
        title="puzzleq",
        version=__version__,
        docs_url=None,  # These two pages would come from a CDN.
        redoc_url=None,
        lifespan=_with_threads,
        responses=PROBLEM,
        exception_handlers={HTTPException: _pass_on, RequestValidationError: _pass_on},
        generate_unique_id_function=lambda route: route.name,
    )
    app.add_middleware(Gate, service=service)
    for routes in (batches, jobs, deployment):
        app.include_router(routes.router, prefix=API, dependencies=[Depends(refuse_strays)])
    app.include_router(values.router, prefix=API)
    app.include_router(monitoring.router)
    for pages in (lists, batch, job, submit, sign_in, files):
        app.include_router(pages.router, include_in_schema=False)
    described = app.openapi()
    described["security"] = [{"token": []}]
    described["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    return app


@asynccontextmanager
async def _with_threads(app: FastAPI) -> AsyncIterator[None]:
    """Each upload and download holds a thread, and the other requests must still find one."""
    to_thread.current_default_thread_limiter().total_tokens = 2 * TRANSFERS + _QUICK_THREADS
    yield


async def _pass_on(request: Request, error: Exception) -> Any:
    """`Gate` answers every error, in one form."""
    raise error
