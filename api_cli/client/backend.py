"""What an operation is, and the choice of the back end that performs it."""

import inspect
import os
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from puzzleq.models.errors import UsageError
from puzzleq.models.records import Batch
from puzzleq.models.settings import Remote, Settings

if TYPE_CHECKING:
    from puzzleq.api_cli.client.local_backend import LocalBackend
    from puzzleq.api_cli.client.remote_backend import RemoteBackend

F = TypeVar("F", bound=Callable[..., Any])

API = "/api/v1"


class Operation(NamedTuple):
    """A method that works on the database, and the route that does the same on a server."""

    method: Callable[..., Any]
    verb: str
    path: str  # Under `API`. Arguments fill its {names}, and the other arguments go in the query.
    answer: str = ""  # The key of the route's JSON that holds the result, if not all of it does.
    has_body: bool = False  # The arguments go in a JSON body, as they may be too long for a query.
    is_repeatable: bool = False  # It is safe to send again if the answer is lost, as any GET is.


def operation(route: str, **how: Any) -> Callable[[F], F]:
    """Make a method an `Operation`. A client of a server calls `route` in place of its body."""

    def declare(method: F) -> F:
        verb, path = route.split()
        declared, signature = Operation(method, verb, path, **how), inspect.signature(method)

        @wraps(method)
        def perform(*given: Any, **keywords: Any) -> Any:
            bound = signature.bind(*given, **keywords)
            bound.apply_defaults()
            client = bound.arguments.pop("self")
            arguments = {k: v.id if isinstance(v, Batch) else v for k, v in bound.arguments.items()}
            return client._perform(declared, arguments)

        return cast(F, perform)

    return declare


def open_backend(
    home: str | os.PathLike[str] | None,
    database_url: str | None,
    broker_url: str | None,
    url: str | None,
    token: str | None,
) -> "LocalBackend | RemoteBackend":
    """Arguments take precedence over variables, and PUZZLEQ_URL over the other variables."""
    if home or database_url or broker_url:
        if url or token:
            raise UsageError("Give a server's `url` and `token`, or a database, not both.")
    elif remote := Remote.load(url, token):
        from puzzleq.api_cli.client.remote_backend import RemoteBackend

        return RemoteBackend(remote)
    from puzzleq.api_cli.client.local_backend import LocalBackend

    return LocalBackend(Settings.load(home, database_url, broker_url))
