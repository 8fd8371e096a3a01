"""Random rules and random play, for the property tests."""

from shaizhong.dice import roll
from shaizhong.errors import BadRules
from shaizhong.games import Action, Call, DaHuaRules


def random_rules(rng):
    """Any playable mix of Da Hua's options, and a number of players for it."""
    while True:
        players = rng.choice([2, 2, 2, 3, 3, 4, 6, 12])
        options = {name: rng.choice(values) for name, values in DaHuaRules._CHOICES.items()}
        if rng.random() < 0.5:
            options["wild"] = "until-zhai"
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


def random_play(game, rng):
    """Play to the end, yielding (seat, move, dice, game after). Straights come up often."""
    while not game.over:
        seat = rng.choice(game.awaited if rng.random() < 0.9 else game.actors)
        moves = game.legal_moves(seat)
        calls = [move for move in moves if isinstance(move, Call)]
        if calls and rng.random() < 0.85:
            move = rng.choice(calls[:14] if rng.random() < 0.8 else calls)
        else:
            move = rng.choice([move for move in moves if not isinstance(move, Call)] or calls)
        dice = None
        if move is Action.ROLL:
            count, sides = game.dice_to_roll(seat)
            straight = (count, sides) == (5, 6) and rng.random() < 0.3
            dice = tuple(rng.sample(range(2, 7), 5)) if straight else roll(count, rng, sides)
        game = game.apply(seat, move, dice)
        yield seat, move, dice, game
