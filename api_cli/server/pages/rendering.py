"""Filling the dashboard's templates, which escape every value."""

from typing import Any
from urllib.parse import urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from jinja2 import Environment, PackageLoader, StrictUndefined

from puzzleq.api_cli.client.wire import API
from puzzleq.api_cli.output import phrases
from puzzleq.api_cli.output.report import wording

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


def page(request: Request, template: str, status: int = 200, **values: Any) -> Response:
    """The page of a `batch` takes the address with its id, as `last` or a name may move on."""
    path, address = request.scope["path"], None
    if "batch" in values and "batch" in request.path_params:
        address = "/".join([f"/batches/{values['batch'].id}", *path.split("/")[3:]])
    shared = {"caller": getattr(request.state, "caller", None), "path": path, "address": address}
    return HTMLResponse(_templates.get_template(template).render(shared | values), status)


def go_to(path: str) -> Response:
    return RedirectResponse(path, 303)


def problem_page(request: Request, problem: dict[str, Any]) -> Response:
    template = "sign_in.html" if problem["status"] == 401 else "problem.html"
    return page(request, template, problem["status"], problem=problem)
