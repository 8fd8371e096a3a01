"""Which address the QR code gets, on machines whose adapters and routes are made up."""

import subprocess
from types import SimpleNamespace

import ifaddr
import pytest

from shaizhong._server import addresses

HOTSPOT = {"Intel(R) Wi-Fi 6 AX201 160MHz": "172.20.10.2"}
HYPER_V = {"Hyper-V Virtual Ethernet Adapter": "172.17.96.1"}

LINUX_ROUTES = """\
Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\t\tMTU\tWindow\tIRTT
tun0\t00000000\t0100080A\t0003\t0\t0\t0\t00000080\t0\t0\t0
eth0\t00000000\t0105A8C0\t0003\t0\t0\t20100\t00000000\t0\t0\t0
wlan0\t00000000\t010A14AC\t0003\t0\t0\t600\t00000000\t0\t0\t0
eth0\t0005A8C0\t00000000\t0001\t0\t0\t100\t00FFFFFF\t0\t0\t0
"""
MAC_ROUTE = """\
   route to: default
destination: default
       mask: default
    gateway: 172.20.10.1
  interface: en0
      flags: <UP,GATEWAY,DONE,STATIC,PRCLONING,GLOBAL>
"""
WINDOWS_ROUTES = """\
活动路由:
网络目标        网络掩码          网关       接口   跃点数
          0.0.0.0          0.0.0.0            在链路上       192.168.5.2    281
          0.0.0.0          0.0.0.0      172.20.10.1      172.20.10.2     35
          0.0.0.0        128.0.0.0         10.8.0.1         10.8.0.2      3
永久路由:
  网络地址          网络掩码  网关地址  跃点数
          0.0.0.0          0.0.0.0      192.168.5.1       1
"""


@pytest.fixture(autouse=True)
def no_remembered_route():
    addresses._ranked.cache_clear()
    yield
    addresses._ranked.cache_clear()


def addresses_of(monkeypatch, adapters):
    found = [
        ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name)])
        for name, address in ({"lo": "127.0.0.1"} | adapters).items()
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    return addresses.network_addresses()


def ranked(monkeypatch, adapters, routed):
    monkeypatch.setattr(addresses, "default_route", lambda: routed)
    return addresses_of(monkeypatch, adapters)


@pytest.mark.parametrize(
    ("platform", "wifi"), [("linux", "wlan0"), ("darwin", "en0"), ("win32", "Intel(R) Wi-Fi 6")]
)
@pytest.mark.parametrize("has_table", [True, False])
def test_each_systems_routing_table_is_read(monkeypatch, tmp_path, platform, wifi, has_table):
    printed = {
        ("/sbin/route", "-n", "get", "default"): MAC_ROUTE.encode(),
        ("route", "print", "-4"): WINDOWS_ROUTES.replace("\n", "\r\n").encode("gbk"),
    }

    def run(command, **_):
        if not has_table:
            raise FileNotFoundError
        return SimpleNamespace(stdout=printed[command])

    if has_table:
        (tmp_path / "route").write_text(LINUX_ROUTES)
    monkeypatch.setattr(addresses, "_LINUX_ROUTES", tmp_path / "route")
    monkeypatch.setattr(addresses, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(subprocess, "run", run)
    best, _ = addresses_of(monkeypatch, {"eth0": "192.168.5.2", wifi: "172.20.10.2"})
    assert best == ("172.20.10.2" if has_table else "192.168.5.2")


@pytest.mark.parametrize(
    "other",
    [
        HYPER_V,
        {"bridge100": "192.168.64.1"},
        {"Microsoft Wi-Fi Direct Virtual Adapter": "192.168.137.1"},
        {"Cisco AnyConnect Secure Mobility Client": "10.8.0.2"},
    ],
)
@pytest.mark.parametrize("routed", ["172.20.10.2", None])
def test_a_hotspot_comes_before_a_virtual_adapter(monkeypatch, other, routed):
    assert ranked(monkeypatch, other | HOTSPOT, routed) == ["172.20.10.2", *other.values()]


@pytest.mark.parametrize("routed", ["172.20.10.2", "172.17.96.1", "192.168.5.1"])
def test_the_default_route_comes_first_whatever_its_adapter_is_called(monkeypatch, routed):
    assert ranked(monkeypatch, HOTSPOT | HYPER_V | {"en7": "192.168.5.1"}, routed)[0] == routed


@pytest.mark.parametrize(
    ("name", "address"),
    [("utun4", "10.8.0.2"), ("WireGuard Tunnel", "192.168.9.2"), ("Meta", "198.18.0.1")],
)
def test_a_vpn_is_last_though_it_takes_the_default_route(monkeypatch, name, address):
    adapters = {name: address} | HYPER_V | HOTSPOT
    assert ranked(monkeypatch, adapters, address) == ["172.20.10.2", "172.17.96.1", address]
