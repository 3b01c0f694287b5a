"""Stands before every request and socket, and lets in only the workbench's own pages."""

import ipaddress
import re
import secrets
import socket
from dataclasses import dataclass
from urllib.parse import quote, urlencode

from markupsafe import Markup
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from quintain import limits

MOST_BYTES = limits.FILE_BYTES + 100_000  # a file, and its envelope
REPORTS = "/reports/"  # the only pages that another of the workbench's may show in a frame
_HOST = re.compile(r"(?:\[(?P<bracketed>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+))(?::(?P<port>[0-9]{1,5}))?")
_LOOPBACK_NAMES = frozenset({"localhost", "127.0.0.1", "::1"})
# Vue and Vega compile their own templates, so eval cannot be barred. Every other host is.
_CONTENT_POLICY = (
    "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; connect-src 'self' ws://{host}; "
    "form-action 'self'; base-uri 'none'; object-src 'none'; frame-ancestors '{framers}'"
)
_TOKEN_PAGE = Markup(
    '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width, initial-scale=1">'
    '<meta name="color-scheme" content="light dark"><link rel="icon" href="data:,"><title>Quintain</title>'
    '<form style="font: 18px/1.5 system-ui; max-width: 22em; margin: 15vh auto; padding: 1em"><h1>Quintain</h1>{}'
    '<label>{} <code>quintain serve</code> printed when it started.<br><input name="token" autofocus '
    'autocapitalize="off" style="font: inherit"></label> <button style="font: inherit">Open</button></form></html>'
)


@dataclass(frozen=True)
class AccessPolicy:
    """The host names that mean this server, and the token that it asks for, if any."""

    names: frozenset[str]
    token: str = ""

    @classmethod
    def on_this_machine(cls, host: str) -> "AccessPolicy":
        return cls(_LOOPBACK_NAMES | {host.lower()})

    @classmethod
    def shared(cls, host: str, token: str) -> "AccessPolicy":
        machine = socket.gethostname().lower()
        return cls(_LOOPBACK_NAMES | {host.lower(), machine, f"{machine}.local"}, token)

    def allows_host(self, name: str) -> bool:
        """Whether the name means this server. Another site can point its own name here, but not a number."""
        try:
            return name in self.names or bool(ipaddress.ip_address(name) and self.token)
        except ValueError:
            return False

    def accepts(self, token: str) -> bool:
        return secrets.compare_digest(token.strip().encode(errors="replace"), self.token.encode())


class RequestGuard:
    """ASGI middleware that checks a request's host, origin, size and token, and adds security headers."""

    def __init__(self, app: ASGIApp, policy: AccessPolicy) -> None:
        self._app, self._policy = app, policy

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        if refusal := self._refusal(request):
            await (refusal if scope["type"] == "http" else WebSocketClose())(scope, receive, send)
            return

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                framers = "self" if scope["path"].startswith(REPORTS) else "none"
                headers["Content-Security-Policy"] = _CONTENT_POLICY.format(
                    host=request.headers["host"], framers=framers
                )
                headers["X-Content-Type-Options"] = "nosniff"
                headers["Referrer-Policy"] = "same-origin"
            await send(message)

        await self._app(scope, receive, send_guarded)

    def _refusal(self, request: HTTPConnection) -> Response | None:
        headers = request.headers
        host = _HOST.fullmatch(headers.get("host", "").lower())
        if not host or not self._policy.allows_host(host["bracketed"] or host["name"]):
            return PlainTextResponse("The workbench answers only at the address that it printed.", 403)
        own = f"http://{host[0]}"
        sender = headers.get("sec-fetch-site", "none")
        if headers.get("origin", own).lower() != own or sender not in ("none", "same-origin"):
            return PlainTextResponse("The workbench does not answer other sites. Paste its address in a new tab.", 403)
        length = headers.get("content-length", "0")
        if "transfer-encoding" in headers or not length.isdecimal() or int(length[:20]) > MOST_BYTES:
            return PlainTextResponse(f"A request must state its size, of at most {MOST_BYTES:,} bytes.", 413)
        # Browsers share cookies between ports, so each workbench on a machine needs its own.
        cookie = f"quintain-{host['port']}"
        if not self._policy.token:
            return None
        if "token" in request.query_params or not self._policy.accepts(request.cookies.get(cookie, "")):
            return self._sign_in(request, cookie)
        return None

    def _sign_in(self, request: HTTPConnection, cookie: str) -> Response:
        """Moves the right token from the address to a cookie, or else asks for it. The query is kept either way."""
        query = [(name, value) for name, value in request.query_params.multi_items() if name != "token"]
        given = request.query_params.get("token", "")
        if self._policy.accepts(given):
            path = quote("/" + request.scope["path"].lstrip("/"))
            response = RedirectResponse(f"{path}?{urlencode(query)}".removesuffix("?"), 303)
            response.set_cookie(cookie, self._policy.token, httponly=True, samesite="lax")
            return response
        kept = Markup().join(Markup('<input type="hidden" name="{}" value="{}">').format(*pair) for pair in query)
        prompt = "That is not the token that" if given else "Type the token that"
        return HTMLResponse(_TOKEN_PAGE.format(kept, prompt), 401)
