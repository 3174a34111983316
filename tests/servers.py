"""Private Redis and PostgreSQL servers on loopback, for the tests and the benchmarks."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import psycopg
import redis

PASSWORD = "never-print-me"


class NotInstalledError(Exception):
    pass


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(condition, seconds=60, what=None):
    """Poll until `condition` returns something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"still waiting after {seconds} s for {what or condition}")
        time.sleep(0.02)
    return value


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def kill_all(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    eventually(lambda: not any(map(is_running, processes)))


class Server:
    process = None

    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="puzzleq-server-"))

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        if self.process is None:
            self.process = psutil.Popen(
                self.command, stdout=subprocess.DEVNULL, stderr=subprocess.STDOUT, **self.how
            )
            eventually(self.answers, what=self.command[0])

    @contextmanager
    def frozen(self):
        self.process.suspend()
        processes = [self.process, *self.process.children()]
        try:
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.suspend()
            yield
        finally:
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.resume()

    def crash(self):
        if self.process is not None:
            self.process.suspend()
            kill_all([self.process, *self.process.children()])
            self.process.wait()
            self.process = None

    stop = crash


class Redis(Server):
    """It keeps nothing on disk, so it always starts empty."""

    def __init__(self, *options):
        program = shutil.which("redis-server")
        if program is None:
            raise NotInstalledError("redis-server")
        super().__init__()
        self.url = f"redis://:{PASSWORD}@127.0.0.1:{self.port}/0"
        self.how = {"cwd": self.folder}
        self.command = [program, "--bind", "127.0.0.1", "--port", str(self.port)]
        self.command += ["--save", "", "--requirepass", PASSWORD, *map(str, options)]

    def ask(self, *command):
        with redis.Redis.from_url(self.url) as connection:
            return connection.execute_command(*command)

    def answers(self):
        with suppress(redis.RedisError):
            return self.ask("PING")


class Sentinel(Redis):
    def __init__(self):
        super().__init__()
        (self.folder / "settings").touch()
        self.command[1:1] = ["settings", "--sentinel"]
        del self.command[self.command.index("--save") : self.command.index("--requirepass")]


class Postgres(Server):
    """Unless `durable`, it doesn't flush. Its data still survives a crash of its processes."""

    def __init__(self, durable=False, standby_of=None, host="127.0.0.1"):
        found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [shutil.which("initdb")]
        if found[-1] is None:
            raise NotInstalledError("PostgreSQL's initdb")
        programs = Path(found[-1]).resolve().parent
        super().__init__()
        self.how = {"cwd": self.folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(self.folder, "nobody")
            self.how["user"] = "nobody"
        (self.folder / "password").write_text(PASSWORD)
        create = [programs / "initdb", "-D", "data", "-U", "puzzleq", "-E", "UTF8", "--no-locale"]
        create += ["--no-sync", "--auth=password", "--pwfile=password"]
        if standby_of:
            create = [programs / "pg_basebackup", "-D", "data", "-d", standby_of.url()]
            create += ["--write-recovery-conf", "--checkpoint=fast", "--no-sync"]
        subprocess.run(create, check=True, capture_output=True, **self.how)
        self.command = [programs / "postgres", "-D", "data", "-h", host, "-k", ""]
        self.command += ["-p", str(self.port), "-c", f"fsync={durable}"]

    def url(self, database="postgres"):
        return f"postgresql://puzzleq:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url()):
            return True

    def new_database(self, options=""):
        name = f"puzzleq_{secrets.token_hex(4)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def stop(self):
        """Unlike a crash, this frees its shared memory."""
        if self.process is not None:
            self.process.send_signal(3)  # SIGQUIT
            self.process.wait()
            self.process = None


class PgBouncer(Server):
    """In transaction mode, and handing out its few connections in turn."""

    def __init__(self, postgres):
        program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
        if program is None:
            raise NotInstalledError("pgbouncer")
        super().__init__()
        (self.folder / "users").write_text(f'"puzzleq" "{PASSWORD}"\n')
        (self.folder / "settings").write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgres.port}\n[pgbouncer]\n"
            f"listen_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "auth_type = plain\nauth_file = users\npool_mode = transaction\n"
            "default_pool_size = 4\nserver_round_robin = 1\n"
        )
        self.folder.chmod(0o755)
        self.how = {"cwd": self.folder} | ({"user": "nobody"} if os.geteuid() == 0 else {})
        self.command = [program, "settings"]

    url, answers = Postgres.url, Postgres.answers


class Link:
    """A relay on loopback to a server's port. It can be slow, or drop all and close nothing."""

    def __init__(self, server, bytes_per_second=None):
        self.is_dropping = False
        self._target, self._rate = server.port, bytes_per_second
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = [self._listener]

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *exception):
        for end in self._sockets:
            with suppress(OSError), end:
                end.shutdown(socket.SHUT_RDWR)

    def carrying(self, url):
        return url.replace(f":{self._target}/", f":{self._listener.getsockname()[1]}/")

    def _accept(self):
        with suppress(OSError):
            while True:
                ends = (
                    self._listener.accept()[0],
                    socket.create_connection(("127.0.0.1", self._target)),
                )
                self._sockets += ends
                for pair in (ends, ends[::-1]):
                    threading.Thread(target=self._pump, args=pair, daemon=True).start()

    def _pump(self, source, sink):
        with suppress(OSError):
            while data := source.recv(4096):
                if not self.is_dropping:
                    sink.sendall(data)
                if self._rate:
                    time.sleep(len(data) / self._rate)
            if not self.is_dropping:
                sink.shutdown(socket.SHUT_WR)
