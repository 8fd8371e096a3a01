"""Fit the population of strangers, and the named styles, that the engine starts from.

    python -m scripts.population

Players drawn at random sit at mixed tables, with the built-in bots. Expectation-maximisation finds
how their weights differ, and those that play alike are grouped into kinds. ``master`` is among
them, and plays by the population that is there already, so the result differs a little each time.
"""

from collections import defaultdict
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.people import Person, Reckoner
from shaizhong import DaHua, DaHuaRules
from shaizhong.bots import _engine, get_bot
from shaizhong.bots._engine import figures
from shaizhong.bots._engine.features import features_for
from shaizhong.bots._engine.learning import Likelihood, Population, newton_step
from shaizhong.bots._engine.observations import observations_in
from shaizhong.bots._engine.positions import ruleset_for
from shaizhong.bots._master import MasterBot, strangers
from shaizhong.bots._simulation import play_out
from shaizhong.notation import Entry, Round

OUT = Path(_engine.__file__).with_name("population.npz")
TABLES, PROBED, ROUNDS, KINDS = 150, 70, 80, 12
TABLES_FOR_A_STYLE = 40
SEATS = (2, 2, 2, 2, 2, 3, 3, 4, 4, 4, 5, 6)
RULES = ("dahua",) * 8 + ("club", "taiwan", "guangdong", "shenzhen", "joker", "dudo")
#: How common each sort of player is.
SORTS = {Reckoner: 50, Person: 22, "odds": 9, "reader": 7, "master": 7, "novice": 3, "bluffer": 2}
STYLES = {name: get_bot(name) for name in ("odds", "reader", "novice", "bluffer")} | {
    "follower": Person(follows=0.85, opens_below=0.3, noise=0.05, dares=0.1, zhai_aversion=0.5),
    "hasty": Person(opens_below=0.55, noise=0.08, trust=0.3, bluffs=0.1, zhai_aversion=0.3),
}
#: Keeps the prior open to players unlike any in the population.
EXTRA_VARIANCE = 0.02


class Prober(MasterBot):
    """The engine with no book. Its calls lead people where the engine will meet them."""

    def policy(self, view):
        return figures.policy(view, strangers(view))


def drawn(rng):
    [sort] = rng.choices(list(SORTS), list(SORTS.values()))
    return get_bot(sort) if isinstance(sort, str) else sort.drawn(rng)


def played(bots, rounds, rng):
    """Each seat's choices, round by round, under one set of rules."""
    rules, seats, seen = DaHuaRules.parse(rng.choice(RULES)), range(len(bots)), defaultdict(list)
    for starter in rng.choices(seats, k=rounds):
        steps = play_out(DaHua.start(len(bots), rules, starter=starter), bots, rng)
        entries = tuple(Entry(seat, move, dice) for seat, move, dice, _ in steps)
        round_ = Round(rules, tuple(map(str, seats)), entries, starter)
        for seat, choices in observations_in(round_, seats).items():
            seen[seat].append(choices)
    return seen


def fitted(prior, likelihood, start, steps):
    """The mean and the covariance of one player's weights."""
    for _ in range(steps):
        means, shares, covariance = newton_step(prior, likelihood, start)
        start = shares @ means
    return start, covariance


def one_gaussian(players, prior):
    """The prior of a single kind that best explains the players, and their weights under it."""
    means = np.zeros((len(players), len(prior.precision)))
    for steps in (5, 2, 2, 1, 1, 1, 1, 1):
        fits = [fitted(prior, each, mean, steps) for each, mean in zip(players, means, strict=True)]
        means, unsure = np.array([fit[0] for fit in fits]), np.mean([fit[1] for fit in fits], 0)
        precision = np.linalg.inv(np.cov(means.T) + unsure)
        prior = prior._replace(means=means.mean(axis=0)[None], precision=precision)
    return prior, means, unsure


def grouped(means, metric, rng):
    """Each player's kind, by k-means: the best of several tries."""
    tries = []
    for _ in range(20):
        centres = means[rng.sample(range(len(means)), KINDS)]
        for _ in range(25):
            offsets = means[:, None] - centres
            distances = (offsets @ metric * offsets).sum(axis=2)
            kinds = np.unique(distances.argmin(axis=1), return_inverse=True)[1]
            centres = np.array([means[kinds == kind].mean(0) for kind in range(kinds.max() + 1)])
        tries.append((distances.min(axis=1).sum(), kinds, centres))
    return min(tries, key=lambda each: each[0])[1:]


def population_of(seen, rng):
    players, choices = (
        list(map(Likelihood, seen)),
        features_for(ruleset_for(DaHuaRules(), 2)).choices,
    )
    size = choices[-1].columns.stop
    columns = np.array([np.eye(size)[choice.columns].sum(axis=0) for choice in choices])
    vague = Population(np.zeros((1, size)), np.ones(1), np.eye(size) / 2, None, columns)
    single, means, unsure = one_gaussian(players, vague)
    moves = sum(round_.moves for rounds in seen for round_ in rounds)
    sensitivity = sum(each.slopes(single.means[0])[1] for each in players) / moves
    kinds, centres = grouped(means, sensitivity, rng)
    within = np.cov((means - centres[kinds]).T) + unsure + EXTRA_VARIANCE * np.eye(size)
    shares = np.bincount(kinds) / len(kinds)
    return Population(centres, shares, np.linalg.inv(within), sensitivity, columns)


def style_weights(prior, bot, rng):
    sizes = (rng.choice(SEATS) for _ in range(TABLES_FOR_A_STYLE))
    tables = ([bot, *(drawn(rng) for _ in range(size - 1))] for size in sizes)
    seen = [round_ for bots in tables for round_ in played(bots, 10, rng)[0]]
    return fitted(prior, Likelihood(seen), prior.shares @ prior.means, 12)[0].astype(np.float32)


def main():
    rng = Random("population")
    tables = ([drawn(rng) for _ in range(rng.choice(SEATS))] for _ in range(TABLES))
    seen = [each for bots in tables for each in played(bots, ROUNDS, rng).values()]
    seen += [played([drawn(rng), Prober()], ROUNDS, rng)[0] for _ in range(PROBED)]
    prior = population_of(list(filter(None, seen)), rng)
    styles = STYLES | {"master": get_bot("master")}
    np.savez(
        OUT,
        **prior._asdict(),
        styles=list(styles),
        style_weights=[style_weights(prior, bot, rng) for bot in styles.values()],
    )


if __name__ == "__main__":
    main()
