"""Signing a browser in and out. `static/session.js` is the browser's side."""

from fastapi import APIRouter, Request, Response

from puzzleq.api_cli.server.access import Who
from puzzleq.api_cli.server.pages.rendering import page
from puzzleq.api_cli.server.problems import Refusal
from puzzleq.models.store.tokens import end_session, start_session

router = APIRouter()


@router.get("/sign-in")
def form(request: Request) -> Response:
    return page(request, "sign_in.html", is_exposed="token" in request.query_params)


@router.post("/sign-in")
def sign_in(caller: Who) -> dict[str, str]:
    if (session := start_session(caller.service.database, caller.secret)) is None:
        raise Refusal(403, "A session can't start another. Sign in with a token.")
    return {"session": session}


@router.post("/sign-out", status_code=204)
def sign_out(caller: Who) -> None:
    end_session(caller.service.database, caller.secret)
