import pytest

from puzzleq import UsageError
from puzzleq.models.settings import Settings, without_password


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("redis://:secret@host:6379/0", "redis://:***@host:6379/0"),
        ("postgresql://me:s@e/c:ret@host/db", "postgresql://me:***@host/db"),
        ("postgresql://host/db?password=secret&x=1", "postgresql://host/db?password=***&x=1"),
        ("redis://secret@host:6379/0", "redis://***@host:6379/0"),
        ("me:secret@host", "me:***@host"),
        ("postgresql://me@host:5432/db", "postgresql://me@host:5432/db"),
        ("redis://host:6379/0", "redis://host:6379/0"),
    ],
)
def test_a_password_is_hidden_and_nothing_else(url, shown):
    assert without_password(url) == shown


@pytest.mark.parametrize("scheme", ["postgres", "postgresql"])
def test_a_plain_postgresql_url_works_but_needs_a_broker(scheme):
    settings = Settings.load(database_url=f"{scheme}://me:secret@db/x", broker_url="redis://db")
    assert settings.database_url == "postgresql+psycopg://me:secret@db/x"
    assert "secret" not in repr(settings)
    with pytest.raises(UsageError, match="PUZZLEQ_BROKER_URL"):
        Settings.load(database_url=f"{scheme}://db/x")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PUZZLEQ_DATABASE_URL", "mysql://me:secret@db/x"),
        ("PUZZLEQ_DATABASE_URL", "sqlite:///:memory:"),
        ("PUZZLEQ_BROKER_URL", "amqp://me:secret@db"),
        ("PUZZLEQ_LEASE_SECONDS", "soon"),
        ("PUZZLEQ_LEASE_SECONDS", "0"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(UsageError, match=name) as raised:
        Settings.load()
    assert "secret" not in str(raised.value)
