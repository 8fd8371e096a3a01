"""A table's hints, reviews and puzzles give one position the same figures."""

from random import Random

import pytest

from shaizhong._server.coaching import players
from shaizhong.coach import review
from shaizhong.dice import roll
from tests.server.test_pasted_record import post
from tests.support.phone import get, in_step
from tests.support.server import running_server

pytestmark = pytest.mark.slow

#: Jobs run on threads of this process, so that they can be patched.
QUICK = {
    "side_processes": 0,
    "messages_per_second": 1000,
    "advice_per_minute": 10_000,
    "pace": 0.001,
}


def seeded_server(folder, **settings):
    rng = Random(1)
    dice = {"dice": lambda count, sides: roll(count, rng, sides)}
    return running_server(folder, **QUICK | dice | settings)


def play_round(table, choose):
    """``choose`` gets the hint and the legal calls. Gives each hint, by round and move."""
    table.start()
    hints, host = {}, table.host
    phones = {phone.you["player"]: seat for seat, phone in enumerate(table.phones)}
    while host.until(lambda: host.round["result"] or phones.keys() & host.round["awaited"]) or (
        not host.round["result"]
    ):
        in_step(table.phones)
        seat = next(phones[player] for player in host.round["awaited"] if player in phones)
        phone, step = table.phones[seat], host.round["step"]
        hint = table.settled("hint", seat)["advice"]
        hints[host.round["number"], len(hint["history"]) + 1] = hint
        phone.do("move", move=choose(hint, phone.you["calls"]))
        host.until(lambda step=step: host.round["step"] > step)
    in_step(table.phones)
    return hints


def as_advised(hint, _):
    return hint["moves"][0]["move"]


def wildly(_, calls):
    return calls[-1] if calls else "open"


def assert_agrees(advice, hint):
    """It may list more moves than the hint did."""
    listed = {choice["move"] for choice in hint["moves"]}
    assert advice | {"moves": [c for c in advice["moves"] if c["move"] in listed]} == hint


def reviewed(table, hints, seat=0):
    numbers = {number for number, _ in hints}
    moves = [move for n in numbers for move in table.settled(f"review/{n}", seat)["moves"]]
    return {(move["round"], move["number"]): move for move in moves if "cost" in move}


@pytest.mark.parametrize(
    ("names", "bots", "rules"),
    [
        ("ABCD", [], "dahua"),
        ("AB", ["novice", "random"], "open=next"),
        ("ABC", [], "max-stake=2 reverse=yes open-many=yes"),
        ("ABC", [], "dudo"),
    ],
)
def test_everybodys_review_repeats_the_hint_and_calls_it_good(tmp_path, game, names, bots, rules):
    with seeded_server(tmp_path) as server:
        table, hints = game(server, names, bots=bots, rules=rules, hints=True), {}
        for _ in range(4):
            hints |= play_round(table, as_advised)
        assert any("against_seen" in str(hint["notes"]) for hint in hints.values())
        by_seat = [reviewed(table, hints, seat) for seat in range(len(names))]
        for place, hint in hints.items():
            seen = [moves[place] for moves in by_seat if place in moves]
            assert {move["grade"] for move in seen} == {"good"}
            assert all(move["advice"] == hint for move in seen)
        assert table.settled("review")["costliest"] == table.settled("puzzles")["mistakes"] == []


@pytest.mark.parametrize("names", ["AB", "ABC"])
def test_mistakes_keep_their_hints_figures_much_later_and_after_a_restart(
    tmp_path, game, names, monkeypatch
):
    monkeypatch.setattr("shaizhong.coach._opponents.ENOUGH_MOVES", 2)
    monkeypatch.setattr(players, "_ROUNDS_LEARNED", 3)
    questions = ("review", "puzzles", "review/4")
    with seeded_server(tmp_path, solve_queue=0) as server:
        table, hints = game(server, names, hints=True), {}
        for _ in range(10):
            hints |= play_round(table, lambda h, calls: "open" if h["last"] else wildly(h, calls))
        said = [table.settled(what, seat) for seat in range(2) for what in questions]
        table.close()
    assert (names == "AB") == ("left_book" in str(hints[4, 1]["notes"]))
    faults = [move for answer in said for move in answer.get("costliest", answer.get("moves", []))]
    for move in faults:
        assert_agrees(move["advice"], hints[move["round"], move["number"]])
    puzzles = [mistake for answer in said for mistake in answer.get("mistakes", [])]
    assert any(mistake["puzzle"]["advice"]["known"] for mistake in puzzles)
    for mistake in puzzles:
        hint = hints[mistake["round"], len(mistake["puzzle"]["advice"]["history"]) + 1]
        assert_agrees(mistake["puzzle"]["advice"], hint)
        assert mistake["puzzle"]["answer"] == as_advised(hint, ())

    with seeded_server(tmp_path, solve_queue=0) as table.server:
        asked = [(what, seat) for seat in range(2) for what in questions]
        assert [table.settled(*each) for each in reversed(asked)] == said[::-1]


def test_a_pasted_record_is_reviewed_among_strangers_as_the_library_does(tmp_path, game):
    with seeded_server(tmp_path) as server:
        table = game(server, hints=True)
        for _ in range(3):
            play_round(table, wildly)
        record = get(f"{server.url}/api/v1/tables/{table.code}/record").text
        pasted = post(server, record, "A").json()["evening"]["costliest"]
    assert [move["cost"] for move in pasted] == [
        move.cost for move in review(record, player="A").costliest(5)
    ]
    assert {move["advice"]["notes"][0]["code"] for move in pasted} == {"against_strangers"}
