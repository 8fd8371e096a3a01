"""Train a two-player policy by self-play on the batch environment, then measure it.

    python examples/train.py

The method is a policy gradient with a learned baseline. Plain self-play goes round in circles in a
game of bluff, so a bonus for entropy, which shrinks as training goes on, keeps the policy mixed.
"""

import argparse
import time
from itertools import pairwise

import numpy as np

from shaizhong.envs import dahua_v0
from shaizhong.solver import find_book


class Network:
    """A perceptron, trained by Adam, with an output for each action and a last for the value."""

    def __init__(self, sizes, rng):
        self.weights = [rng.normal(0, 0.08, shape).astype("f4") for shape in pairwise(sizes)]
        self.weights[-1] *= 0.1
        self.means, self.squares = ([0 * w for w in self.weights] for _ in range(2))

    def forward(self, observation, mask):
        """The chance of each action, the value, and the input of each layer."""
        inputs = [observation]
        for weights in self.weights[:-1]:
            inputs.append(np.maximum(inputs[-1] @ weights, 0))
        outputs = inputs[-1] @ self.weights[-1]
        logits = np.where(mask, outputs[..., :-1], -np.inf)
        odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
        return odds / odds.sum(axis=-1, keepdims=True), outputs[..., -1], inputs

    def ascend(self, inputs, slope, rate):
        """``slope`` is that of the objective by each output."""
        for layer in reversed(range(len(self.weights))):
            gradient = inputs[layer].T @ slope / len(slope)
            if layer:
                slope = (slope @ self.weights[layer].T) * (inputs[layer] > 0)
            self.means[layer] += 0.1 * (gradient - self.means[layer])
            self.squares[layer] += 0.01 * (gradient**2 - self.squares[layer])
            self.weights[layer] += rate * self.means[layer] / np.sqrt(self.squares[layer] + 1e-12)

    def policy(self, seen):
        return self.forward(seen["observation"], seen["action_mask"])[0]


def self_play(batch, network, rng):
    """Every decision of one round from each row of the batch, with the reward that it led to."""
    now, decisions = batch.reset(seed=rng.integers(1 << 32)), []
    playing, rewards = np.arange(batch.size), np.zeros_like(now.rewards)
    while len(playing):
        chances, values, inputs = network.forward(
            now.observation[playing], now.action_mask[playing]
        )
        drawn = (chances / rng.standard_exponential(chances.shape)).argmax(axis=1)
        decisions.append((playing, now.player[playing], drawn, chances, values, *inputs))
        actions = now.action_mask.argmax(axis=1)  # any legal action, for rows that have finished
        actions[playing] = drawn
        now = batch.step(actions)
        rewards[playing] += now.rewards[playing]
        playing = playing[~now.terminated[playing]]
    rows, seats, *rest = map(np.concatenate, zip(*decisions, strict=True))
    return rewards[rows, seats], *rest


def train(rules, updates, seed):
    batch, rng = dahua_v0.batch(rules, players=2, size=1024), np.random.default_rng(seed)
    network = Network([batch.encoding.size, 128, 128, len(batch.encoding.moves) + 1], rng)
    for left in np.linspace(1, 0, updates).tolist():
        rewards, actions, chances, values, *inputs = self_play(batch, network, rng)
        advantages = (rewards - values)[:, None]
        by_reward = advantages * (np.eye(chances.shape[1], dtype="f4")[actions] - chances)
        terms = chances * np.log(chances + 1e-12)
        by_entropy = chances * terms.sum(axis=1, keepdims=True) - terms
        slope = np.hstack((by_reward + (0.04 + 0.12 * left) * by_entropy, 0.5 * advantages))
        network.ascend(inputs, slope, rate=0.003 * left)
    return network


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rules", default="dahua")
    parser.add_argument("--updates", type=int, default=4000, help="each on 1,024 rounds")
    parser.add_argument("--queries", type=int, default=3_000_000, help="for the best response")
    parser.add_argument("--rounds", type=int, default=20_000, help="against the book")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    policy = train(args.rules, args.updates, args.seed).policy
    print(f"Trained in {time.process_time():.0f} s of CPU")

    found = dahua_v0.exploit(policy, args.rules, queries=args.queries, batched=True)
    print(f"Exploitability: {'exactly' if found.exact else 'at least'} {found.exploitability:.3f}")
    if find_book(args.rules):
        match = dahua_v0.play_book(policy, args.rules, rounds=args.rounds)
        low, high = match.ci95
        print(f"Against the book: {match.value:+.3f} a round ({low:+.3f} to {high:+.3f})")


if __name__ == "__main__":
    main()
