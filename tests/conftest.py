import os

from hypothesis import HealthCheck, settings

from tests.shared import ROOT

# Compiled kernels and tables outlive a test run, but stay out of the user's own cache.
os.environ["PUZZLEQ_CACHE"] = os.environ.get("PUZZLEQ_TEST_CACHE") or str(
    ROOT / ".pytest_cache/puzzleq"
)
for name in ("HOME", "DATABASE_URL", "BROKER_URL", "LEASE_SECONDS"):
    os.environ.pop(f"PUZZLEQ_{name}", None)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
