"""Who may talk to the server, and what a browser may do with its pages."""

import secrets
import socket
from collections.abc import Iterable
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlencode, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from threatloom.model.errors import ThreatloomError

COOKIE = "threatloom_token"
SHORTEST_TOKEN = 16
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Access:
    """`names` are the host names served besides this machine's loopback ones."""

    token: str | None = None
    names: frozenset[str] = frozenset()

    @classmethod
    def for_address(cls, host: str, token: str | None, names: Iterable[str] = ()) -> "Access":
        """A server that others can reach, directly or through a proxy, always has a token."""
        known = {name.lower() for name in names}
        if not _is_loopback(host):
            known |= {host.lower(), socket.gethostname().lower()}
        if token and not (len(token) >= SHORTEST_TOKEN and token.isascii()):
            raise ThreatloomError(f"a token needs at least {SHORTEST_TOKEN} ASCII characters")
        return cls(token or (secrets.token_urlsafe(24) if known else None), frozenset(known))

    def accepts(self, offered: str) -> bool:
        return not self.token or secrets.compare_digest(offered.encode(), self.token.encode())

    def serves(self, authority: str) -> bool:
        """A site that points its own name at this server still sends that name as Host."""
        try:
            host = urlsplit(f"//{authority}").hostname or ""
            if _is_loopback(host) or host in self.names:
                return True
            return bool(self.names and ip_address(host))
        except ValueError:
            return False


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        is_asset = scope["path"].startswith("/static/")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = {"Cache-Control": "no-cache" if is_asset else "no-store"}
                MutableHeaders(scope=message).update(_HEADERS | caching)
            await send(message)

        refusal = self._refusal(Request(scope), is_public=is_asset or scope["path"] == "/login")
        return await (refusal or self._app)(scope, receive, send_with_headers)

    def _refusal(self, request: Request, *, is_public: bool) -> Response | None:
        headers, path = request.headers, request.scope["path"]
        host = headers.get("host", "").lower()
        if not self._access.serves(host):
            return _refuse(403, "this host name is not served; see `serve --allow-host`")
        origin = headers.get("origin", f"http://{host}").lower()
        # Another site may link to a page, but not load one or post to it.
        is_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
        is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_link
        if is_foreign or origin not in (f"http://{host}", f"https://{host}"):
            return _refuse(403, "requests from other sites are refused")
        scheme, _, bearer = headers.get("authorization", "").partition(" ")
        offered = bearer if scheme.lower() == "bearer" else request.cookies.get(COOKIE, "")
        if is_public or self._access.accepts(offered):
            return None
        if request.method == "GET" and "text/html" in headers.get("accept", ""):
            wanted = f"{path}?{request.url.query}".removesuffix("?")
            return RedirectResponse(f"/login?{urlencode({'next': wanted})}", 303)
        refusal = _refuse(401, "send the server's token as `Authorization: Bearer TOKEN`")
        refusal.headers["WWW-Authenticate"] = "Bearer"
        return refusal


def _refuse(status: int, detail: str) -> Response:
    return JSONResponse({"detail": detail}, status)


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
