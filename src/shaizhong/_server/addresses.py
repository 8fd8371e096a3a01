"""Where the server can be reached, and which pages may talk to it."""

import ipaddress
import re
from typing import Final
from urllib.parse import urlsplit

import ifaddr
from starlette.requests import HTTPConnection

from shaizhong._settings import Settings

_EVERYWHERE: Final = ("", "0.0.0.0", "::")
_VIRTUAL_ADAPTER: Final = re.compile(
    r"docker|br-|veth|virbr|vmnet|vmware|vbox|virtual|vethernet|u?tun|tap|wg|tailscale|zt", re.I
)
_HOST_HEADER: Final = re.compile(r"([\w.\-]{1,253}|\[[0-9a-fA-F:.]{2,45}\])(:\d{1,5})?", re.ASCII)


def network_addresses() -> list[str]:
    """This machine's IPv4 addresses, the likeliest for a phone to reach first."""
    ranked = []
    for adapter in ifaddr.get_adapters():
        for found in adapter.ips:
            if not isinstance(found.ip, str):
                continue
            address = ipaddress.IPv4Address(found.ip)
            if not (address.is_loopback or address.is_link_local):
                is_virtual = bool(_VIRTUAL_ADAPTER.match(adapter.nice_name))
                is_home = found.ip.startswith("192.168.")
                ranked.append((is_virtual, not is_home, not address.is_private, found.ip))
    return [address for *_, address in sorted(ranked)]


def server_urls(settings: Settings, port: int) -> list[str]:
    """The addresses to give to players, the best first."""
    if settings.public_url:
        return [settings.public_url]
    hosts = [settings.host]
    if settings.host in _EVERYWHERE:
        hosts = network_addresses() or ["localhost"]
    return [f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}" for host in hosts]


def table_url(request: HTTPConnection, code: str) -> str:
    return shared_url(request, f"/t/{code}")


def shared_url(request: HTTPConnection, path: str) -> str:
    """The link to share. Whoever came by ``localhost`` gets one that works on a friend's phone."""
    settings: Settings = request.app.state.settings
    host = host_of(request)
    if settings.public_url or not host or is_loopback(urlsplit(f"//{host}").hostname or ""):
        return f"{server_urls(settings, request.scope['server'][1])[0]}{path}"
    is_secure = request.scope["scheme"] in ("https", "wss")
    return f"{'https' if is_secure else 'http'}://{host}{path}"


def host_of(request: HTTPConnection) -> str:
    """The Host header, or nothing if it is not a plain host and port."""
    host = request.headers.get("host", "")
    try:
        urlsplit(f"//{host}")
    except ValueError:
        return ""
    return host if _HOST_HEADER.fullmatch(host) else ""


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def is_own_origin(request: HTTPConnection) -> bool:
    """Whether a request is from our own page, or from a client that is no browser."""
    if (origin := request.headers.get("origin")) is None:
        return True
    settings: Settings = request.app.state.settings
    host = host_of(request).lower()
    return origin.lower() in (f"http://{host}", f"https://{host}", settings.public_url or None)


def client_address(request: HTTPConnection) -> str:
    return request.client.host if request.client else ""
