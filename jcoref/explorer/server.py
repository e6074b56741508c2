"""The explorer as a web application, and the server that runs it."""

import ipaddress
import logging
import socket
from collections.abc import Collection
from typing import Any, NamedTuple

from flask import Flask, render_template
from waitress.server import create_server
from werkzeug.exceptions import HTTPException

from jcoref.db.database import Database
from jcoref.errors import BusyError, JcorefError, NotFoundError, UsageError
from jcoref.explorer import auditing, reading, wording
from jcoref.explorer.guards import Guards, add_headers
from jcoref.explorer.requests import IdConverter, here, page_number

_STATUSES = {NotFoundError: 404, UsageError: 400, BusyError: 503}
_LARGEST_FORM = 65_536


class Explorer(NamedTuple):
    """A server that is listening. `server.run()` answers until it is interrupted."""

    url: str
    writable: bool
    server: Any


def create_app(database: Database, guards: Guards) -> Flask:
    app = Flask(__name__)
    app.extensions["jcoref"] = database
    app.url_map.converters["id"] = IdConverter
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(wording.FILTERS)
    app.jinja_env.globals.update(guards=guards, here=here, page_number=page_number)
    app.before_request(guards.check_request)
    app.after_request(add_headers)
    app.register_blueprint(reading.pages)
    app.register_blueprint(auditing.pages)
    app.register_error_handler(HTTPException, _refuse)
    app.register_error_handler(JcorefError, _refuse)
    return app


def listen(
    database: Database,
    *,
    host: str = "127.0.0.1",
    port: int = 0,
    allowed_hosts: Collection[str] = (),
    read_only: bool = False,
) -> Explorer:
    """Take the port, or with 0 any free one. Beyond loopback the explorer is read-only."""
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
    server = create_server(
        create_app(database, guards), sockets=[listener], max_request_body_size=_LARGEST_FORM
    )
    name = f"[{address}]" if address.version == 6 else address
    url = f"http://{'localhost' if address.is_unspecified else name}:{listener.getsockname()[1]}/"
    return Explorer(url, guards.writable, server)


def _refuse(error: Exception) -> tuple[str, int]:
    if isinstance(error, HTTPException):
        status, message = error.code or 500, error.description
    else:
        status, message = _STATUSES.get(type(error), 409), str(error)  # type: ignore[arg-type]
    return render_template("error.html", status=status, message=message), status
