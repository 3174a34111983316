"""A timeout for a call that may hang, as on a frozen server."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from puzzleq.models.errors import WaitTimeout

T = TypeVar("T")

_LEAST_SECONDS = 2.0  # Even with no time left, a healthy server gets to answer.


def within(seconds: float | None, call: Callable[[], T]) -> T:
    """What `call` returns. After `seconds`, abandon its thread and raise `WaitTimeout`."""
    if seconds is None:
        return call()
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    if not wait([outcome], min(max(seconds, _LEAST_SECONDS), threading.TIMEOUT_MAX)).done:
        raise WaitTimeout("The database did not answer before the timeout. Check its server.")
    return outcome.result()
