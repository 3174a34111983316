"""A token: a secret that gives its holder a name and a role on a server."""

import hashlib
import secrets
from dataclasses import dataclass

ROLES = ("read", "submit", "admin")


@dataclass(frozen=True)
class Token:
    """What is known of a token. Its secret is not kept."""

    name: str  # The owner of the batches that it submits.
    role: str
    created_at: float


def new_secret() -> str:
    return f"pzq_{secrets.token_urlsafe(32)}"


def digest(secret: str) -> str:
    """A secret has 256 random bits, so it needs neither a salt nor a slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
