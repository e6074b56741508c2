"""The explorer as a web application, and the server that runs it."""

import ipaddress
import logging
import socket
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from flask import Flask, Response, render_template
from waitress.server import create_server
from waitress.wasyncore import close_all
from werkzeug.exceptions import HTTPException

from jcoref.cli.output import printable
from jcoref.db.database import Database
from jcoref.errors import BusyError, JcorefError, NotFoundError, UsageError
from jcoref.explorer import auditing, reading, wording
from jcoref.explorer.guards import Guards, add_headers
from jcoref.explorer.requests import IdConverter, here, page_number

_STATUSES = {NotFoundError: 404, UsageError: 400, BusyError: 503}
_LARGEST_FORM = 65_536


class Explorer(NamedTuple):
    """A running explorer. Only a `writable` one takes corrections."""

    url: str
    writable: bool


def create_app(database: Database, guards: Guards) -> Flask:
    app = Flask(__name__)
    app.extensions["jcoref"] = database
    app.url_map.converters["id"] = IdConverter
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(wording.FILTERS)
    app.jinja_env.globals.update(guards=guards, here=here, page_number=page_number)
    app.before_request(guards.check_request)
    app.after_request(add_headers)
    app.after_request(_without_controls)
    app.register_blueprint(reading.pages)
    app.register_blueprint(auditing.pages)
    app.register_error_handler(HTTPException, _refuse)
    app.register_error_handler(JcorefError, _refuse)
    return app


@contextmanager
def serve(
    database: Database,
    *,
    host: str = "127.0.0.1",
    port: int = 0,
    allowed_hosts: Collection[str] = (),
    read_only: bool = False,
) -> Iterator[Explorer]:
    """Run the explorer until the block ends. Port 0 is any. Beyond loopback it is read-only."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise JcorefError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port or --host."
        ) from None
    address = ipaddress.ip_address(listener.getsockname()[0])
    guards = Guards(public=not address.is_loopback, hosts=allowed_hosts, read_only=read_only)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # Requests may well queue.
    app = create_app(database, guards)
    channels: dict[int, Any] = {}
    server: Any = create_server(
        app, map=channels, sockets=[listener], max_request_body_size=_LARGEST_FORM
    )
    name = f"[{address}]" if address.version == 6 else address
    url = f"http://{'localhost' if address.is_unspecified else name}:{listener.getsockname()[1]}/"
    loop = threading.Thread(target=server.run, daemon=True)
    loop.start()
    try:
        yield Explorer(url, guards.writable)
    finally:
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(partial(close_all, channels))  # Which ends the loop.
        loop.join()


def _without_controls(response: Response) -> Response:
    """One right-to-left override in an article would turn the words after it around."""
    if response.mimetype == "text/html":
        response.set_data(printable(response.get_data(as_text=True)))
    return response


def _refuse(error: Exception) -> tuple[str, int]:
    if isinstance(error, HTTPException):
        status, message = error.code or 500, error.description
    else:
        status, message = _STATUSES.get(type(error), 409), str(error)  # type: ignore[arg-type]
    return render_template("error.html", status=status, message=message), status
