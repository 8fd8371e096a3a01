"""Da Hua as PettingZoo, Gymnasium and batch environments, and ways to judge a trained policy."""

import operator
from collections.abc import Sequence
from random import Random
from typing import Any, SupportsIndex

import numpy as np

try:
    from gymnasium import Env, spaces
    from gymnasium.envs.registration import EnvSpec
    from gymnasium.error import ResetNeeded
    from pettingzoo import AECEnv  # type: ignore[import-untyped]
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper  # type: ignore[import-untyped]
except ModuleNotFoundError as error:
    error.add_note(
        'The environments need the rl extra. In the project folder, run: pip install ".[rl]"'
    )
    raise

from shaizhong.bots import Bot, get_bot
from shaizhong.dice import roll
from shaizhong.envs._batch import Batch as batch
from shaizhong.envs._encoding import (
    Array,
    Encoding,
    Episode,
    Observation,
    numbered,
    rewards_of,
    unshaken_round,
)
from shaizhong.envs._exploit import exploit
from shaizhong.envs._policies import PolicyBot, exploitability, play_book
from shaizhong.errors import BadRules
from shaizhong.games import Action, DaHua, DaHuaRules, DaHuaView
from shaizhong.games._internal import check_seat
from shaizhong.notation import Entry, Record, Round, write_record

__all__ = [
    "Encoding",
    "PolicyBot",
    "batch",
    "env",
    "exploit",
    "exploitability",
    "play_book",
    "raw_env",
    "single",
]

_MOST_DEALS = 1000


def env(
    rules: DaHuaRules | str = "", players: int = 2, render_mode: str | None = None
) -> AECEnv[str, Observation, SupportsIndex | None]:
    """An environment in which each episode is one round."""
    return OrderEnforcingWrapper(raw_env(rules, players, render_mode))


class raw_env(AECEnv[str, Observation, SupportsIndex | None]):  # type: ignore[misc]
    """The environment without PettingZoo's check that calls come in the right order."""

    agent_selection: str
    infos: dict[str, dict[str, Any]]
    metadata = {  # noqa: RUF012
        "name": "dahua_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self, rules: DaHuaRules | str = "", players: int = 2, render_mode: str | None = None
    ) -> None:
        super().__init__()
        if render_mode not in (None, "ansi", "human"):
            choices = self.metadata["render_modes"]
            raise BadRules("option_value", option="render_mode", value=render_mode, choices=choices)
        self.render_mode = render_mode
        self._episode = Episode.of(DaHua.start(players, rules))
        self._rules = self._episode.game.rules
        self.encoding = Encoding(rules, players)
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        actions = len(self.encoding.moves)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                {
                    "observation": spaces.Box(0, 1, (self.encoding.size,), np.float32),
                    "action_mask": spaces.Box(0, 1, (actions,), np.int8),
                }
            )
            for agent in self.possible_agents
        }
        self._rng = Random()
        self._entries: list[Entry] = []

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Shake for a new round. ``options={"starter": seat}`` chooses who calls first.

        Under ``lose=die``, ``dice_left`` and ``palifico_round`` choose the stage of the match.
        """
        unshaken = unshaken_round(self._rules, self.max_num_agents, options)
        if seed is not None:
            self._rng = Random(operator.index(seed))
        self._entries = []
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._go_on(Episode.of(unshaken))

    def view(self, agent: str) -> DaHuaView:
        """What an agent knows, in the form that bots and books read."""
        return self._episode.game.view(self.possible_agents.index(agent))

    def observe(self, agent: str) -> Observation:
        observation = self.encoding.observe(self.view(agent))
        if agent != self.agent_selection:
            observation["action_mask"][:] = 0
        return observation

    def step(self, action: SupportsIndex | None) -> None:
        """Take an action. One that the mask forbids raises, and changes nothing."""
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        move = numbered(self.encoding.moves, action)
        episode = self._episode.after(move)
        if move is not None and not episode.is_chance:
            self._entries.append(Entry(self._episode.to_ask[0], move))
        self._go_on(episode)
        if result := self._episode.game.result:
            rewards = rewards_of(result, self.max_num_agents)
            self.rewards = dict(zip(self.agents, rewards, strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
            if self.render_mode == "human":
                self.render()

    def render(self) -> str | None:
        """The round so far as a record, everybody's dice included."""
        game, agents = self._episode.game, tuple(self.possible_agents)
        played = Round(game.rules, agents, tuple(self._entries), game.starter)
        text = write_record(Record((played,)))
        if self.render_mode != "human":
            return text
        print(text)
        return None

    def close(self) -> None:
        """Nothing is held open."""

    def _go_on(self, episode: Episode) -> None:
        """Shake any cups that are due, and ask the next seat."""
        while episode.is_chance:
            count, sides = episode.game.dice_to_roll(seat := episode.to_ask[0])
            dice = roll(count, self._rng, sides)
            self._entries.append(Entry(seat, Action.ROLL, dice))
            episode = episode.shaken(dice)
        self._episode = episode
        if episode.to_ask:
            self.agent_selection = self.possible_agents[episode.to_ask[0]]


class single(Env[Array, np.int64]):
    """A Gymnasium environment for one seat. The ``opponents`` follow it in order of play."""

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        rules: DaHuaRules | str = "",
        opponents: str | Sequence[str | Bot] = "odds",
        render_mode: str | None = None,
    ) -> None:
        opponents = [opponents] if isinstance(opponents, str) else opponents
        self._opponents = [get_bot(bot) if isinstance(bot, str) else bot for bot in opponents]
        self._table = raw_env(rules, len(opponents) + 1, render_mode)
        self.render_mode, self.encoding = render_mode, self._table.encoding
        self.observation_space = spaces.Box(0, 1, (self.encoding.size,), np.float32)
        self.action_space = spaces.Discrete(len(self.encoding.moves))
        arguments = {"rules": rules, "opponents": opponents, "render_mode": render_mode}
        self.spec = EnvSpec("dahua-v0", f"{__name__}:single", kwargs=arguments)
        #: The legal actions, of which there are none between rounds.
        self._mask = np.zeros(len(self.encoding.moves), bool)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Deal until a round reaches this seat. ``seat`` and ``starter`` are drawn unless given."""
        super().reset(seed=seed)
        self._mask[:] = False
        agents = self._table.possible_agents
        self._rng = Random(int(self.np_random.integers(2**63)))
        for _ in range(_MOST_DEALS):
            chosen = {name: self._rng.randrange(len(agents)) for name in ("seat", "starter")}
            chosen |= options or {}
            check_seat(seat := chosen["seat"], len(agents))
            self._agent, *others = agents[seat:] + agents[:seat]
            self._bots = dict(zip(others, self._opponents, strict=True))
            self._table.reset(self._rng.getrandbits(64), chosen)
            observation = self._play_opponents()
            if self._mask.any():
                return observation, {}
        raise BadRules("seat_never_asked")

    def step(self, action: SupportsIndex) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        """An action that the mask forbids loses the round, for the stake as it stands."""
        if not self._mask.any():
            raise ResetNeeded("Call reset() to start a round.")
        table, agent = self._table, self._agent
        is_illegal = operator.index(action) not in np.flatnonzero(self._mask)
        self._mask[:] = False
        if is_illegal:
            calling = table.view(agent).calling
            observation = table.observe(agent)["observation"]
            reward = -float(calling.stake + calling.reversals)
        else:
            table.step(action)
            observation = self._play_opponents()
            reward = table.rewards[agent]
        return observation, reward, not self._mask.any(), False, {"illegal": is_illegal}

    def action_masks(self) -> Array:
        """Whether each action is legal, under the name that sb3-contrib looks for."""
        return self._mask.copy()

    def render(self) -> Any:
        """The round so far as a record, everybody's dice included."""
        return self._table.render()

    def _play_opponents(self) -> Array:
        """Gives the seat's observation once it is asked again, or the round is over."""
        table = self._table
        while not table.terminations[self._agent] and table.agent_selection != self._agent:
            bot, view = self._bots[table.agent_selection], table.view(table.agent_selection)
            table.step(self.encoding.action(bot.choose(view, self._rng)))
        seen = table.observe(self._agent)
        self._mask[:] = seen["action_mask"]
        return seen["observation"]
