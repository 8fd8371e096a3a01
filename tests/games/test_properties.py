"""One conformance suite for every game, over seeded mixes of all options."""

from functools import cache
from random import Random

import pytest
from msgspec.structs import replace

from shaizhong.dice import roll
from shaizhong.errors import IllegalMove, OutOfTurn
from shaizhong.games import (
    GAMES,
    Action,
    Call,
    Calling,
    ChuHong,
    ChuHongRules,
    Match,
    OpenMany,
    Reversal,
    ZuiLuRules,
    move_from_id,
    parse_rules,
    start_game,
)
from shaizhong.games._internal import NamedMove, reversal_of
from tests.mixes import random_play, random_round_rules, random_rules

_NAMED = [move for kind in NamedMove.__subclasses__() for move in kind]
_NAMED += map(OpenMany, range(14))


def random_game(name, rng):
    if name == "dahua":
        rules, players = random_round_rules(rng)
        return start_game(rules, players, starter=rng.randrange(players))
    if name not in ("zuilu", "chuhong"):
        return start_game(parse_rules(name), rng.randint(2, 6), starter=rng.randrange(2))
    turns, reading = rng.randint(1, 4), rng.choice(["modern", "manual"])
    rules = ZuiLuRules(turns=turns)
    if name == "chuhong":
        rules = ChuHongRules(reading=reading, ante=rng.choice([1, 3, 10]), turns=turns)
    return start_game(rules, rng.randint(2, 6), throw_for_order=rng.random() < 0.5)


def positions(name, games):
    for seed in range(games):
        rng = Random(seed)
        game = random_game(name, rng)
        yield game, rng
        for *_, after in random_play(game, rng):
            yield after, rng


def every_call(game):
    """Every call of a round of Da Hua, and those just outside its quantities and faces."""
    if game.name != "dahua":
        return []
    rules, players = game.rules, game.players
    return _calls_up_to(sum(rules.dice_per_seat(players)) + 2 * players * rules.five_bonus)


@cache
def _calls_up_to(most):
    quantities, faces = range(most + 2), range(8)
    return [Call(q, face, zhai) for q in quantities for face in faces for zhai in (False, True)]


def accepts(game, seat, move, rng):
    count, sides = game.dice_to_roll(seat)
    try:
        game.apply(seat, move, roll(count, rng, sides) if move is Action.ROLL else None)
    except (IllegalMove, OutOfTurn):
        return False
    return True


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_listed_moves_are_exactly_the_accepted_ones(name):
    for game, rng in positions(name, 60):
        listing = [seat for seat in range(game.players) if game.legal_moves(seat)]
        assert sorted(game.actors) == listing
        assert set(game.awaited) <= set(listing)
        assert game.over == (not game.awaited)
        for seat in {*game.awaited[:1], rng.randrange(game.players)}:
            tried = [*_NAMED, *every_call(game)]
            tried += [reversal_of(call) for call in tried if isinstance(call, Call)]
            accepted = {move for move in tried if accepts(game, seat, move, rng)}
            assert accepted == set(game.legal_moves(seat)) == set(game.view(seat).legal_moves)


def allowed_by_the_book(rules, players, earlier, call, may_change_face):
    """The calling rules once more, straight from their wording and over the whole history."""

    def rank(c):
        return c.quantity, 7 if c.face == 1 and rules.ones == "high" else c.face

    last, dice = earlier[-1] if earlier else None, rules.dice_per_seat(players)
    cantonese = players if call.zhai or rules.wild == "never" else -(-3 * players // 2)
    steps = 0 if call.face == 1 else 1 if call.zhai or rules.wild == "never" else 2
    above = {"players": 0, "players+1": 1, "players+2": 2, "steps": steps}.get(rules.opening)
    least = {"any": 1, "cantonese": cantonese}.get(rules.opening) or players + above
    if rules.lose == "die":
        least = 1 if rules.palifico_round else min(least, -(-sum(dice) // 3))
    most = sum(7 if held == 5 and rules.five_bonus else held for held in dice)
    if not (least <= call.quantity <= most and 1 <= call.face <= rules.sides):
        return False
    if call.zhai if rules.wild != "until-zhai" else call.face == 1 and not call.zhai:
        return False
    if rules.palifico_round and may_change_face:
        return not last or (call.quantity, call.face) > (last.quantity, last.face)
    if rules.palifico_round:
        return not last or (call.face == last.face and call.quantity > last.quantity)
    if rules.order == "face":
        return not last or rank(call)[::-1] > rank(last)[::-1]
    if rules.ones == "half":
        if last is None:
            return call.face != 1
        if (call.face == 1) != (last.face == 1):
            return call.quantity >= (last.quantity / 2 if call.face == 1 else 2 * last.quantity + 1)
        return rank(call) > rank(last)
    if any(rank(call) <= rank(other) for other in earlier if other.zhai == call.zhai):
        return False
    if call.zhai and not rules.zhai and call.face != 1 and not (last and last.zhai):
        return False
    if last is None or last.zhai == call.zhai:
        return True
    q = last.quantity
    if last.zhai:
        return call.quantity >= {"plus-two": q + 2, "double": 2 * q, "never": 999}[rules.fei]
    if rules.to_zhai == "raise":
        return rank(call) > rank(last)
    least = {"same": q, "one-fewer": q - 1, "half": q / 2, "half+1": q / 2 + 1}
    return call.quantity >= least[rules.to_zhai]


@pytest.mark.slow
def test_legal_calls_follow_the_wording_of_the_rules():
    for game, _ in positions("dahua", 200):
        if game.calling.challenger is None:
            rules, players, earlier = game.rules, game.players, [call for _, call in game.history]
            calls = every_call(game)
            has_one_die = rules.dice_per_seat(players)[game.turn] == 1
            free = rules.palifico == "free" and has_one_die and game.turn != game.starter
            allowed = {c for c in calls if allowed_by_the_book(rules, players, earlier, c, free)}
            assert set(game.calling.legal_calls) == allowed
            may_reverse = rules.reverse and players > 2 and earlier
            far = {c for c in allowed if may_reverse and c.quantity >= earlier[-1].quantity + 2}
            listed = game.calling.legal_moves()
            assert {move.call for move in listed if isinstance(move, Reversal)} == far


def test_several_calls_are_opened_only_if_each_is_by_another_player():
    offered = 0
    for game, _ in positions("dahua", 200):
        for seat in range(game.players):
            moves, callers = game.legal_moves(seat), [by for by, _ in reversed(game.history)]
            is_free = game.rules.open_many and Action.OPEN in moves and game.calling.stake == 1
            counts = range(2, len(callers) + 1) if is_free else ()
            allowed = [k for k in counts if len({seat, *callers[:k]}) == k + 1]
            assert [move.calls for move in moves if isinstance(move, OpenMany)] == allowed
            offered += len(allowed)
    assert offered > 100


@pytest.mark.slow
def test_every_match_ends_under_random_play_and_its_dice_add_up():
    rng, palificos, regained = Random(3), 0, 0
    for _ in range(300):
        rules, players = random_rules(rng)
        if rules.lose != "die":
            continue
        match = Match.start(players, rules, starter=rng.randrange(players))
        full = match.dice
        for _ in range(20 * sum(full)):
            *_, (*_, game) = random_play(match.next_round(), rng)
            after = match.after(game)
            back = sum(after.dice) - sum(match.dice) + sum(score.lost for score in game.scores)
            is_right = game.result.loser is None
            assert back == (
                is_right
                and game.rules.dice_per_seat(game.players)[game.turn] < full[match.seats[game.turn]]
            )
            assert all(0 <= held <= most for held, most in zip(after.dice, full, strict=True))
            palificos, regained, match = palificos + after.palifico, regained + back, after
            if match.over:
                break
        assert match.dice[match.winner] == sum(match.dice)
        assert match.next_match().dice == full
    assert palificos > 10
    assert regained > 3


@pytest.mark.slow
def test_every_round_ends_even_if_nobody_opens_by_choice():
    rng = Random(2)
    for _ in range(300):
        rules, players = random_round_rules(rng)
        calling, made = Calling.start(players, rules), set()
        while calling.legal_calls:
            call = rng.choice(calling.lowest_calls)
            assert call not in made
            made.add(call)
            calling = calling.apply(calling.turn, call)
        assert calling.apply(calling.turn, Action.OPEN).over


def test_a_view_does_not_change_when_another_cup_does():
    for game, rng in positions("dahua", 200):
        seat = rng.randrange(game.players)
        if game.cups[seat] is None:
            continue
        count, sides = game.dice_to_roll(seat)
        cups = list(game.cups)
        cups[seat] = roll(count, rng, sides)
        other = replace(game, cups=tuple(cups))
        lifted = game.over and game.result.ending in ("open", "exact")
        for viewer in {None, *range(game.players)} - {seat}:
            same = other.view(viewer) == game.view(viewer)
            assert same == (not lifted or other.cups == game.cups)


def test_chuhong_players_and_pot_add_up_to_zero():
    for game, _ in positions(ChuHong.name, 300):
        gains = sum(score.won - score.lost - game.rules.ante for score in game.scores)
        assert gains + game.pot == 0
        assert game.pot >= 0


def test_move_ids_read_back():
    assert [move_from_id(number).id for number in range(1100)] == list(range(1100))
