"""Random play through the rules library, beside OpenSpiel's C++ game driven from Python.

    python benchmarks/random_play.py

Both sides play the same game, five dice each, the way that their users would write it: deal,
then ask whose turn it is, list the legal moves, pick one at random and apply it, and at the end
read the result. The dice are rolled before the clock starts, as that cost would be the same for
both and flatter the slower. They take turns in short slices of CPU time, so a busy machine
slows both alike.
"""

import argparse
import statistics
import time
from random import Random

import pyspiel

from shaizhong import DaHua, DaHuaRules
from shaizhong.dice import Dice, roll

TARGET = 1 / 3


def shaizhong_rounds(deals: list[Dice], rng: Random) -> int:
    rules, decisions = DaHuaRules.parse("openspiel"), 0
    for dice in deals:
        game = DaHua.deal([dice[:5], dice[5:]], rules)
        while not game.over:
            seat = game.turn
            game = game.apply(seat, rng.choice(game.legal_moves(seat)))
            decisions += 1
        assert game.result is not None
    return decisions


def openspiel_rounds(deals: list[Dice], rng: Random) -> int:
    liars_dice, decisions = pyspiel.load_game("liars_dice", {"numdice": 5}), 0
    for dice in deals:
        state = liars_dice.new_initial_state()
        # Its chance moves are fair dice, so it is spared asking for their probabilities.
        for face in dice:
            state.apply_action(face - 1)
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions(state.current_player())))
            decisions += 1
        assert state.returns()
    return decisions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--slices", type=int, default=30)
    parser.add_argument("--rounds", type=int, default=2000, help="in each slice")
    args = parser.parse_args()
    rates: dict[str, list[float]] = {"Shaizhong": [], "OpenSpiel": []}
    for seed in range(args.slices):
        dice = Random(f"dice {seed}")
        deals = [roll(10, dice) for _ in range(args.rounds)]
        for name, play in zip(rates, (shaizhong_rounds, openspiel_rounds), strict=True):
            started = time.process_time()
            decisions = play(deals, Random(seed))
            rates[name].append(decisions / (time.process_time() - started))
    overall = {name: statistics.harmonic_mean(measured) for name, measured in rates.items()}
    for name, rate in overall.items():
        print(f"{name}: {rate:,.0f} decisions a second")
    ratio = overall["Shaizhong"] / overall["OpenSpiel"]
    ratios = [ours / theirs for ours, theirs in zip(*rates.values(), strict=True)]
    low, _, high = statistics.quantiles(ratios, n=4)
    print(f"Ratio: {ratio:.2f} (slices' quartiles {low:.2f} to {high:.2f}; target {TARGET:.2f})")
    raise SystemExit(ratio < TARGET)


if __name__ == "__main__":
    main()
