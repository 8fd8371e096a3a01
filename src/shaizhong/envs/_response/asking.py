"""Asking a policy about many hands in one position."""

from typing import Final

import numpy as np

from shaizhong.envs._encoding import Array, Encoding
from shaizhong.envs._policies import Policy
from shaizhong.errors import IllegalMove
from shaizhong.games import DaHuaView

#: This many questions, and then this share of them, are put twice to see if the answers hold.
_FIRST_CHECKS, _SHARE_CHECKED = 256, 0.05
#: A noisy policy's chances are taken as the mean of this many answers.
_NOISY_ANSWERS: Final = 8
#: Enough for a float32 network, whose sums may depend on the size of the batch.
_SAME: Final = 1e-4


class Asker:
    def __init__(self, policy: Policy, encoding: Encoding, batched: bool) -> None:
        self._policy, self.encoding, self._batched = policy, encoding, batched
        #: How many observations the policy has been given.
        self.queries = 0
        #: It has given two answers to one observation, so it draws random numbers of its own.
        self.is_noisy = False
        self._checks = 0

    def chances(self, view: DaHuaView, hand_cells: Array) -> Array:
        """[hand, action], with each hand in place of the view's."""
        chances = self.ask(view, hand_cells)
        if self._checks < _FIRST_CHECKS + _SHARE_CHECKED * self.queries and not self.is_noisy:
            self._checks += len(hand_cells)
            self.is_noisy = bool(np.abs(self.ask(view, hand_cells) - chances).max() > _SAME)
        if self.is_noisy:
            more = sum(self.ask(view, hand_cells) for _ in range(_NOISY_ANSWERS - 1))
            return (chances + more) / _NOISY_ANSWERS
        return chances

    def ask(self, view: DaHuaView, hand_cells: Array) -> Array:
        """As ``chances``, from just one answer for each hand."""
        seen, hands = self.encoding.observe(view), len(hand_cells)
        self.encoding.split(seen["observation"])["hand"][:] = 0
        vectors, masks = (
            seen[name][None].repeat(hands, 0) for name in ("observation", "action_mask")
        )
        vectors[np.arange(hands)[:, None], hand_cells] = 1
        self.queries += hands
        weights = np.empty(masks.shape)
        if self._batched:
            given = np.asarray(self._policy({"observation": vectors, "action_mask": masks}))
            if given.shape != masks.shape:
                raise IllegalMove(
                    "policy_batch_shape", shape=str(given.shape), wanted=str(masks.shape)
                )
            weights[:] = given
        else:
            for row, (vector, mask) in enumerate(zip(vectors, masks, strict=True)):
                given = np.asarray(self._policy({"observation": vector, "action_mask": mask}))
                if given.shape != mask.shape:
                    raise IllegalMove("policy_shape", shape=str(given.shape), actions=len(mask))
                weights[row] = given
        weights[:, seen["action_mask"] == 0] = 0
        totals = weights.sum(axis=1, keepdims=True)
        if not (np.isfinite(totals).all() and totals.min() > 0 and weights.min() >= 0):
            raise IllegalMove("policy_weights")
        chances: Array = weights / totals
        return chances
