"""The style sheet, the script and the icon."""

from importlib.resources import files

from fastapi import APIRouter, Response

router = APIRouter()

_OWN = files("puzzleq.api_cli.server") / "static"
_REPORT_STYLE = files("puzzleq.api_cli.reports") / "templates" / "page.css"
_KEPT = {"Cache-Control": "private, max-age=300"}


@router.get("/static/site.css")
def style() -> Response:
    """The dashboard looks like the report, as it starts from the report's own styles."""
    both = _REPORT_STYLE.read_bytes() + (_OWN / "site.css").read_bytes()
    return Response(both, headers=_KEPT, media_type="text/css")


@router.get("/static/site.js")
def script() -> Response:
    return Response((_OWN / "site.js").read_bytes(), headers=_KEPT, media_type="text/javascript")


@router.get("/static/icon.svg")
def icon() -> Response:
    return Response((_OWN / "icon.svg").read_bytes(), headers=_KEPT, media_type="image/svg+xml")
