"""Who may use the server. Any web site can make a visitor's browser call a port on their own machine."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from emendo.server.refusal import refusal

LOOPBACK = re.compile(r"localhost|127(?:\.\d{1,3}){3}|\[::1\]")
PORT = re.compile(r":\d{0,5}$")
# A browser's add-ons are installed by its user, and no site can send their origins.
ADD_ON = r"(?:chrome|moz|safari-web)-extension://[\w-]+"


@dataclass(frozen=True)
class Access:
    hosts: Collection[str] = ()
    """Names that the server answers to besides loopback's; "*" for any."""
    origins: Collection[str] = ()
    """Sites whose pages may call it; "*" for any."""

    def fault(self, headers: Headers, path: str) -> str | None:
        host = headers.get("host", "").lower()
        name = PORT.sub("", host)
        if not (LOOPBACK.fullmatch(name) or name in self.hosts or "*" in self.hosts):
            return "The Host header does not name this machine. To use another name, see --allow-host."
        if path.startswith("/v2/") and not self._trusts_caller(headers, host):
            return "Pages of other sites may not call this server. To let one in, see --allow-origin."
        return None

    def _trusts_caller(self, headers: Headers, host: str) -> bool:
        origin, site = headers.get("origin"), headers.get("sec-fetch-site")
        if site == "same-origin" or "*" in self.origins:
            return True
        if origin is None:  # No browser, the address bar, or another site's image or link.
            return site in (None, "none")
        return (
            origin.partition("://")[2] == host or origin in self.origins or bool(re.fullmatch(ADD_ON, origin))
        )


class Gate:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app, self.access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        fault = self.access.fault(Headers(scope=scope), scope["path"])
        await (refusal(403, fault) if fault else self.app)(scope, receive, send)
