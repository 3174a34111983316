"""The tokens that let people use a server. Only a digest of each is stored."""

import re

from sqlalchemy import delete, insert, select
from sqlalchemy.exc import IntegrityError

from puzzleq.models.errors import NotFound, UsageError
from puzzleq.models.store.database import Database, Now
from puzzleq.models.store.tables import tokens
from puzzleq.models.tokens import ROLES, Token, digest, new_secret

_NAME = re.compile(r"\w[\w.@+-]{0,63}")
_TOKENS = select(tokens.c.name, tokens.c.role, tokens.c.created_at)


def create_token(database: Database, name: str, role: str) -> str:
    """Return the new token's secret, which can't be had again."""
    if role not in ROLES:
        raise UsageError(f"There is no role {role!r}. Use one of {', '.join(ROLES)}.")
    if not _NAME.fullmatch(name):
        raise UsageError(
            f"A token can't be named {name[:80]!r}. Use up to 64 letters, digits and _ . @ + -."
        )
    secret = new_secret()
    row = {"name": name, "role": role, "digest": digest(digest(secret)), "created_at": Now()}
    try:
        with database.writing() as db:
            db.execute(insert(tokens).values(row))
    except IntegrityError:
        raise UsageError(
            f"A token is already named {name!r}. To replace it: puzzleq token revoke {name}"
        ) from None
    return secret


def find_token(database: Database, session: str) -> Token | None:
    """`session` is the digest of a secret. A browser keeps that, and never the secret itself."""
    with database.reading() as db:
        row = db.execute(_TOKENS.where(tokens.c.digest == digest(session))).first()
    return None if row is None else Token(*row)


def list_tokens(database: Database) -> list[Token]:
    with database.reading() as db:
        return [Token(*row) for row in db.execute(_TOKENS.order_by(tokens.c.created_at))]


def revoke_token(database: Database, name: str) -> None:
    named = delete(tokens).where(tokens.c.name == name)
    with database.writing() as db:
        if not (_NAME.fullmatch(name) and db.execute(named).rowcount):
            raise NotFound(f"No token is named {name!r}. List them with `puzzleq token list`.")
