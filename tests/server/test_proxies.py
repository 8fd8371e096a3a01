"""Behind a proxy: the links that visitors get, whose address counts, and serving under a path."""

from urllib.parse import quote, urljoin

import pytest
from websockets.exceptions import InvalidStatus

from shaizhong._server import addresses
from tests.support.phone import Phone, get, make_table, play, post, seat_people
from tests.support.server import running_server

FORWARDED = {"X-Forwarded-Host": "dice.example", "X-Forwarded-For": "203.0.113.9"}


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("plain")) as server:
        server.code, _ = make_table(server.url)
        yield server


@pytest.fixture(scope="module")
def under_path(tmp_path_factory):
    public = "https://Example.org:443/games/Dice/"
    with running_server(tmp_path_factory.mktemp("under_path"), public_url=public) as server:
        yield server


@pytest.mark.parametrize(
    ("origin", "base", "headers", "expected"),
    [
        ("https://dice.example", "", {}, "https://dice.example"),
        ("https://dice.example", "https://dice.example/a/b/", {}, "https://dice.example/a/b"),
        ("https://dice.example:8443", "", {}, "https://dice.example:8443"),
        (None, "", {"X-Forwarded-Proto": "https, http"}, "https://dice.example"),
        (None, "", {"X-Forwarded-Prefix": "/dice"}, "http://dice.example/dice"),
        (None, "", {"X-Forwarded-Prefix": '/"><b>'}, "http://dice.example"),
        ("https://dice.example", "https://other.example/", {}, "https://dice.example"),
        ("https://dice.example", "javascript:alert(1)", {}, "https://dice.example"),
        (None, "https://localhost/", {"X-Forwarded-Host": "localhost"}, "https://localhost"),
    ],
)
def test_an_invitation_has_the_address_that_the_browser_used(
    plain, origin, base, headers, expected
):
    options = {"origin": origin, "additional_headers": FORWARDED | headers}
    phone = Phone(plain.url, plain.code, query=f"?base={quote(base)}", **options)
    assert phone.link == f"{expected}/t/{plain.code}"
    phone.close()


def test_the_qr_code_holds_the_same_link(plain, tmp_path):
    path, base = f"/page/qr/{plain.code}", "https://dice.example/dice/"
    with running_server(tmp_path, public_url=base) as told:
        expected = get(told.url + path).text
    assert get(f"{plain.url}{path}?base={base}", Host="dice.example").text == expected
    assert get(plain.url + path, Host="dice.example").text != expected


def test_only_a_visitor_who_came_straight_by_localhost_gets_the_wifi_address(plain, monkeypatch):
    monkeypatch.setattr(addresses, "server_urls", lambda *_: ["http://192.168.1.5:8866"])
    direct = Phone(plain.url, plain.code, query=f"?base={plain.url}/")
    assert direct.link == f"http://192.168.1.5:8866/t/{plain.code}"
    proxied = Phone(plain.url, plain.code, additional_headers={"X-Forwarded-Host": "localhost:1"})
    assert proxied.link == f"http://localhost:1/t/{plain.code}"


def test_another_sites_page_is_kept_out_through_a_proxy_too(plain):
    with pytest.raises(InvalidStatus):
        Phone(plain.url, plain.code, origin="https://other.example", additional_headers=FORWARDED)


@pytest.mark.parametrize(
    ("settings", "header", "is_believed"),
    [
        ({}, "X-Forwarded-For", False),
        ({}, "CF-Connecting-IP", False),
        ({"trusted_proxies": "127.0.0.1"}, "X-Forwarded-For", True),
        ({"trusted_proxies": "127.0.0.1"}, "CF-Connecting-IP", False),
        ({"trusted_proxies": "10.0.0.0/8"}, "X-Forwarded-For", False),
    ],
)
def test_a_forwarded_address_counts_only_from_a_trusted_proxy(
    tmp_path, settings, header, is_believed
):
    with running_server(tmp_path, wrong_codes_per_minute=1, **settings) as server:
        url = f"{server.url}/api/v1/tables/222222/record"
        answers = [get(url, **{header: f"203.0.113.{n}"}).status_code for n in (1, 2, 2)]
    assert answers == [404, 404 if is_believed else 429, 429]


@pytest.mark.parametrize("prefix", ["", "/games/Dice"])
def test_a_table_is_served_whether_or_not_the_proxy_takes_the_path_off(under_path, prefix):
    url = under_path.url + prefix
    code, phones = seat_people(url, "AB")
    assert phones[1].link == f"https://example.org/games/Dice/t/{code}"
    phones[0].do("start", round=1)
    play(phones, (0, "3x3"))
    assert get(f"{url}/t/{code}").text == get(f"{under_path.url}/t/{code}").text
    assert get(f"{url}/healthz").status_code == get(f"{url}/").status_code == 200
    assert get(f"{url}/api/v1/nothing").json()["code"] == "no_such_route"
    assert post(f"{url}/api/v1/tables", {"name": "A"}, Origin="https://example.org").is_success


@pytest.mark.parametrize(
    ("typed", "received", "mended"),
    [
        ("/games/Dice?a=1", "/games/Dice?a=1", "/games/Dice/?a=1"),
        ("/games/Dice/t/K7M2QX/", "/games/Dice/t/K7M2QX/", "/games/Dice/t/K7M2QX"),
        ("/games/Dice/learn/?a=1", "/learn/?a=1", "/games/Dice/learn?a=1"),
        ("/games/Dice/a:b/", "/a:b/", "/games/Dice/a%3Ab"),
    ],
)
def test_a_redirect_keeps_the_proxys_scheme_host_and_path(under_path, typed, received, mended):
    place = get(under_path.url + received).headers["location"]
    assert urljoin(f"https://example.org{typed}", place) == f"https://example.org{mended}"


def test_a_path_may_be_written_in_chinese(tmp_path):
    with running_server(tmp_path, public_url="https://example.org/骰盅") as server:
        code, [phone] = seat_people(server.url + quote("/骰盅"), "A")
        assert phone.link == f"https://example.org{quote('/骰盅')}/t/{code}"


def test_a_longer_name_is_not_under_the_path(under_path):
    assert get(f"{under_path.url}/games/Dicehealthz").status_code == 404
