"""Find the card's numbers by play, and measure what they gain. Writes ``bots/cards.json``.

    python -m scripts.card [PRESET ...] [--scale 1]

Tuning starts from the plain numbers. It tries each change of one number on the same deals, and
keeps a change only if it is clearly better, since a close fit to these players would not carry
over to others. The result is then measured among styles that no tuning has seen.
"""

import argparse
from collections import defaultdict
from itertools import compress, count, islice
from pathlib import Path
from random import Random

import msgspec
import numpy as np
from msgspec.structs import replace

from benchmarks import bots, changing_styles, changing_unseen_styles
from benchmarks.people import Person, Reckoner
from shaizhong import Action, DaHua, DaHuaRules
from shaizhong.bots import Memory, _card, get_bot
from shaizhong.bots._card import CARD_SIZES, Card, CardBot, Measured, Numbers
from shaizhong.bots._internal import WithMemory, play_out
from shaizhong.dice import roll
from shaizhong.games import Match
from shaizhong.notation import Entry, Round
from shaizhong.notation._internal import as_seen

PRESETS = ("dahua", "club", "taiwan", "guangdong", "shenzhen", "joker", "dudo")
CHOICES = {"credit": (1, 2), "others": (-1, 0, 1), "least": (-1, 0, 1), "zhai": (None, 3, 2)}
EVENING, TUNING_EVENINGS, MEASURING_EVENINGS = 40, 60, 100
#: A change is kept if its gain is this many standard errors.
CLEARLY = 2
TRIALS = 3


def tuning_player(evening, rng):
    """In turn, a table of regulars who change, one of people who count in dice, and a mixed one."""
    if evening % 5 < 2:
        return rng.choice(changing_styles.STYLES)()
    if evening % 5 < 4:
        return Reckoner.drawn(rng)
    style = rng.choice([*bots.STYLES, *[None] * len(bots.STYLES)])
    return get_bot(style) if isinstance(style, str) else style() if style else Person.drawn(rng)


def unseen_player(evening, rng):
    return rng.choice(changing_unseen_styles.STYLES)()


def endings(game, cards, others, seed):
    """Each card's finished round, from seat 0. Cards that agree so far share the play."""
    for step in play_out(game, [None, *others], Random(seed + len(game.history))):
        game = step[-1]
    if game.over:
        return dict.fromkeys(cards, game)
    view, agreeing = game.view(0), defaultdict(list)
    for card in cards:
        agreeing[Action.OPEN if view.calling.challenger is not None else card.move(view)] += [card]
    branches = (endings(game.apply(0, move), some, others, seed) for move, some in agreeing.items())
    return {card: ending for branch in branches for card, ending in branch.items()}


def evening(cards, others, rng):
    """For each round, whether each card lost it, and a fair share. Play follows the first card.

    A match starts again when that card's seat is out.
    """
    rules, players = cards[0].rules, cards[0].players
    names, memory, match = [str(seat) for seat in range(players)], Memory(()), None
    for number in count():
        if rules.lose != "die":
            game, seats = DaHua.start(players, rules, starter=number % players), range(players)
        else:
            if match is None or match.over or 0 not in match.seats:
                match = Match.start(players, rules, starter=rng.randrange(players))
            game, seats = match.next_round(), match.seats
        memory = memory.after(players=[names[seat] for seat in seats])
        seated = [WithMemory(others[seat - 1], memory) for seat in seats[1:]]
        game, entries = shaken(game, [CardBot(), *seated], rng)
        ends = endings(game, cards, seated, rng.randrange(10**9))
        yield [ends[card].scores[0].lost > 0 for card in cards], 1 / len(seats)
        game = ends[cards[0]]
        entries += [Entry(seat, move) for seat, move in game.history]
        round_ = Round(game.rules, memory.players, tuple(entries), game.starter)
        memory, match = memory.after(as_seen(round_, None)), match and match.after(game)


def shaken(game, players, rng):
    """The round once everybody has kept their dice, and its entries so far."""
    entries = []
    while not game.over and (shaking := game.view(None).shaking):
        seat = shaking[0]
        move = players[seat].choose(game.view(seat), rng)
        dice = roll(game.dice_to_roll(seat)[0], rng) if move is Action.ROLL else None
        game = game.apply(seat, move, dice)
        entries.append(Entry(seat, move, dice))
    return game, entries


def shares(rules, sizes, candidates, player, evenings, rng):
    """[evening, candidate]: the rounds lost, in fair shares."""
    rows = []
    for number in range(evenings):
        for players in sizes:
            cards = [Card(rules, players, numbers) for numbers in candidates]
            others = [player(number, rng) for _ in range(players - 1)]
            lost, fair = zip(*islice(evening(cards, others, rng), EVENING), strict=True)
            rows.append(np.sum(lost, axis=0) / sum(fair))
    return np.array(rows)


def standard_error(rows):
    return rows.std(axis=0, ddof=1) / len(rows) ** 0.5


def tuned(rules, sizes, evenings, rng):
    """Each trial keeps its best change, if that is clear. Others that gained go on to the next."""
    best = Numbers()
    changes = [(name, v) for name, values in CHOICES.items() for v in values]
    changes = [(name, value) for name, value in changes if value != getattr(best, name)]
    for _ in range(TRIALS):
        candidates = [replace(best, **{name: value}) for name, value in changes]
        rows = shares(rules, sizes, [best, *candidates], tuning_player, evenings, rng)
        gains = rows[:, :1] - rows[:, 1:]
        surely, kept = gains.mean(axis=0) - CLEARLY * standard_error(gains), None
        if surely.max() > 0:
            best, (kept, _) = candidates[surely.argmax()], changes[surely.argmax()]
        gainers = compress(changes, gains.mean(axis=0) > standard_error(gains) / 2)
        if not (changes := [(name, value) for name, value in gainers if name != kept]):
            break
    return best


def scaled(evenings, scale):
    """A standard error needs at least two."""
    return max(round(scale * evenings), 2)


def cards_of(preset, scale):
    """A match has one set of numbers for every size, since its table shrinks as it goes."""
    rules, rng = DaHuaRules.parse(preset), Random(preset)
    for sizes in [CARD_SIZES] if rules.lose == "die" else [[players] for players in CARD_SIZES]:
        numbers = tuned(rules, sizes, scaled(TUNING_EVENINGS, scale), rng)
        for players in sizes:
            evenings = scaled(MEASURING_EVENINGS, scale)
            rows = shares(rules, [players], [numbers], unseen_player, evenings, rng)[:, 0]
            share, margin = (round(float(x), 3) for x in (rows.mean(), 2 * standard_error(rows)))
            print(preset, players, numbers, f"{share:.2f} ± {margin:.2f}", flush=True)
            yield players, Measured(numbers, share, margin, evenings * EVENING)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("presets", nargs="*", metavar="PRESET", help=", ".join(PRESETS))
    parser.add_argument("--scale", type=float, default=1, help="multiplies the rounds played")
    args = parser.parse_args()
    stored = dict(_card.card_measurements())
    for preset in args.presets or PRESETS:
        stored[preset] = dict(cards_of(preset, args.scale))
        text = msgspec.json.format(msgspec.json.encode(stored), indent=1)
        Path(_card.__file__).with_name("cards.json").write_bytes(text + b"\n")


if __name__ == "__main__":
    main()
