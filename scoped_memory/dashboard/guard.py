"""Keeps other sites and other users out. Every request passes through here."""

from secrets import compare_digest

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Any port will do, so that the page can be reached through an SSH tunnel.
_HOSTS = ("127.0.0.1", "localhost")
_HEADERS = {
    # With Trusted Types and no policy, the browser refuses to turn any string into markup.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
    " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
    " require-trusted-types-for 'script'; trusted-types 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app = app
        self._token = token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(HTTPConnection(scope))
        app = PlainTextResponse(refusal, status_code=403) if refusal else self._app
        await app(scope, receive, send_with_headers)

    def _refusal(self, request: HTTPConnection) -> str | None:
        host = request.headers.get("host", "").lower()
        name, _, port = host.partition(":")
        # Another site's name, pointed at this machine, would make the page's data that site's own.
        if name not in _HOSTS or not (port or "80").isdecimal():
            return f"The dashboard answers only to the host names {' and '.join(_HOSTS)}."
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return "The dashboard answers only its own page."
        # Scripts and styles are the same for everyone. No cookie is used, as every local port would get it.
        if request.scope["path"].startswith("/static/"):
            return None
        if not compare_digest(request.query_params.get("token", "").encode(errors="replace"), self._token):
            return (
                "This address lacks the dashboard's token, which is new at every start."
                " Open the whole address that `scoped-memory dashboard` printed."
            )
        return None
