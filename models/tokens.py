"""A token: a secret that gives its holder a name and a role on a server."""

import getpass
import hashlib
import os
import secrets
from dataclasses import dataclass

ROLES = ("read", "submit", "admin")
MB = 1 << 20


@dataclass(frozen=True)
class Token:
    """What is known of a token. Its secret is not kept."""

    name: str  # The owner of the batches that it submits.
    role: str
    created_at: float

    @property
    def is_admin(self) -> bool:
        return self.role == "admin"


@dataclass(frozen=True)
class Quota:
    """What an owner has stored, and the limits on that."""

    rows: int
    bytes: int
    max_rows: int = 50_000_000
    max_mb: int = 10_000

    def has_room(self, rows: int, size: int) -> bool:
        return self.rows + rows <= self.max_rows and self.bytes + size <= self.max_mb * MB


def login_name() -> str:
    """Who works on the database itself, where there are no tokens."""
    try:
        return getpass.getuser().encode(errors="replace").decode()
    except (KeyError, OSError):  # As in a container, whose user may have no name.
        return f"user {os.getuid()}"


def new_secret(prefix: str = "pzq_") -> str:
    return prefix + secrets.token_urlsafe(32)


def digest(secret: str) -> str:
    """A secret has 256 random bits, so it needs neither a salt nor a slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
