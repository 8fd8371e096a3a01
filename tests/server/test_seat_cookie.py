"""The cookie that keeps a copy of a browser's tokens."""

from http.cookies import SimpleCookie

import pytest

from tests.support.phone import Phone, get, play, post, seat_people
from tests.support.server import running_server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("cookie"), side_processes=0) as server:
        yield server


def seat(number, letter="a", learner=""):
    return {"code": f"{number:06}", "token": letter * 43, "learner": learner}


def keep(server, seats, earlier=None, base="https://dice.example/", **headers):
    headers |= {"Cookie": cookie_of(earlier)} if earlier else {}
    return post(f"{server.url}/page/seats?base={base}", seats, Host=base.split("/")[2], **headers)


def cookie_of(answer):
    return answer.headers["set-cookie"].partition(";")[0]


@pytest.mark.parametrize(
    ("base", "prefix", "path"),
    [
        ("https://dice.example/", "__Host-", "/"),
        ("https://example.org/dice/", "__Secure-", "/dice"),
        ("http://192.168.1.5:8866/", "", "/"),
    ],
)
def test_it_is_hidden_from_scripts_other_sites_and_other_paths(server, base, prefix, path):
    [cookie] = SimpleCookie(keep(server, [seat(1)], base=base).headers["set-cookie"]).values()
    assert cookie.key.startswith(f"{prefix}shaizhong-")
    assert (cookie["httponly"], cookie["samesite"], cookie["domain"]) == (True, "strict", "")
    assert (cookie["path"], bool(cookie["secure"])) == (path, bool(prefix))
    assert int(cookie["max-age"]) > 365 * 86_400


def test_it_holds_the_newest_seats_and_the_pages_own_token_wins(server):
    first = keep(server, [seat(n, learner="dahua") for n in range(16)])
    second = keep(server, [seat(99), seat(3, "b")], first)
    older = [seat(n, learner="dahua") for n in range(15) if n != 3]
    assert keep(server, [], second).json() == [seat(99), seat(3, "b"), *older]


def test_a_visitor_with_no_seat_gets_no_cookie(server):
    assert "set-cookie" not in keep(server, []).headers


def test_another_site_or_another_port_gets_nothing_from_it(server):
    kept = keep(server, [seat(1)])
    refused = keep(server, [seat(2)], kept, Origin="https://other.example")
    assert (refused.status_code, refused.headers.get("set-cookie")) == (403, None)
    assert keep(server, [], kept, base="https://dice.example:8443/").json() == []


def test_what_is_no_seat_is_refused_from_a_page_and_dropped_from_a_cookie(server):
    for field in ("code", "token", "learner"):
        for ending in ("; Domain=example", "\n"):
            odd = seat(1) | {field: seat(1)[field] + ending}
            assert keep(server, [odd]).json()["code"] == "bad_message"
    damaged = f"{cookie_of(keep(server, [seat(1)]))}:000002.short.::x"
    assert keep(server, [], Cookie=damaged).json() == [seat(1)]


def test_the_protocol_pays_it_no_heed(server):
    code, phones = seat_people(server.url, "AB")
    phones[0].do("start", round=1)
    play(phones, (0, "3x3"))
    kept = keep(server, [{"code": code, "token": phones[0].token}], base=f"{server.url}/")
    cookie = {"Cookie": cookie_of(kept)}
    assert Phone(server.url, code, additional_headers=cookie).you["player"] is None
    record = f"{server.url}/api/v1/tables/{code}/record"
    assert get(record, **cookie).text == get(record).text
