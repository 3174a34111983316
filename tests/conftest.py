import os
import signal

import pytest
from hypothesis import HealthCheck, settings

from tests.deployment import Deployment
from tests.servers import NotInstalledError, PgBouncer, Postgres, Redis
from tests.shared import ROOT, missing

# Compiled kernels and tables outlive a test run, but stay out of the user's own cache.
os.environ["PUZZLEQ_CACHE"] = os.environ.get("PUZZLEQ_TEST_CACHE") or str(
    ROOT / ".pytest_cache/puzzleq"
)
for name in ("HOME", "DATABASE_URL", "BROKER_URL", "LEASE_SECONDS", "URL", "TOKEN"):
    os.environ.pop(f"PUZZLEQ_{name}", None)

# A shell starts a background job with Ctrl-C ignored, and our commands would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--chaos-faults", type=int, default=13, help="faults in the chaos test")
    parser.addoption("--chaos-seed", type=int, default=1, help="seed of the chaos test")


def serve(server_class, *arguments):
    try:
        server = server_class(*arguments)
    except NotInstalledError as error:
        missing(str(error))
    with server:
        yield server


@pytest.fixture(scope="session")
def redis_server():
    yield from serve(Redis)


@pytest.fixture(scope="session")
def postgres_server():
    yield from serve(Postgres)


@pytest.fixture
def pgbouncer(postgres_server):
    yield from serve(PgBouncer, postgres_server)


@pytest.fixture
def default(tmp_path):
    """SQLite and the file transport."""
    deployment = Deployment(tmp_path)
    yield deployment
    deployment.close()


@pytest.fixture
def scaled(tmp_path, redis_server, postgres_server):
    """PostgreSQL and Redis."""
    deployment = Deployment(tmp_path, redis_server, postgres_server)
    yield deployment
    deployment.close()


@pytest.fixture(params=["default", pytest.param("scaled", marks=pytest.mark.slow)])
def deployment(request):
    """Each of the two in turn."""
    return request.getfixturevalue(request.param)
