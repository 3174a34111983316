"""Filling the dashboard's templates, which escape every value."""

import secrets
from typing import Any
from urllib.parse import urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from jinja2 import Environment, PackageLoader, StrictUndefined

from puzzleq.api_cli.common import phrases
from puzzleq.api_cli.common.wire import API
from puzzleq.api_cli.reports import wording
from puzzleq.api_cli.server.access import csrf_token

FORM_COOKIE = "puzzleq_sign_in"  # The sign-in form's CSRF token is made from it.

_LABELS = {
    "use --keep-going": "tick “Keep going”",
    "--name": "name",
    "--time-limit": "“Seconds a job”",
    "--node-limit": "“Nodes a job”",
    "--kind": "the kind",
}


def _query(**values: object) -> str:
    return urlencode({name: value for name, value in values.items() if value}, doseq=True)


def _with_labels(message: str) -> str:
    """A message that names the options as the forms do."""
    for flag, label in _LABELS.items():
        message = message.replace(flag, label)
    return message


def _readable(value: object) -> object:
    return phrases.printable(value) if type(value) is str else value


_templates = Environment(
    loader=PackageLoader("puzzleq.api_cli.server"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=_readable,
)
_templates.globals.update(API=API, phrases=phrases, words=wording, query=_query)
_templates.filters.update(clip=phrases.clip, grouped="{:,}".format, with_labels=_with_labels)


def page(request: Request, template: str, status: int = 200, **values: object) -> Response:
    caller = getattr(request.state, "caller", None)
    shared = {"caller": caller, "csrf": caller and csrf_token(caller.session)}
    markup = _templates.get_template(template).render(shared | values, path=request.scope["path"])
    return HTMLResponse(markup, status)


def go_to(path: str) -> Response:
    return RedirectResponse(path, 303)


def set_cookie(request: Request, response: Response, name: str, value: str, days: int) -> None:
    is_secure = request.scope["scheme"] == "https"
    response.set_cookie(name, value, days * 86_400, httponly=True, samesite="lax", secure=is_secure)


def sign_in_page(request: Request, status: int, then: str, complaint: str = "") -> Response:
    seed = request.cookies.get(FORM_COOKIE, "")
    seed = seed if seed.isascii() and seed.isalnum() else secrets.token_hex(16)
    values = {"then": then, "complaint": complaint, "csrf": csrf_token(seed)}
    response = page(request, "sign_in.html", status, **values)
    set_cookie(request, response, FORM_COOKIE, seed, days=1)
    return response


def problem_page(request: Request, problem: dict[str, Any]) -> Response:
    if problem["status"] != 401:
        return page(request, "problem.html", problem["status"], problem=problem)
    asked = f"{request.url.path}?{request.url.query}".removesuffix("?")
    return sign_in_page(request, 401, asked if request.method == "GET" else "/")
