"""A database URL with several hosts, and the ways to spread Redis over several servers."""

import socket
from contextlib import suppress

import psycopg
import pytest

from puzzleq import Client, Unreachable, UsageError
from puzzleq.api_cli.client.wait import within
from tests.batches import assert_all_right, quick
from tests.servers import PASSWORD, Postgres, Redis, Sentinel, eventually, free_port


def url_of(*hosts, rest="/postgres", password=PASSWORD):
    hosts = [f"127.0.0.1:{host}" if isinstance(host, int) else host for host in hosts]
    return f"postgresql://puzzleq:{password}@{','.join(hosts)}{rest}"


@pytest.fixture
def pair(scaled):
    """A primary and its standby, both in the URL."""
    with Postgres() as primary, Postgres(standby_of=primary) as standby:
        rest = "/postgres?connect_timeout=2"
        scaled.env["PUZZLEQ_DATABASE_URL"] = url_of(primary.port, standby.port, rest=rest)
        yield primary, standby


def promote(standby, batches):
    with psycopg.connect(standby.url(), autocommit=True) as db:
        eventually(lambda: db.execute("SELECT to_regclass('batches')").fetchone()[0])
        eventually(lambda: db.execute("SELECT count(*) FROM batches").fetchone()[0] == batches)
        db.execute("SELECT pg_promote()")


@pytest.mark.parametrize("query", ["", "?target_session_attrs=read-write&application_name=a@b"])
def test_a_host_that_is_down_is_passed_over(scaled, query):
    name = scaled.env["PUZZLEQ_DATABASE_URL"].rpartition("/")[2]
    hosts = free_port(), f"[::1]:{free_port()}", scaled.postgres.port
    scaled.env["PUZZLEQ_DATABASE_URL"] = url_of(*hosts, rest=f"/{name}{query}")
    assert scaled.client.submit(quick(1)) == 1


@pytest.mark.slow
def test_a_host_may_be_an_ipv6_address(scaled):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6")
    with Postgres(host="127.0.0.1,::1") as server:
        scaled.env["PUZZLEQ_DATABASE_URL"] = url_of(free_port(), f"[::1]:{server.port}")
        with scaled.database.reading() as db:
            assert db.exec_driver_sql("SELECT host(inet_server_addr())").scalar() == "::1"


def test_each_host_says_why_it_failed_and_the_password_stays_hidden(scaled):
    down = free_port()
    url = url_of(scaled.postgres.port, down, password="mistaken")
    with pytest.raises(Unreachable, match=rf"authentication failed.*{down}: Connection ref") as e:
        Client(database_url=url, broker_url=scaled.redis.url)
    assert "mistaken" not in str(e.value)


@pytest.mark.parametrize("password", ["my@sec", "my@sec/ret", "my@sec?ret", "my@sec,ret"])
def test_no_part_of_a_password_is_taken_for_a_host(password):
    with pytest.raises(UsageError, match="%40") as raised:
        Client(database_url=url_of(free_port(), password=password), broker_url="redis://127.0.0.1")
    assert "sec" not in str(raised.value)


@pytest.mark.slow
def test_a_worker_finds_the_primary_and_follows_a_failover(scaled, pair):
    primary, standby = pair
    scaled.env["PUZZLEQ_DATABASE_URL"] = url_of(standby.port, primary.port)
    worker = scaled.start_worker(slots=1)
    assert_all_right(scaled, scaled.client.submit(quick(5)))
    promote(standby, batches=1)
    primary.stop()
    scaled.cli("submit", scaled.write("in.csv", quick(5)))
    assert_all_right(scaled, "last")
    assert PASSWORD not in worker.log


@pytest.mark.slow
def test_a_frozen_primary_is_given_up_though_the_next_host_answers(scaled, pair):
    primary, standby = pair
    batch = scaled.client.submit(quick(1))
    promote(standby, batches=1)

    def status():
        with suppress(Unreachable):
            return within(30, scaled.client.status)

    with primary.frozen():
        assert eventually(status).id == batch


def refusal(deployment, broker_url, code):
    deployment.env["PUZZLEQ_BROKER_URL"] = broker_url
    said = deployment.cli("run", deployment.write("in.csv", quick(1)), code=code).stderr
    assert PASSWORD not in said
    return said


@pytest.mark.slow
@pytest.mark.parametrize("has_slots", [False, True])
def test_a_redis_cluster_is_refused_by_name(default, has_slots):
    with Redis("--cluster-enabled", "yes", "--cluster-port", free_port()) as node:
        if has_slots:
            node.ask("CLUSTER", "ADDSLOTSRANGE", 0, 16_383)
            eventually(lambda: b"cluster_state:ok" in node.ask("CLUSTER", "INFO"))
        assert "Redis Cluster is not supported" in refusal(default, node.url, code=3)


@pytest.mark.slow
def test_a_sentinel_is_refused_by_name(default):
    with Sentinel() as sentinel:
        assert "Sentinel is not supported" in refusal(default, sentinel.url, code=3)
        assert "Sentinel" in refusal(default, sentinel.url.replace("redis", "sentinel"), code=2)


def test_a_valkey_url_is_told_how_to_begin(default):
    assert "also for Valkey" in refusal(default, f"valkey://{PASSWORD}@127.0.0.1", code=2)
