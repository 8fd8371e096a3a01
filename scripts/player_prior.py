"""Fit the prior over players, and the named styles, that ``shark`` and the coach start from.

    python -m scripts.player_prior

Players drawn at random sit at mixed tables. The prior is the Gaussian that best explains how their
weights differ, found by expectation-maximisation.
"""

from collections import defaultdict
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.people import Person
from shaizhong import DaHua, DaHuaRules
from shaizhong.bots import _players, get_bot
from shaizhong.bots._players.observations import observations_in
from shaizhong.bots._players.regression import Gaussian, posterior
from shaizhong.bots._simulation import play_out
from shaizhong.notation import Entry, Round

PEOPLE, MOVES_EACH, MOVES_OF_A_STYLE = 160, 90, 400
SEATS = (2, 2, 2, 2, 3, 4, 4, 4, 6)
RULES = ("dahua",) * 6 + ("club", "taiwan", "guangdong", "shenzhen", "joker")
BUILT_IN = ("odds", "reader", "novice", "bluffer", "master")
NAMED = {
    "follower": Person(follows=0.85, opens_below=0.3, noise=0.05, dares=0.1, zhai_aversion=0.5),
    "hasty": Person(opens_below=0.55, noise=0.08, trust=0.3, bluffs=0.1, zhai_aversion=0.3),
}
#: Keeps the prior open to players unlike any in the population.
EXTRA_VARIANCE = 0.1


def played(name, bot, others, moves, rng):
    """A player's choices on turn and out of it, at tables of one size and one set of rules each."""
    seen = defaultdict(list)
    while len(seen[True]) < moves:
        seats, rules = rng.choice(SEATS), DaHuaRules.parse(rng.choice(RULES))
        bots, starter = [bot, *rng.choices(others, k=seats - 1)], rng.randrange(seats)
        steps = play_out(DaHua.start(seats, rules, starter=starter), bots, rng)
        entries = tuple(Entry(seat, move, dice) for seat, move, dice, _ in steps)
        for each in observations_in(Round(rules, (name,) * seats, entries, starter), [0]):
            seen[each.on_turn].append(each)
    return seen


def fitted(prior, seen, start, steps):
    return posterior(prior, seen, np.ones(len(seen)), start, steps)


def population_prior(players, size):
    prior = Gaussian(np.zeros(size), np.eye(size) / 4)
    beliefs = [prior] * len(players)
    for steps in (6, 2, 2, 2, 2, 2, 2, 2):
        pairs = zip(players, beliefs, strict=True)
        beliefs = [fitted(prior, seen, belief.mean, steps) for seen, belief in pairs]
        means = np.array([belief.mean for belief in beliefs])
        unsure = np.mean([np.linalg.inv(belief.precision) for belief in beliefs], axis=0)
        covariance = np.cov(means.T) + unsure
        prior = Gaussian(means.mean(axis=0), np.linalg.inv(covariance))
    return prior._replace(precision=np.linalg.inv(covariance + EXTRA_VARIANCE * np.eye(size)))


def main():
    rng = Random("prior")
    people = [Person.drawn(rng) for _ in range(PEOPLE)]
    styles = {name: get_bot(name) for name in BUILT_IN} | NAMED
    # The quick ones make up the tables.
    others = [*people[:40], *[get_bot(name) for name in ("novice", "bluffer", "odds") * 6]]
    by_style = {n: played(n, bot, others, MOVES_OF_A_STYLE, rng) for n, bot in styles.items()}
    everybody = [played("", person, others, MOVES_EACH, rng) for person in people]
    for seen in by_style.values():
        everybody += [{kind: moves[part::4] for kind, moves in seen.items()} for part in range(4)]

    saved = {"styles": np.array(list(styles))}
    for on_turn, prefix, of_styles in (
        (True, "", "style_weights"),
        (False, "cut_in_", "style_cut_ins"),
    ):
        players = [seen[on_turn] for seen in everybody if seen.get(on_turn)]
        prior = population_prior(players, players[0][0].features.shape[1])
        saved |= {f"{prefix}mean": prior.mean, f"{prefix}precision": prior.precision}
        fits = [fitted(prior, seen[on_turn], prior.mean, 12) for seen in by_style.values()]
        saved[of_styles] = np.array([fit.mean for fit in fits])
        if on_turn:
            sample = [each for seen in players for each in seen[:10]]
            information = fitted(prior, sample, prior.mean, 1).precision - prior.precision
            saved["sensitivity"] = information / len(sample)
    np.savez(Path(_players.__file__).with_name("prior.npz"), **saved)


if __name__ == "__main__":
    main()
