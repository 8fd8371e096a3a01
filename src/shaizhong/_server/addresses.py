"""Where the server can be reached, and which pages may talk to it."""

import ipaddress
import re
import subprocess
import sys
from functools import lru_cache
from pathlib import Path
from typing import Final
from urllib.parse import urlsplit

import ifaddr
from starlette.requests import HTTPConnection

from shaizhong._settings import Settings

_EVERYWHERE: Final = ("", "0.0.0.0", "::")
# Windows gives an adapter's description in place of its name, so the word may be anywhere in it.
_VIRTUAL_ADAPTER: Final = re.compile(
    r"\b(docker|br-|bridge\d|veth|virbr|vmnet|vmware|vbox|virtual|hyper-v)", re.I
)
_TUNNEL: Final = re.compile(
    r"\b(u?tun|wintun|tap|wg|wireguard|ppp|ipsec|tailscale|zt|zerotier|pangp)|vpn|anyconnect", re.I
)
#: Set aside for testing networks, and taken by the proxies that capture all of a machine's traffic.
_PROXY_NETWORK: Final = ipaddress.IPv4Network("198.18.0.0/15")
_HOST_HEADER: Final = re.compile(r"([\w.\-]{1,253}|\[[0-9a-fA-F:.]{2,45}\])(:\d{1,5})?", re.ASCII)

_LINUX_ROUTES: Final = Path("/proc/net/route")
_LINUX_ROW: Final = r"^(?P<way>\S+)\s+0{8}(\s+\S+){4}\s+(?P<metric>\d+)\s+0{8}\s"
#: Only the numbers are read, as the headings and "On-link" are in the system's language.
_WINDOWS_ROW: Final = r"^ *(0\.0\.0\.0 +){2}\S.*? (?P<way>\d+(\.\d+){3}) +(?P<metric>\d+)\s*$"


def network_addresses() -> list[str]:
    """This machine's IPv4 addresses, the likeliest for a phone to reach first.

    That is the default route's, unless it belongs to a VPN, which the phones are not on.
    """
    adapters = tuple(
        (adapter.nice_name, found.ip)
        for adapter in ifaddr.get_adapters()
        for found in adapter.ips
        if isinstance(found.ip, str)
    )
    return list(_ranked(adapters))


# Asking for the route may start a program, so it is asked again only when the addresses change.
@lru_cache(maxsize=1)
def _ranked(adapters: tuple[tuple[str, str], ...]) -> list[str]:
    ranked, route = [], default_route()
    for name, text in adapters:
        address = ipaddress.IPv4Address(text)
        if not (address.is_loopback or address.is_link_local):
            is_tunnel = bool(_TUNNEL.search(name)) or address in _PROXY_NETWORK
            by_adapter = is_tunnel, route not in (name, text), bool(_VIRTUAL_ADAPTER.search(name))
            is_home = text.startswith("192.168.")
            ranked.append((*by_adapter, not is_home, not address.is_private, text))
    return [text for *_, text in sorted(ranked)]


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


def default_route() -> str | None:
    """Its adapter's name, or on Windows its address. None if there is none, or no telling."""
    try:
        if sys.platform == "linux":
            return _cheapest(_LINUX_ROW, _LINUX_ROUTES.read_text("utf-8", "replace"))
        if sys.platform == "win32":
            return _cheapest(_WINDOWS_ROW, _output_of("route", "print", "-4"))
        found = re.search(r"interface: (\S+)", _output_of("/sbin/route", "-n", "get", "default"))
        return found[1] if found else None
    except (OSError, subprocess.TimeoutExpired):
        return None


def _cheapest(row: str, table: str) -> str | None:
    routes = [(int(found["metric"]), found["way"]) for found in re.finditer(row, table, re.M)]
    return min(routes)[1] if routes else None


def _output_of(*command: str) -> str:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=2)
    return done.stdout.decode("ascii", "replace")
