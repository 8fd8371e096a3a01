"""``order=face``, ``exact=always`` and ``palifico=free``, through the commands."""

import pytest

from tests.support.terminal import complaint, fields, printed

PALIFICO = "dudo palifico=free dice-left=1,1,2 palifico-round=yes"


def record(rules, *lines):
    players = ", ".join(line[0] for line in lines if "rolls" in line)
    return "\n".join(["game: dahua", f"rules: {rules}", f"players: {players}", *lines])


@pytest.mark.parametrize(
    ("rules", "lines", "loser", "count"),
    [
        ("plain order=face dice=2", "A rolls 25/B rolls 33/A: 3x2/B: 1x5/A: open", "A", 1),
        ("dudo exact=always dice=2", "A rolls 25/B rolls 13/A: 2x2/B: exact", None, 2),
        (PALIFICO, "A rolls 4/B rolls 5/C rolls 16/A: 1x4/B: 2x5/C: open", "B", 1),
    ],
)
def test_a_record_is_refereed(rules, lines, loser, count):
    [round_] = fields("replay", "-", typed=record(rules, *lines.split("/")))["rounds"]
    assert (round_["loser"], round_["count"]) == (loser, count)


def test_the_starter_of_a_records_palifico_round_may_not_change_the_face():
    lines = "A rolls 4", "B rolls 5", "C rolls 16", "A: 1x4", "B: 2x4", "C: 3x4", "A: 3x5"
    assert "must keep the face" in complaint("replay", "-", typed=record(PALIFICO, *lines))


def test_the_terminal_offers_a_higher_face_at_the_least_quantity():
    people = ("--name", "A", "--name", "B", "--seed", 1)
    shown = printed("play", "dahua", *people, "--rules", "joker order=face", typed="3x2\nhelp\n")
    assert "4x2, 1x3" in shown
    assert "1x5 beats 3x2" in shown


@pytest.mark.parametrize(
    ("rules", "players"),
    [("joker order=face", 3), ("dudo exact=always dice=2", 2), ("dudo palifico=free dice=2", 4)],
)
def test_the_simple_bots_play_it(rules, players):
    bots = ["odds", "reader", "random", "odds"][:players]
    seats = fields("arena", *bots, "--rounds", 2 * players, "--rules", rules, "--seed", 1)["seats"]
    assert any(seat["loss_rate"] for seat in seats)
