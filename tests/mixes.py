"""Random rules and random play, for the property tests."""

from dataclasses import replace

from shaizhong.dice import roll
from shaizhong.errors import BadRules
from shaizhong.games import Action, Call, DaHuaRules, Reversal


def random_rules(rng):
    """Any playable mix of a table's options, and a number of players for it."""
    of_a_match = DaHuaRules._MATCH_STATE
    choices = {name: each for name, each in DaHuaRules._choices().items() if name not in of_a_match}
    while True:
        players = rng.choice([2, 2, 2, 3, 3, 4, 6, 12])
        options = {name: rng.choice(values) for name, values in choices.items()}
        if rng.random() < 0.5:
            options["wild"] = "until-zhai"
        _make_needs_met(options, rng)
        if rng.random() < 0.7:
            options |= {"dice": 5, "sides": 6}
        else:
            options |= {"straight": "plain", "five_bonus": False}
            if rng.random() < 0.3:
                options["dice"] = tuple(rng.randint(1, 6) for _ in range(players))
        try:
            return DaHuaRules(**options), players
        except BadRules:
            continue


def _make_needs_met(options, rng):
    if rng.random() < 0.15:
        options |= {"wild": "always", "ones": "half", "lose": "die", "open_many": False}
    if options["wild"] != "always" and options["ones"] == "half":
        options["ones"] = "high"
    if options["wild"] == "until-zhai" or options["ones"] == "half":
        options["order"] = "quantity"
    if options["lose"] != "die":
        options["exact"] = False
    if options["lose"] != "die" or options["ones"] != "half" or options["open_many"]:
        options["palifico"] = False


def random_round_rules(rng):
    """As ``random_rules``, but a match may be at any stage."""
    rules, players = random_rules(rng)
    if rules.lose == "die" and rng.random() < 0.8:
        left = tuple(rng.randint(1, full) for full in rules.dice_per_seat(players))
        special = rules.palifico and players > 2 and rng.random() < 0.5
        rules = replace(rules, dice_left=left, palifico_round=special)
    return rules, players


def random_play(game, rng):
    """Play to the end, yielding (seat, move, dice, game after). Straights come up often."""
    while not game.over:
        seat = rng.choice(game.awaited if rng.random() < 0.9 else game.actors)
        moves = game.legal_moves(seat)
        calls = [move for move in moves if isinstance(move, Call)]
        if calls and rng.random() < 0.85:
            reversals = [call for call in calls if isinstance(call, Reversal)]
            lowest = reversals[:6] if reversals and rng.random() < 0.2 else calls[:14]
            move = rng.choice(lowest if rng.random() < 0.8 else calls)
        else:
            move = rng.choice([move for move in moves if not isinstance(move, Call)] or calls)
        dice = None
        if move is Action.ROLL:
            count, sides = game.dice_to_roll(seat)
            straight = (count, sides) == (5, 6) and rng.random() < 0.3
            dice = tuple(rng.sample(range(2, 7), 5)) if straight else roll(count, rng, sides)
        game = game.apply(seat, move, dice)
        yield seat, move, dice, game
