"""The one place that decides who may do what."""

import time
from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated, Any

from fastapi import Depends, Request

from puzzleq.api_cli.client.client import BatchKey, Client
from puzzleq.api_cli.server.problems import Refusal
from puzzleq.api_cli.server.service import Service
from puzzleq.api_cli.server.view import VeiledView, View
from puzzleq.models.errors import UsageError
from puzzleq.models.messages import option
from puzzleq.models.progress import OnProgress
from puzzleq.models.records import Batch, NewJob, Order
from puzzleq.models.store.tokens import find_token
from puzzleq.models.tokens import Token

_TRUSTED_SECONDS = 1.0
_MAX_KEY_LENGTH = 255


class Caller(Client):
    """The `Client` of one request. It refuses what the request's token may not do."""

    def __init__(self, service: Service, secret: str, key: str | None = None) -> None:
        self.service = service
        self.secret = secret
        self._key = key
        self.token = self._look_up()
        self._backend = self.view = (View if self.is_admin else VeiledView)(service, self.token)

    def confirm(self) -> None:
        """For requests that last: raise if the token is revoked by now, or the server must end."""
        if self.service.stopping.is_set():
            raise Refusal(503, "The server is stopping. Try again in a moment.")
        if time.monotonic() > self._trusted_until:
            self._look_up()

    @property
    def may_submit(self) -> bool:
        return self.token.role != "read"

    @property
    def is_admin(self) -> bool:
        return self.token.is_admin

    def may_control(self, batch: Batch) -> bool:
        return self.is_admin or (self.may_submit and batch.owner == self.token.name)

    def require_submit(self) -> None:
        if not self.may_submit:
            raise Refusal(403, f"The token {self.token.name} may only read. Ask for another.")

    def controlled(self, batch: BatchKey) -> Batch:
        found = self.status(batch)
        if not self.may_control(found):
            owner = f"its owner, {found.owner}, or " if found.owner else ""
            raise Refusal(403, f"Only {owner}an admin may change batch {found.id}.")
        return found

    def cancel(self, batch: BatchKey) -> int:
        return super().cancel(self.controlled(batch))

    def delete(self, batch: BatchKey) -> None:
        super().delete(self.controlled(batch))

    def pause(self, batch: BatchKey) -> Batch:
        return super().pause(self.controlled(batch))

    def resume(self, batch: BatchKey = "last") -> Batch:
        return super().resume(self.controlled(batch))

    def priority(self, batch: BatchKey, priority: int) -> Batch:
        found = self.controlled(batch)
        if priority > found.priority:
            self._allow_priority(priority)
        return super().priority(found, priority)

    def retry(self, batch: BatchKey = "last", **options: Any) -> int:
        found = self.controlled(batch)
        if options.get("time_limit") not in (None, found.latest_options.time_limit):
            self._allow_time_limit(options["time_limit"])
        return super().retry(found, **options)

    def store(self, new_jobs: Iterable[NewJob], order: Order) -> int:
        """Store jobs that are valid already."""
        return self._store(new_jobs, order, lambda progress: None)

    def _store(self, new_jobs: Iterable[NewJob], order: Order, tell: OnProgress) -> int:
        self.require_submit()
        self._allow_priority(order.priority)
        self._allow_time_limit(order.options.time_limit)
        if self._key and not (self._key.isprintable() and len(self._key) <= _MAX_KEY_LENGTH):
            raise UsageError(
                f"An Idempotency-Key has up to {_MAX_KEY_LENGTH} printable characters."
            )
        return super()._store(new_jobs, replace(order, key=self._key or None), tell)

    def _allow_priority(self, priority: int) -> None:
        if priority > 0 and not self.is_admin:
            raise Refusal(403, "Only an admin may raise a priority above 0.")

    def _allow_time_limit(self, seconds: float) -> None:
        if seconds > (most := self.service.limits.max_time_limit):
            raise UsageError(
                f"{option('time_limit')} is {seconds:g}, "
                f"and this server allows {most:g} s. Give less."
            )

    def _look_up(self) -> Token:
        self._trusted_until = time.monotonic() + _TRUSTED_SECONDS
        token = find_token(self.service.database, self.secret)
        if token is None:
            raise _unknown("The token is wrong, or it was revoked.")
        return token


def identify(service: Service, request: Request) -> Caller:
    """Whoever the request's token or session belongs to.

    Nothing counts that a browser sends by itself, so another site or port can't act in its name.
    """
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        raise _unknown("Send a token as `Authorization: Bearer TOKEN`, or sign in.")
    return Caller(service, secret.strip(), request.headers.get("Idempotency-Key"))


def _unknown(cause: str) -> Refusal:
    fix = "`puzzleq token create NAME` makes one, where the server runs."
    return Refusal(401, f"{cause} {fix}", {"WWW-Authenticate": 'Bearer realm="puzzleq"'})


async def _caller(request: Request) -> Caller:
    caller: Caller = request.state.caller
    return caller


Who = Annotated[Caller, Depends(_caller)]
