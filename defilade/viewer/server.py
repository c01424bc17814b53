"""Serves the page and a live stream on loopback, from a thread of its own. It reads no file."""

import asyncio
import logging
import os
import secrets
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from aiohttp import web
from aiohttp.typedefs import Handler

from defilade.base.errors import DefiladeError, wrong_type
from defilade.planner import limits
from defilade.viewer.pages import live_page
from defilade.viewer.streams import LiveStream

HOST = "127.0.0.1"
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_CLOSING_SECONDS = 0.5


def checked_port(port: object) -> int:
    if type(port) is not int or not 0 <= port < 2**16:
        raise wrong_type("`view`", "a port, such as 8000", port)
    return port


@contextmanager
def serving(
    stream: LiveStream, port: int, plan: Callable[[bytes], bytes] | None = None
) -> Iterator[str]:
    """Serves the page within the block, and yields its URL. A `port` of 0 picks a free port."""
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        message = f"Cannot show the view on {HOST}:{port}: {os.strerror(error.errno or 0)}."
        raise DefiladeError("cannot_listen", message) from error
    port = listener.getsockname()[1]
    application = _application(stream, port, plan)
    runner = web.AppRunner(application, access_log=None, shutdown_timeout=_CLOSING_SECONDS)
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, name="viewer", daemon=True)

    async def start() -> None:
        await runner.setup()
        await web.SockSite(runner, listener).start()

    thread.start()
    try:
        asyncio.run_coroutine_threadsafe(start(), loop).result()
        logging.getLogger("defilade").info("Watch it at http://%s:%d/", HOST, port)
        yield f"http://{HOST}:{port}/"
    finally:
        asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


def _application(
    stream: LiveStream, port: int, plan: Callable[[bytes], bytes] | None
) -> web.Application:
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}
    page, run = live_page(), secrets.token_hex(4)

    @web.middleware
    async def refuse_strangers(request: web.Request, handler: Handler) -> web.StreamResponse:
        """Refuses a foreign Host or Origin, since other sites' pages can reach loopback too."""
        host = request.headers.get("Host", "").lower()
        if host not in hosts or request.headers.get("Origin") not in (None, f"http://{host}"):
            raise web.HTTPForbidden(text=f"This is served only as http://{HOST}:{port}/.")
        response = await handler(request)
        response.headers.update(_HEADERS)
        return response

    async def send_page(_: web.Request) -> web.Response:
        return web.Response(text=page, content_type="text/html")

    async def send_events(request: web.Request) -> web.Response:
        """Returns the events after the page's cursor, or all if it is from an earlier run."""
        its_run, _, count = request.query.get("after", "").partition("-")
        had = int(count) if its_run == run and count.isdecimal() and len(count) < 20 else 0
        now, lines = stream.since(had)
        return web.Response(
            body=lines, content_type="text/plain", headers={"Cursor": f"{run}-{now}"}
        )

    async def send_route(request: web.Request) -> web.Response:
        assert plan is not None
        try:
            return web.Response(body=plan(await request.read()), content_type="text/plain")
        except DefiladeError as error:
            return web.Response(status=400, text=error.message)

    application = web.Application(
        middlewares=[refuse_strangers], client_max_size=limits.MESSAGE_BYTES
    )
    application.add_routes([web.get("/", send_page), web.get("/events", send_events)])
    application.add_routes([web.post("/plan", send_route)] if plan else [])
    return application
