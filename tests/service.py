"""Servers under test, on loopback: each in a thread of the test."""

import re
import socket
import threading
from functools import cached_property
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

from puzzleq import Client
from puzzleq.api_cli.server.serve import Server, listen
from puzzleq.api_cli.server.service import Service
from puzzleq.models.options import ServerOptions
from puzzleq.models.store.tokens import create_token, list_tokens
from tests.deployment import Deployment
from tests.servers import eventually

ROLES = {"root": "admin", "lab": "submit", "club": "submit", "guest": "read"}


class Site:
    """A server in this process, with no worker, and a token for each name in `ROLES`."""

    def __init__(self, deployment, **limits):
        self.deployment = deployment
        taken = {token.name for token in list_tokens(deployment.database)}
        new = [name for name in ROLES if name not in taken]
        self.tokens = {name: create_token(deployment.database, name, ROLES[name]) for name in new}
        self.port, self._limits, self._opened = 0, ServerOptions.of(**limits), []
        self.start()

    def start(self):
        listener = listen("127.0.0.1", self.port)
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.service = Service(self.deployment.settings, self._limits)
        self._server = Server(self.service)
        self.app = self._server.config.app
        self._thread = threading.Thread(target=self._server.run, args=[[listener]], daemon=True)
        self._thread.start()
        eventually(lambda: self._server.started)

    def stop(self):
        self._server.should_exit = True
        self._thread.join(30)
        self.service.close()

    def http(self, name=None, root="/api/v1"):
        headers = {"Authorization": f"Bearer {self.tokens[name]}"} if name else {}
        self._opened.append(httpx.Client(base_url=self.url + root, headers=headers, timeout=60))
        return self._opened[-1]

    def routes(self, batch=1):
        """The method, the declared path and a real path of each route and page of the app."""
        for route in self.app.routes:
            path = route.path.format(batch=batch, row=1, name="site.js")
            yield from ((method, route.path, path) for method in route.methods - {"HEAD"})

    def client(self, name):
        self._opened.append(Client(url=self.url, token=self.tokens[name]))
        return self._opened[-1]

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()

    def close(self):
        for opened in self._opened:
            opened.close()
        self.stop()


class Bystander(ThreadingHTTPServer):
    """Another program on loopback, such as a proxy. `heard` has each request's path and headers."""

    def __init__(self, host="127.0.0.1"):
        heard = self.heard = []

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                heard.append((self.path, dict(self.headers)))
                self.send_error(404)

            do_CONNECT = do_GET  # noqa: N815

        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


class RemoteDeployment(Deployment):
    """Its commands and its client know only a URL and a token.

    A worker runs beside the server just where a local client would have started its own.
    """

    def __init__(self, folder):
        super().__init__(folder)
        self.site = Site(self)

    def cli(self, *arguments, **options):
        own, unused = self.env, self.folder / "unused"
        remote = {"PUZZLEQ_URL": self.site.url, "PUZZLEQ_TOKEN": self.site.tokens["root"]}
        with self.site.service.local_worker(None) as worker:
            if re.search(r"(^|' )run\b", str(arguments[0])):  # Also in a shell's script.
                worker.ensure_running()
            self.env = own | remote | {"PUZZLEQ_HOME": str(unused)}
            try:
                done = super().cli(*arguments, **options)
            finally:
                self.env = own
        assert not unused.exists()
        return done

    @cached_property
    def client(self):
        client = self.site.client("root")
        client._backend.local_worker = self.site.service.local_worker
        return client

    def close(self):
        self.site.close()
        super().close()
