"""Where the server can be reached, where a visitor came from, and which pages may talk to it."""

import ipaddress
import re
import subprocess
import sys
from contextlib import suppress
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
_PROXY_HEADERS: Final = ("forwarded", "x-forwarded-for", "x-real-ip")
_BASE_URL: Final = re.compile(
    r"(?P<scheme>https?)://(?P<host>[\w.-]{1,253}|\[[0-9a-f:.]{2,45}\])(:\d{1,5})?"
    r"(?P<path>(/(?!\.\.?(/|$))[\w.~%@+-]{1,100}){0,10})",
    re.ASCII | re.IGNORECASE,
)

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
    return [_http_url(host, port) for host in hosts]


def local_url(settings: Settings, port: int) -> str:
    """The address by which another program on this machine reaches the server."""
    loopback = "::1" if settings.host == "::" else "127.0.0.1"
    return _http_url(loopback if settings.host in _EVERYWHERE else settings.host, port)


def _http_url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def read_base_url(text: str) -> str | None:
    """A scheme, a host and perhaps a path, as browsers write them but with no final slash."""
    if not (found := _BASE_URL.fullmatch(text.strip().rstrip("/"))):
        return None
    try:
        port = urlsplit(found[0]).port
    except ValueError:
        return None
    scheme, host = found["scheme"].lower(), found["host"].lower()
    is_usual_port = port in (None, 443 if scheme == "https" else 80)
    return f"{scheme}://{host}{'' if is_usual_port else f':{port}'}{found['path']}"


def table_url(request: HTTPConnection, code: str) -> str:
    return shared_url(request, f"/t/{code}")


def shared_url(request: HTTPConnection, path: str) -> str:
    """The link to share. Whoever came by ``localhost`` gets one that works on a friend's phone."""
    settings: Settings = request.app.state.settings
    base, port = visitors_base_url(request), request.scope["server"][1]
    used = urlsplit(base)
    # Any other port on localhost is a proxy's, which the link must keep.
    is_local = used.scheme == "http" and is_loopback(used.hostname or "")
    if settings.public_url or not base or (is_local and (used.port or 80) == port):
        base = server_urls(settings, port)[0]
    return base + path


def visitors_base_url(request: HTTPConnection) -> str:
    """The front page's address in the visitor's browser, or nothing if there is no telling.

    The page sends it as ``?base=``, because a proxy may hide the scheme and the path. Otherwise it
    is pieced together from headers. Those need no trust, since they shape only the sender's answer.
    """
    base = read_base_url(request.query_params.get("base", ""))
    if base and _is_own(request, base):
        return base
    origin = request.headers.get("origin", "")
    if not _is_own(request, origin):
        is_secure = _first_in(request, "x-forwarded-proto") in ("https", "wss")
        origin = f"{'https' if is_secure else 'http'}://{next(iter(hosts_of(request)), '')}"
    with_path = read_base_url(origin + _first_in(request, "x-forwarded-prefix"))
    return with_path or read_base_url(origin) or ""


def hosts_of(request: HTTPConnection) -> list[str]:
    """The hosts, with their ports, that a request was sent to: a proxy's first, and then ours."""
    named = (_first_in(request, header).lower() for header in ("x-forwarded-host", "host"))
    return [host for host in named if "/" not in host and read_base_url(f"http://{host}")]


def _first_in(request: HTTPConnection, header: str) -> str:
    """Each proxy in a chain adds its value after a comma, so the browser's is the first."""
    return request.headers.get(header, "").partition(",")[0].strip()


def is_own_origin(request: HTTPConnection) -> bool:
    """Whether a request is from our own page, or from a client that is no browser."""
    origin = request.headers.get("origin")
    return origin is None or _is_own(request, origin)


def _is_own(request: HTTPConnection, url: str) -> bool:
    """Another site's page cannot set any of the headers that this goes by."""
    if not (base := read_base_url(url)):
        return False
    given, public = urlsplit(base), urlsplit(request.app.state.settings.public_url)
    hosts = {read_base_url(f"{given.scheme}://{host}") for host in hosts_of(request)}
    origins = {f"{given.scheme}://{given.netloc}"}
    if "x-forwarded-for" in request.headers:  # nginx's `Host $host` leaves out the port
        origins.add(f"{given.scheme}://{given.hostname}")
    return bool(origins & hosts) or (given.scheme, given.netloc) == (public.scheme, public.netloc)


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def client_address(request: HTTPConnection) -> str:
    """The address that the limits count. Uvicorn has already applied ``--trusted-proxies``."""
    peer = request.client.host if request.client else ""
    # All who come through the tunnel seem to be on this machine, and only they may say otherwise.
    if request.app.state.settings.share and peer == request.scope["server"][0]:
        with suppress(ValueError):
            return str(ipaddress.ip_address(request.headers.get("cf-connecting-ip", "")))
    return peer


def is_nearby(request: HTTPConnection) -> bool:
    """Whether a visitor is another device of a private network, which typed this machine's address.

    A visitor on this machine is not, since a tunnel or a proxy that adds no header looks the same.
    """
    is_forwarded = any(name in request.headers for name in _PROXY_HEADERS)
    if is_forwarded or request.app.state.settings.public_url or not request.client:
        return False
    peer, (own, port) = request.client.host, request.scope["server"]
    # Another site can point its own name at this machine, and its page would then be answered.
    typed = read_base_url(f"http://{request.headers.get('host')}")
    is_direct = typed == read_base_url(_http_url(own.removeprefix("::ffff:"), port))
    return is_direct and peer != own and ipaddress.ip_address(peer).is_private


def default_route() -> str | None:
    """The adapter that leads to the internet: its name, or on Windows its address."""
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
