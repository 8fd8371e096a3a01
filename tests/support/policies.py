"""Policies for the environment."""

import numpy as np

from shaizhong.envs import dahua_v0


def uniform(observation):
    return observation["action_mask"]


def leaning(observation):
    """Some policy that depends on everything that it observes."""
    vector, mask = observation["observation"], observation["action_mask"]
    return np.random.default_rng(np.flatnonzero(vector)).random(len(mask))


def policy_from(chances_at, rules):
    """``chances_at`` takes a view, and gives the chance of each move."""
    encoding = dahua_v0.Encoding(rules)

    def policy(observation):
        weights = np.zeros(len(encoding.moves))
        for move, chance in chances_at(encoding.view(observation)).items():
            weights[encoding.action(move)] = chance
        return weights

    return policy
