"""A table's tells: whose dice they use, and which evenings they count."""

import pytest

from shaizhong._server.coaching import tells
from tests.support.phone import get, in_step, play, seat_people
from tests.support.server import running_server

pytestmark = pytest.mark.slow


@pytest.fixture
def server(tmp_path):
    with running_server(
        tmp_path, messages_per_second=1000, advice_per_minute=6, side_processes=0
    ) as server:
        yield server


def play_rounds(server, phones, count, *moves):
    """A always bluffs on 6s and loses, so it starts every round."""
    for _ in range(count):
        server.dice.queue("22233", "44455")
        phones[0].do("start", round=phones[0].round["number"] + 1 if phones[0].round else 1)
        in_step(phones)
        play(phones, *moves)


def ask(server, code, phone=None):
    return get(f"{server.url}/page/tables/{code}/tells", phone and phone.token).json()


def habits(answer):
    return {who: {tell["habit"]: tell for tell in its["tells"]} for who, its in answer["players"]}


def test_cups_that_stayed_down_count_for_their_owner_alone(server):
    code, (a, b) = seat_people(server.url, ["A", "B"], rules="max-stake=2 dice=5")
    play_rounds(server, [a, b], 16, (0, "3x6"), (1, "pi"), (0, "give up"))
    bluffer = a.you["player"]
    assert habits(ask(server, code, a))[bluffer]["bluffs-often"]["evidence"]["count"] == 16
    for reader in (b, None):
        assert habits(ask(server, code, reader))[bluffer] == {}


def test_evenings_voids_and_the_round_in_play(server, monkeypatch):
    code, phones = seat_people(server.url, ["A", "B"])
    a, b = phones
    assert ask(server, code, a) == {"players": [], "since": None}
    play_rounds(server, phones, 14, (0, "7x6"), (1, "open"))
    a.do("end")
    play_rounds(server, phones, 7, (0, "7x6"), (1, "open"))
    a.do("void", round=21)
    play_rounds(server, phones, 1, (0, "7x6"))

    own, theirs = ask(server, code, a), ask(server, code, b)
    assert list(habits(theirs)) == [b.you["player"], a.you["player"]]
    tell = habits(own)[a.you["player"]]["jumps"]
    assert [evening["count"] for evening in tell["evenings"]] == [14, 6]
    assert tell["cost"] is not None
    assert habits(theirs)[a.you["player"]]["jumps"] == tell | {"cost": None}

    monkeypatch.delattr(tells, "spots_in")  # nothing is worked out twice
    assert [ask(server, code, a) for _ in range(3)] == [own] * 3
    assert ask(server, code, a)["code"] == "too_much_advice"
