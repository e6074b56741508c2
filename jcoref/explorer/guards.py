"""What keeps other sites and other machines from reading or changing the archive."""

import ipaddress
import secrets
from collections.abc import Collection
from dataclasses import dataclass, field

from flask import Response, abort, request

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True, kw_only=True)
class Guards:
    """`public` says that the server listens beyond loopback. `hosts` are its further names."""

    public: bool = False
    hosts: Collection[str] = ()
    read_only: bool = False
    token: str = field(default_factory=secrets.token_urlsafe, repr=False)

    @property
    def writable(self) -> bool:
        """Another name means a proxy, and so readers on other machines."""
        return not (self.public or self.hosts or self.read_only)

    def check_request(self) -> None:
        if not self._is_own_name(request.headers.get("Host", "")):
            abort(400, "This is not a name of this server. `jcoref serve --allow-host` adds one.")
        if request.method != "POST":
            return
        if not self.writable:
            abort(403, "This explorer is read-only.")
        own = request.host_url.rstrip("/")
        sent = request.form.get("token", "").encode()
        if request.headers.get("Origin", own) != own or not secrets.compare_digest(
            sent, self.token.encode()
        ):
            abort(403, "Changes are taken only from this explorer's pages. Reload and try again.")

    def _is_own_name(self, header: str) -> bool:
        """A site can point its own name at this machine, but cannot take an address as a name."""
        name, colon, port = header.lower().rpartition(":")
        name = name if colon and port.isdigit() else header.lower()
        try:
            return ipaddress.ip_address(name.strip("[]")).is_loopback or self.public
        except ValueError:
            return name == "localhost" or name in map(str.lower, self.hosts)


def add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
