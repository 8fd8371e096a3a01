"""What all the built-in bots promise."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from shaizhong import Action, Call, ChuHong, DaHua, ZuiLu
from shaizhong.bots import BOTS, get_bot
from shaizhong.bots._engine.policy import usual_kind
from shaizhong.bots._simulation import next_move, play_out
from shaizhong.notation import play
from tests.mixes import random_play, random_round_rules
from tests.support.refusal import refused

thinkers = pytest.mark.parametrize("name", ["novice", "bluffer", "reader", "master", "shark"])


# With no memory, as here, shark plays by master's code.
@pytest.mark.parametrize("name", ["novice", "bluffer", "reader", "master"])
@pytest.mark.slow
def test_moves_are_legal_wherever_others_have_led(name):
    bot, rng, seen = get_bot(name), Random(5), set()
    for _ in range(80):
        rules, players = random_round_rules(rng)
        for *_, game in random_play(DaHua.start(players, rules), rng):
            for seat in {game.turn, rng.randrange(players)}:
                move = bot.choose(game.view(seat), rng)
                assert move in game.legal_moves(seat) or (move is None and seat not in game.awaited)
                seen.add(Call if isinstance(move, Call) else move)
    assert seen >= {None, Call, Action.OPEN, Action.ROLL, Action.KEEP}


@pytest.mark.slow
def test_mixed_tables_finish_their_rounds_under_any_options():
    rng, endings = Random(6), set()
    for _ in range(100):
        rules, players = random_round_rules(rng)
        bots = [get_bot(rng.choice(BOTS[1:])) for _ in range(players)]
        start = DaHua.start(players, rules, starter=rng.randrange(players))
        *_, (*_, game) = play_out(start, bots, rng)
        endings.add((game.result.ending, game.result.stake > 1))
    assert endings >= {("open", False), ("open", True), ("give up", False)}


@thinkers
@pytest.mark.parametrize("rules", ["dahua", "max-stake=4"])
def test_a_call_made_aloud_gets_a_legal_answer(name, rules):
    game = DaHua.deal(["13356", "23555", "22446"], rules).heard(0, Call(12, 4))
    for seat in (1, 2):
        move = get_bot(name).choose(game.view(seat), Random(0))
        assert move in game.legal_moves(seat) or (move is None and seat not in game.awaited)


@thinkers
@pytest.mark.parametrize("game", [ZuiLu.start(), ChuHong.start()])
def test_in_the_old_games_a_bot_throws(name, game):
    assert get_bot(name).choose(game.view(game.awaited[0]), Random(0)) is Action.ROLL


@thinkers
@pytest.mark.slow
def test_one_bot_serves_many_threads_and_remembers_nothing(name):
    bot = get_bot(name)

    def round_(seed):
        *_, (*_, game) = play_out(DaHua.start(4, "shenzhen"), [bot] * 4, Random(seed))
        return game

    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(round_, range(12)))
    usual_kind.cache_clear()
    assert together == [round_(seed) for seed in reversed(range(12))][::-1]


def test_seats_out_of_turn_are_asked_first_and_may_pass():
    asked = []

    class Passer:
        def choose(self, view, rng):
            asked.append(view.seat)
            return Action.OPEN if view.seat == view.calling.turn else None

    game = play(DaHua.deal(["13356"] * 4, starter=1), "5x3")
    assert next_move(game, [Passer()] * 4, Random(0)) == (2, Action.OPEN)
    assert asked == [3, 0, 2]


@pytest.mark.parametrize("name", ["", "Master", "os:system", "shaizhong.bots._simple:OddsBot"])
def test_get_bot_takes_only_built_in_names(name):
    with refused("unknown_bot"):
        get_bot(name)


@pytest.mark.slow
def test_importing_the_bots_loads_nothing_heavy():
    script = """if True:
        import sys
        from shaizhong.bots import get_bot
        get_bot("odds"), get_bot("novice")
        print(sorted({"numpy", "numba", "joblib"} & set(sys.modules)))
        get_bot("master")
        print("numba" in sys.modules)
    """
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.split() == ["[]", "False"]
