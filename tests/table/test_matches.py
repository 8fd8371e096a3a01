"""Matches for dice at a table."""

import pytest

from shaizhong._table import (
    Memories,
    alarm,
    play_clock,
    remembered,
)
from tests.support.bench import Bench
from tests.support.refusal import refused


def loses(bench, name):
    """A round in which this player opens a true call, or makes a false one."""
    if not bench.table.in_play:
        standing = bench.view["match"]
        seats = len(bench.table.seated)
        full = [int(bench.view["settings"]["options"]["dice"])] * seats
        bench.start(*("2" * held for held in (standing["dice"] if standing else full) if held))
    names = [bench.table.players[player].name for player in bench.round["players"]]
    first = bench.round["players"].index(bench.round["starter"])
    starter, *others = names[first:] + names[:first]
    if starter == name:
        bench.play(f"{name} 1x6", f"{others[0]} open")
    else:
        callers = [starter, *others[: others.index(name)]]
        bench.play(*(f"{who} {n}x2" for n, who in enumerate(callers, 1)), f"{name} open")


def dice_left(bench):
    return bench.view["match"] and bench.view["match"]["dice"]


def matches_won(bench):
    return [row["matches_won"] for row in bench.view["tally"]["dahua"]]


@pytest.fixture
def bench():
    return Bench("ABC", rules="dudo dice=2", unit="sips")


def test_the_worked_example():
    bench = Bench("ABC", rules="dudo")
    bench.start("12356", "11446", "23556")
    bench.play("A 7x3", "B 4x1")
    with refused("call_too_low"):
        bench.play("C 8x5")
    bench.play("C 9x5", "A open")
    assert (dice_left(bench), bench.round["match"]["dice"]) == ([5, 5, 4], [5, 5, 5])
    bench.start("12346", "22356", "1345")
    assert (bench.round["rules"], bench.round["most"]) == ("dudo", 14)
    bench.play("C 3x2", "A 5x2")
    assert bench.you("C")["actions"] == ["exact"]
    with refused("stale"):
        bench.send("C", "move", move="exact", step=bench.round["step"] - 1)
    bench.play("C exact")
    result = bench.round["result"]
    assert (result["ending"], result["loser"], result["challenger"]) == ("exact", None, 3)
    assert dice_left(bench) == [5, 5, 5]
    assert bench.tally() == {"A": (1, 0), "B": (0, 0), "C": (0, 1)}


def test_a_match_is_played_to_its_winner_and_the_next_has_full_cups(bench):
    loses(bench, "B")
    assert bench.view["match"]["palifico"]
    bench.start("22", "2", "22")
    assert (bench.round["starter"], bench.round["wild"]) == (2, False)
    assert bench.you("B")["calls"] == [f"1x{face}" for face in range(1, 7)]
    for name in "BAA":
        loses(bench, name)
    assert (bench.round["players"], bench.round["unit"]) == ([1, 3], "dice")
    assert (bench.round["match_after"]["winner"], bench.view["match"]) == (3, None)
    assert matches_won(bench) == [0, 0, 1]
    assert [tally["unit"] for tally in bench.view["tally_by_unit"]["dahua"]] == ["dice"]
    bench.start()
    assert (bench.round["match"]["dice"], bench.round["starter"]) == ([2, 2, 2], 1)


def test_newcomers_new_rules_and_a_new_order_wait_for_the_next_match(bench):
    loses(bench, "B")
    bench.send("D", "join", name="D")
    bench.send("A", "configure", rules="club")
    bench.send("A", "reorder", players=[4, 3, 2, 1])
    loses(bench, "B")
    assert (bench.round["players"], bench.round["rules"]) == ([1, 2, 3], "dudo dice=2")
    loses(bench, "A")
    loses(bench, "A")
    bench.start()
    assert (bench.round["players"], bench.round["rules"]) == ([4, 3, 2, 1], "club")
    assert (bench.round["match"], bench.round["unit"]) == (None, "sips")


def test_a_match_whose_only_round_is_void_has_not_begun(bench):
    bench.start()
    bench.send("D", "join", name="D")
    bench.send("A", "void")
    bench.start()
    assert bench.round["match"]["players"] == [1, 2, 3, 4]


@pytest.mark.parametrize("spoken", [False, True])
def test_leavers_hands_are_played_until_the_match_ends(bench, spoken):
    loses(bench, "B")
    bench.send("A", "configure", spoken=spoken)
    for name in "BC":
        bench.send(name, "leave")
    while bench.view["match"]:
        bench.start()
        while bench.table.in_play:
            bench.let_bots_move() or bench.send("A", "move_on")
    assert sum(matches_won(bench)) == 1
    with refused("spoken_needs_people" if spoken else "too_few_players"):
        bench.start()


def test_voiding_a_round_gives_its_dice_back_and_its_palifico(bench):
    loses(bench, "A")
    loses(bench, "B")
    after = bench.view["match"]
    bench.send("A", "void")
    assert dice_left(bench) == [1, 2, 2]
    loses(bench, "B")
    assert bench.view["match"] == after


def test_voiding_the_round_before_voids_the_one_that_was_dealt_from_it(bench):
    loses(bench, "A")
    loses(bench, "A")
    bench.start()
    assert (bench.round["players"], bench.view["voided_together"]) == ([2, 3], True)
    bench.send("A", "void", round=2)
    assert (bench.round["void"], bench.view["voidable"]) == (True, [])
    bench.start()
    bench.send("A", "void")
    bench.start()
    assert bench.round["match"] | {"dice": [1, 2, 2], "palifico": True} == bench.round["match"]


@pytest.mark.parametrize("next_is_dealt", [False, True])
def test_voiding_a_matchs_last_round_takes_back_the_win(bench, next_is_dealt):
    for name in "BBAA":
        loses(bench, name)
    bench.send("A", "configure", rules="dudo")
    if next_is_dealt:
        bench.start()
    bench.send("A", "void", round=4)
    assert (matches_won(bench), dice_left(bench)) == ([0, 0, 0], [1, 0, 2])
    bench.start()
    assert bench.round["rules"] == "dudo dice=2"


def test_a_seat_that_moves_twice_voids_the_round_and_not_the_match(bench):
    loses(bench, "B")
    bench.start()
    bench.grant("other phone", 3)
    bench.grant("C", 3)
    assert (bench.round["void"], dice_left(bench)) == (True, [2, 1, 2])


@pytest.mark.parametrize("by", ["end", "another game"])
def test_an_abandoned_match_has_no_winner_and_voiding_does_not_bring_it_back(bench, by):
    loses(bench, "B")
    loses(bench, "A")
    bench.send("A", "end") if by == "end" else bench.send("A", "configure", game="honghei")
    bench.start()
    bench.send("A", "void", round=2)
    assert (bench.view["match"], bench.round["void"]) == (None, False)
    assert (matches_won(bench), bench.tally()["B"]) == ([0, 0, 0], (0, 1))


@pytest.mark.parametrize("rules", ["dudo dice-left=5,1,1", "dudo palifico-round=yes"])
def test_a_host_cannot_set_a_matchs_standing(bench, rules):
    with refused("match_keeps_its_own_standing"):
        bench.send("A", "configure", rules=rules)


def test_the_clock_plays_a_palifico_round(bench):
    bench.send("A", "configure", clock=5)
    loses(bench, "B")
    bench.start()
    while bench.table.in_play:
        bench.now = alarm(bench.position)
        bench.transact(play_clock)
    assert len({move["move"][-1] for move in bench.round["moves"][:-1]}) == 1


def test_a_bot_remembers_a_match_as_its_players_go_out():
    bench = Bench("AB", bots=["shark"], rules="dudo dice=2")
    bench.send("A", "reorder", players=[1, 3, 2])
    for name in "AA":
        loses(bench, name)
    bench.start()
    past = bench.history().rounds
    memory = Memories().of(bench.table, bench.id("Shark"), remembered(past[:1]))
    assert (memory.players, len(memory.rounds)) == (("3", "2"), 2)


def test_only_the_host_abandons_a_match_for_another_game(bench):
    loses(bench, "B")
    bench.send("A", "configure", game="zuilu")
    with refused("host_only"):
        bench.send("B", "start", round=2)
    assert dice_left(bench) == [2, 1, 2]
    bench.start()
    assert (bench.round["game"], bench.view["match"]) == ("zuilu", None)


def test_a_player_who_is_out_is_not_promised_the_next_round(bench):
    for name in "BB":
        loses(bench, name)
    bench.start()
    with refused("not_dealt_in") as error:
        bench.play("B exact")
    assert error.value.message() == "That player is not in this round."


def test_a_penalty_called_dice_is_kept_apart_from_the_dice_of_a_match():
    bench = Bench(rules="dudo dice=1", unit="dice")
    loses(bench, "B")
    bench.send("A", "configure", rules="opening=any")
    loses(bench, "A")
    tallies = [
        (each["unit"], each["penalty"], [(row["lost"], row["matches_won"]) for row in each["rows"]])
        for each in bench.view["tallies"]
    ]
    assert tallies == [("dice", None, [(0, 1), (1, 0)]), ("stakes", "dice", [(1, 0), (0, 0)])]
