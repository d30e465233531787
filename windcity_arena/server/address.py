"""The address at which teams reach the server."""

import ipaddress
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from windcity_arena.base import InputError, quote

_DEFAULT_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Address:
    scheme: str
    host: str
    """As in a URL: an IPv6 address is in brackets."""
    port: int
    prefix: str = ""
    """Empty, or a sub-path such as `/contest`."""

    @property
    def origin(self) -> str:
        port = "" if self.port == _DEFAULT_PORTS[self.scheme] else f":{self.port}"
        return f"{self.scheme}://{self.host}{port}"

    def __str__(self) -> str:
        return f"{self.origin}{self.prefix}/"


def parse_address(typed: str) -> Address:
    try:
        parts = urlsplit(typed.strip())
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
        prefix = parts.path.rstrip("/")
        is_plain = not (parts.query or parts.fragment or parts.username)
        if (
            parts.scheme in _DEFAULT_PORTS
            and host
            and is_plain
            and re.fullmatch(r"(/[\w~-][\w.~-]*)*", prefix, re.A)
        ):
            return Address(parts.scheme, in_url(host), port or _DEFAULT_PORTS[parts.scheme], prefix)
    except ValueError:
        pass
    raise InputError(f"{quote(typed)} is not a server's address. Write it like https://example.org/contest/.")


def in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"
