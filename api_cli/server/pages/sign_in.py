"""Signing a browser in and out."""

import re

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool

from puzzleq.api_cli.server.access import COOKIE, require_csrf
from puzzleq.api_cli.server.pages.forms import Posted, typed
from puzzleq.api_cli.server.pages.rendering import FORM_COOKIE, go_to, set_cookie, sign_in_page
from puzzleq.api_cli.server.problems import log
from puzzleq.models.store.tokens import find_token
from puzzleq.models.tokens import digest

router = APIRouter()

_OWN_PATH = re.compile(r"/(?![/\\])[!-~]*")


@router.get("/sign-in")
def by_link(request: Request, token: str = "") -> Response:
    return _sign_in(request, token, "/") if token else sign_in_page(request, 200, "/")


@router.post("/sign-in")
async def by_form(request: Request) -> Response:
    async with request.form(max_files=0) as form:
        fields = typed(form)
        require_csrf(request, request.cookies.get(FORM_COOKIE, ""), form.get("csrf"))
    then = fields["then"] if _OWN_PATH.fullmatch(fields.get("then", "")) else "/"
    return await run_in_threadpool(_sign_in, request, fields.get("token", ""), then)


@router.post("/sign-out")
def sign_out(form: Posted) -> Response:
    response = go_to("/sign-in")
    response.delete_cookie(COOKIE, httponly=True)
    return response


def _sign_in(request: Request, secret: str, then: str) -> Response:
    session = digest(secret.strip())
    if (token := find_token(request.state.service.database, session)) is None:
        return sign_in_page(request, 401, then, "That token is wrong, or it was revoked.")
    log.info("%s signed in.", token.name)
    response = go_to(then)
    set_cookie(request, response, COOKIE, session, days=30)
    return response
