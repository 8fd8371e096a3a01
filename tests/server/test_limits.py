"""The server's guards, and bad input."""

import json
import socket
from random import Random

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.support.commands import any_command
from tests.support.phone import DIRECT, Phone, get, make_table, open_socket, seat_people
from tests.support.server import running_server, wait_until

ODD_VALUES = [None, True, -1, 1.5, 10**400, "", "\x00", "\ud800", "x" * 41, [], [[]], {}, {"a": 1}]
NOT_COMMANDS = ["", "{", "[]", "null", "[" * 4000, '{"a":' * 700, b"\xff\xfe", b'{"type":"\xff"}']


def post(server, headers=None, **content):
    content = content or {"json": {"name": "A"}}
    return httpx.post(f"{server.url}/api/v1/tables", headers=headers, **DIRECT, **content)


@pytest.mark.slow
def test_malformed_messages_get_an_error_code_and_change_nothing(tmp_path, caplog):
    rng, refusals = Random(6), 0
    with running_server(tmp_path, messages_per_second=10_000, pace=100) as server:
        _, (a, _b) = seat_people(server.url, "AB")
        a.do("start", round=1)
        for text in NOT_COMMANDS:
            a.socket.send(text)
            assert a.next()["code"] == "bad_message"
        for number in range(600):
            kind, fields = any_command(rng)
            message = {"type": kind, "id": f"m{number}", "round": 1, "step": 2} | fields
            spoiled = rng.choice(list(message))
            if rng.random() < 0.2:
                del message[spoiled]
            else:
                message[spoiled] = rng.choice(ODD_VALUES)
            before = a.state["seq"]
            a.socket.send(json.dumps(message))
            while (answer := a.next())["type"] == "state":
                pass
            assert answer["type"] == "ack" or answer["code"] != "server_fault"
            assert not answer.get("fatal")
            if answer["type"] == "error":
                refusals += 1
                assert a.state["seq"] == before
        assert refusals > 400
    assert not caplog.records


def test_a_bad_request_for_a_table_is_refused(tmp_path):
    with running_server(tmp_path) as server:
        for body in [*NOT_COMMANDS, '{"name": 5}']:
            assert post(server, content=body).json()["code"] == "bad_message"
        assert post(server, json={"name": "A", "start": True}).json()["code"] == "too_few_players"
        assert post(server, json={"name": "A", "bots": ["odds"] * 12}).status_code == 400
        assert post(server, content="x" * 5000).status_code == 413


def test_a_socket_begins_with_hello(tmp_path):
    with running_server(tmp_path) as server:
        connection = open_socket(server.url, make_table(server.url)[0])
        connection.send('{"type": "ping"}')
        assert json.loads(connection.recv())["code"] == "hello_first"


def test_a_message_has_a_size_limit(tmp_path):
    with running_server(tmp_path) as server:
        phone = Phone(server.url, make_table(server.url)[0])
        assert phone.ask("join", name="x" * 4096) == "message_too_large"
        assert "4096" in phone.heard[-1]
        phone.socket.send("x" * 100_000)
        with pytest.raises(ConnectionClosed):
            phone.next()


def test_a_connection_has_a_rate_limit(tmp_path):
    with running_server(tmp_path) as server:
        phone = Phone(server.url, make_table(server.url)[0])
        for _ in range(150):
            phone.resend({"type": "ping"})
        answers = [phone.next() for _ in range(150)]
        assert all(answer["type"] == "pong" for answer in answers[:20])
        refusal = next(answer for answer in answers if answer["type"] == "error")
        assert (refusal["code"], refusal["fields"]) == ("too_fast", {"limit": 20})


@pytest.mark.slow
def test_watchers_have_a_limit_that_keeps_no_player_out(tmp_path):
    with running_server(tmp_path) as server:
        code, token = make_table(server.url)
        watchers = [Phone(server.url, code) for _ in range(51)]
        assert watchers[49].refusal is None
        assert watchers[50].refusal["fields"] == {"limit": 50}
        tabs = [Phone(server.url, code, token) for _ in range(9)]
        assert tabs[0].next_of("error")["code"] == "replaced"
        tabs[8].do("add_bot", bot="odds")


@pytest.mark.parametrize("trusted", ["127.0.0.0/8", ""])
def test_new_tables_are_limited_by_the_address_that_a_trusted_proxy_gives(tmp_path, trusted):
    with running_server(tmp_path, tables_per_minute=2, trusted_proxies=trusted) as server:
        # The proxy adds the last address. Those before it are the client's own words.
        chains = ["192.0.2.1", "192.0.2.7, 192.0.2.1", "192.0.2.8, 192.0.2.1", "192.0.2.2"]
        statuses = [post(server, {"X-Forwarded-For": chain}).status_code for chain in chains]
        assert statuses == [201, 201, 429, 201 if trusted else 429]


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="this machine has no IPv6")
@pytest.mark.parametrize(
    ("trusted", "status"), [("127.0.0.1", 201), ("127.0.0.0/8", 201), ("127.0.0.2", 429)]
)
def test_a_proxy_on_ipv4_is_recognised_by_a_server_on_both_families(tmp_path, trusted, status):
    with running_server(
        tmp_path, host="::", tables_per_minute=1, trusted_proxies=trusted
    ) as server:
        answers = [post(server, {"X-Forwarded-For": f"192.0.2.{n}"}) for n in (1, 2)]
        assert [answer.status_code for answer in answers] == [201, status]


def test_guessing_codes_is_cut_off_but_players_on_that_address_are_not(tmp_path):
    with running_server(tmp_path, wrong_codes_per_minute=3) as server:
        code, token = make_table(server.url)
        stranger = Phone(server.url, code).token
        for wrong in ("222222", "nonsense!", "%00"):
            assert get(f"{server.url}/api/v1/tables/{wrong}/record").status_code == 404
        for guess, known in [("222222", None), (code, None), (code, stranger), ("222222", token)]:
            assert Phone(server.url, guess, known).refusal["code"] == "too_many_wrong_codes"
        assert Phone(server.url, code, token).you["player"] == 1


def test_other_sites_pages_are_kept_out(tmp_path):
    with running_server(tmp_path, public_url="https://Dice.example:443/") as server:
        code, _ = make_table(server.url)
        for origin in (server.url, "https://dice.example"):
            assert Phone(server.url, code, origin=origin).link == f"https://dice.example/t/{code}"
        for origin in ("https://other.example", "null", "http://127.0.0.1", ""):
            with pytest.raises(InvalidStatus):
                Phone(server.url, code, origin=origin)
            assert post(server, {"Origin": origin}).status_code == 403


def test_a_host_header_cannot_write_the_security_policy(tmp_path):
    with running_server(tmp_path) as server:
        answer = get(f"{server.url}/healthz", Host="x; script-src *")
        assert "script-src" not in answer.headers["content-security-policy"]


@pytest.mark.slow
def test_a_client_that_stops_reading_is_dropped_while_others_play(tmp_path):
    with running_server(tmp_path, slow_reader_seconds=0.3, messages_per_second=10_000) as server:
        code, (a, _) = seat_people(server.url, "AB")
        raw = socket.socket()
        raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        raw.connect(("127.0.0.1", server.port))
        stalled = open_socket(server.url, code, sock=raw, max_queue=1, close_timeout=0)
        stalled.send('{"type": "hello"}')
        clients = server.app.state.rooms._open[code].broadcast.clients
        wait_until(lambda: len(clients) == 3)
        for change in range(20_000):
            a.do("configure", clock=5 + change % 2)
            assert all(len(client._unsent) <= 1 for client in list(clients))
            if len(clients) == 2:
                break
        assert len(clients) == 2


def test_a_stranger_cannot_fill_a_locked_tables_log(tmp_path):
    with running_server(tmp_path, messages_per_second=10_000) as server:
        stranger = Phone(server.url, make_table(server.url, locked=True)[0])
        answers = [stranger.ask("claim", player=1) for _ in range(31)]
        assert answers == ["ack"] * 30 + ["too_many_claims"]


@pytest.mark.slow
def test_odd_paths_and_hosts_get_an_answer_and_no_traceback(tmp_path, caplog):
    with running_server(tmp_path) as server:
        code, _ = make_table(server.url)
        for path in ("sayings", f"tables/{code}/review", "puzzles/dahua"):
            assert get(f"{server.url}/page/{path}/{'9' * 5000}").status_code == 404
        assert get(f"{server.url}/page/qr/{code}", Host="x" * 4000).status_code == 200
        root = f"{server.url}/api/v1"
        for path in ("nothing", "tables"):
            assert get(f"{root}/{path}").json()["code"] == "no_such_route"
        assert get(f"{root}/tables/{code}/record").json()["code"] == "nothing_played"
    assert not caplog.records


@pytest.mark.slow
def test_a_host_whose_phone_falls_silent_is_replaced(tmp_path):
    quickly = {"silent_seconds": 4, "away_grace_seconds": 0.1, "host_away_seconds": 0.1}
    with running_server(tmp_path, **quickly) as server:
        code, token = make_table(server.url)
        # With its queue full it reads no more, and so answers no ping.
        silent = open_socket(server.url, code, max_queue=1, close_timeout=0, ping_interval=None)
        silent.send(json.dumps({"type": "hello", "token": token}))
        b = Phone(server.url, code)
        b.until(lambda: b.table["players"][0]["online"])
        b.do("join", name="B")
        b.until(lambda: b.table["host"] == 2)
