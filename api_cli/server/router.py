"""Declaring a route or a page, which can't be done without saying who may use it."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from fastapi import FastAPI

from puzzleq.api_cli.server.access import ANYONE, Permission

F = TypeVar("F", bound=Callable[..., Any])


class Rule(NamedTuple):
    """What the gate checks before a route runs."""

    permission: Permission
    is_upload: bool = False  # Its body may be as large as `max_body_mb`.


class Router:
    """The routes of one module. `shared` and `own` are FastAPI's keywords for a route."""

    def __init__(self, prefix: str = "", **shared: Any) -> None:
        self._prefix, self._shared = prefix, shared
        self._routes: list[tuple[str, str, Rule, Callable[..., Any], dict[str, Any]]] = []

    def __call__(
        self, route: str, permission: Permission, is_upload: bool = False, **own: Any
    ) -> Callable[[F], F]:
        """Use it as `@route("POST /batches/{batch}/pause", OWNER)`."""

        def add(function: F) -> F:
            method, path = route.split()
            rule = Rule(permission, is_upload)
            self._routes.append((method, self._prefix + path, rule, function, self._shared | own))
            return function

        return add

    def add_to(self, app: FastAPI) -> None:
        for method, path, rule, function, keywords in self._routes:
            security: list[Any] = [] if rule.permission is ANYONE else [{"token": []}]
            extra = {"security": security, "x-permission": rule.permission.value}
            described = keywords | {"openapi_extra": extra | keywords.get("openapi_extra", {})}
            app.add_api_route(path, function, methods=[method], **described)
            app.state.rules[method, path] = rule
