"""The server on a port."""

import socket
from dataclasses import replace
from ipaddress import ip_address

import uvicorn

from emendo.checking.settings import Settings
from emendo.corrector import Corrector
from emendo.errors import EmendoError
from emendo.server.access import Access
from emendo.server.app import create_app
from emendo.server.limits import Limits
from emendo.server.scheduler import Scheduler

HEADERS = {
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    # The browser itself then keeps the page from loading anything else, or reading a string as markup.
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'",
}


class Listener:
    """Takes its port at once, so that a port in use is known before a model is loaded. Port 0 is any."""

    def __init__(self, host: str, port: int) -> None:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            self._socket = socket.create_server((host, port), family=family)
        except OSError as error:
            cause = str(error.strerror).partition(" (")[0]
            raise EmendoError(f"cannot listen on {host} port {port}: {cause}") from error
        # Inherited by each connection. Without it, an answer's body waits 40 ms behind its headers.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address, port, *_ = self._socket.getsockname()
        self.is_private = ip_address(address).is_loopback
        self.url = f"http://[{address}]:{port}" if family == socket.AF_INET6 else f"http://{address}:{port}"
        self._server: uvicorn.Server | None = None

    def serve(self, corrector: Corrector, settings: Settings, limits: Limits, access: Access) -> None:
        """Answer requests until a signal comes or `stop` is called."""
        if not self.is_private and not access.hosts:
            # There is no telling by which names a network knows this machine.
            access = replace(access, hosts=["*"])
        with self._socket, Scheduler() as scheduler:
            config = uvicorn.Config(
                create_app(corrector, settings, scheduler, limits, access),
                # httptools loses the body of a request that offers HTTP/2, as Java's clients do.
                http="h11",
                ws="none",
                lifespan="off",
                h11_max_incomplete_event_size=limits.request_bytes,
                # A GET's address holds its text.
                access_log=False,
                log_level="critical",
                server_header=False,
                headers=list(HEADERS.items()),
                timeout_graceful_shutdown=2,
            )
            self._server = uvicorn.Server(config)
            self._server.run([self._socket])

    def stop(self) -> None:
        if self._server:
            self._server.should_exit = True
