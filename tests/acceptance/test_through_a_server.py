"""The acceptance tests of the queue again, on the remote back end."""

import inspect

import pytest

from tests.acceptance import test_client, test_frames, test_queue_commands, test_reports, test_show
from tests.service import RemoteDeployment

pytestmark = pytest.mark.slow

# These are about the database's own settings, or about the worker that `run` starts.
LOCAL_ONLY = {
    "test_a_server_that_is_down_gets_one_line_without_its_password",
    "test_a_small_batch_builds_no_sliding_tables_and_ignores_the_users_own_modules",
    "test_a_worker_names_a_setting_that_it_cannot_use",
    "test_any_folder_can_be_the_home",
    # The server has sent all of this small batch by then. `test_remote` has a larger one.
    "test_reading_a_batch_that_is_deleted_meanwhile_fails_instead_of_ending_short",
}

for module in (test_client, test_frames, test_queue_commands, test_reports, test_show):
    for name, test in vars(module).items():
        is_test = name.startswith("test_") and name not in LOCAL_ONLY
        if is_test and {"default", "deployment", "ran"} & set(inspect.signature(test).parameters):
            globals()[name] = test
del test


@pytest.fixture
def default(tmp_path):
    deployment = RemoteDeployment(tmp_path)
    yield deployment
    deployment.close()


@pytest.fixture
def deployment(default):
    return default


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    deployment = RemoteDeployment(tmp_path_factory.mktemp("reports"))
    deployment.client.submit(test_reports.ROWS, name="first", keep_going=True)
    deployment.client.wait("first", timeout=240, concurrency=1)
    yield deployment
    deployment.close()
