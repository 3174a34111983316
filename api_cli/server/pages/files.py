"""The style sheet, the scripts, the icon and the frame of a report."""

from importlib.resources import files

from fastapi import APIRouter, Request, Response

from puzzleq.api_cli.server.routes.jobs import REPORT_POLICY

router = APIRouter()

_OWN = files("puzzleq.api_cli.server") / "static"
_REPORT_STYLE = files("puzzleq.api_cli.output.report") / "templates" / "page.css"
_KEPT = {"Cache-Control": "private, max-age=300"}


@router.get("/static/site.css")
def style() -> Response:
    """The dashboard looks like the report, as it starts from the report's own styles."""
    both = _REPORT_STYLE.read_bytes() + (_OWN / "site.css").read_bytes()
    return Response(both, headers=_KEPT, media_type="text/css")


@router.get("/static/site.js")
@router.get("/static/session.js")
def script(request: Request) -> Response:
    file = _OWN / request.scope["path"].rpartition("/")[2]
    return Response(file.read_bytes(), headers=_KEPT, media_type="text/javascript")


@router.get("/static/frame.html")
def frame() -> Response:
    """An empty page with a report's policy, into which the script puts one."""
    headers = _KEPT | {"Content-Security-Policy": REPORT_POLICY}
    return Response("<!doctype html>", headers=headers, media_type="text/html")


@router.get("/static/icon.svg")
def icon() -> Response:
    return Response((_OWN / "icon.svg").read_bytes(), headers=_KEPT, media_type="image/svg+xml")
