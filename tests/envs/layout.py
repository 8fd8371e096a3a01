"""A fingerprint of the environment's actions, observations and rewards over seeded episodes.

``tests/data/environment-layout.json`` holds what the first release gives, and is never remade.
"""

import hashlib
from random import Random

import numpy as np

from shaizhong.envs import dahua_v0


def fingerprint(rules, players):
    env, rng = dahua_v0.env(rules=rules, players=players), Random(0)
    digest = hashlib.sha256(repr(env.encoding.moves).encode())
    for episode in range(8):
        env.reset(seed=episode, options={"starter": episode % players})
        for agent in env.agent_iter():
            seen, reward, terminated, _, _ = env.last()
            parts = env.encoding.split(seen["observation"])
            listed = [(name, part.shape, part.tolist()) for name, part in parts.items()]
            legal = np.flatnonzero(seen["action_mask"]).tolist()
            digest.update(repr((agent, listed, legal, float(reward))).encode())
            env.step(None if terminated else rng.choice(legal[:12]))
    return digest.hexdigest()[:16]
