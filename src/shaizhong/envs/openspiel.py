"""One round of Da Hua as an OpenSpiel game. Importing this module registers it as ``dahua``."""

from functools import cache
from typing import Any, Final

import numpy as np

from shaizhong.dice import Dice, all_hands
from shaizhong.envs._encoding import (
    MOST_STRAIGHTS,
    Encoding,
    Episode,
    encoding_for,
    numbered,
    rewards_of,
)
from shaizhong.errors import IllegalMove
from shaizhong.games import Action, DaHua, DaHuaRules, DaHuaView
from shaizhong.games._internal import MAX_PLAYERS, MIN_PLAYERS

try:
    import pyspiel
except ModuleNotFoundError as error:
    error.add_note('This needs OpenSpiel. In the project folder, run: pip install ".[openspiel]"')
    raise

__all__ = ["load_game"]

# OpenSpiel's name for a game keeps "=" and "," for itself, so there dice=3,2 is dice:3/2.
_TO_PARAMETER: Final = str.maketrans("=,", ":/")
_FROM_PARAMETER: Final = str.maketrans(":/", "=,")
_DEFAULTS: Final[dict[str, Any]] = {"rules": "dahua", "players": 2, "starter": 0}
_GAME_TYPE: Final = pyspiel.GameType(
    short_name="dahua",
    long_name="Da Hua",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=MAX_PLAYERS,
    min_num_players=MIN_PLAYERS,
    provides_information_state_string=True,
    provides_information_state_tensor=True,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=_DEFAULTS,
)


def load_game(rules: DaHuaRules | str = "", players: int = 2, *, starter: int = 0) -> pyspiel.Game:
    """The game with the actions, observations, order of play and rewards of ``dahua_v0``."""
    return SpielGame(
        {"rules": str(DaHuaRules.parse(rules)), "players": players, "starter": starter}
    )


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, params: dict[str, Any] | None = None) -> None:
        params = _DEFAULTS | (params or {})
        rules = params["rules"].translate(_FROM_PARAMETER)
        unshaken = DaHua.start(params["players"], rules, starter=params["starter"])
        params["rules"] = str(unshaken.rules).translate(_TO_PARAMETER)
        super().__init__(_GAME_TYPE, _game_info(unshaken), params)
        self._unshaken = unshaken
        self.encoding = encoding_for(unshaken.rules, unshaken.players)

    def new_initial_state(self) -> "SpielState":
        return SpielState(self, Episode.of(self._unshaken))

    def __reduce__(self) -> tuple[object, ...]:
        return SpielGame, (self.get_parameters(),)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer":
        if params:
            raise ValueError(f"an observer of dahua takes no parameters, not {params}")
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=True)
        return _Observer(self.encoding, kind)


def _game_info(game: DaHua) -> pyspiel.GameInfo:
    rules, players, ladder = game.rules, game.players, game.calling.ladder
    reversals = len(ladder.heights) if ladder.may_reverse else 0
    most = (rules.max_stake + reversals) * (players - 1 if ladder.may_open_many else 1)
    shakes = 2 * players * MOST_STRAIGHTS if rules.straight == "reshake" else players
    answers = players + rules.max_stake.bit_length()
    return pyspiel.GameInfo(
        num_distinct_actions=len(encoding_for(rules, players).moves),
        max_chance_outcomes=len(_throws(max(ladder.dice), rules.sides)),
        num_players=players,
        min_utility=-most,
        max_utility=most,
        utility_sum=0,
        max_game_length=shakes + len(ladder.heights) * (players - 1) + answers,
    )


@cache
def _throws(dice: int, sides: int) -> list[tuple[Dice, float]]:
    """A chance action is a place in this list of sorted hands, each with its chance."""
    return [(hand, ways / sides**dice) for hand, ways in all_hands(dice, sides).items()]


class SpielState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: SpielGame, episode: Episode) -> None:
        super().__init__(game)
        self._at = episode
        #: Each move that the table has seen, with its seat, in words and after a semicolon.
        self._said = ""

    def view(self, player: int) -> DaHuaView:
        """What a player knows, in the form that bots and books read."""
        return self._at.game.view(player)

    def current_player(self) -> int:
        if self._at.is_chance:
            return int(pyspiel.PlayerId.CHANCE)
        return self._at.to_ask[0] if self._at.to_ask else int(pyspiel.PlayerId.TERMINAL)

    def is_terminal(self) -> bool:
        return self._at.game.over

    def returns(self) -> list[float]:
        game = self._at.game
        return rewards_of(game.result, game.players) if game.result else [0.0] * game.players

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return [(action, chance) for action, (_, chance) in enumerate(self._next_throws())]

    def _legal_actions(self, player: int) -> list[int]:
        game = self._at.game
        passing = [] if player in game.awaited else [None]
        return sorted(map(self._encoding.action, [*passing, *game.legal_moves(player)]))

    def _apply_action(self, action: int) -> None:
        game = self._at.game
        if game.over:
            raise IllegalMove("round_over")
        if self._at.is_chance:
            hand, _ = numbered(self._next_throws(), action)
            self._at = self._at.shaken(hand)
            return
        seat, move = self._at.to_ask[0], numbered(self._encoding.moves, action)
        self._at = self._at.after(move)
        words = f"shows {_written(game.cups[seat])}" if move is Action.ROLL else move or "pass"
        self._said += f"; {seat}: {words}"

    def _action_to_string(self, player: int, action: int) -> str:
        if player == pyspiel.PlayerId.CHANCE:
            return f"roll {_written(self._next_throws()[action][0])}"
        return str(self._encoding.moves[action] or "pass")

    @property
    def _encoding(self) -> Encoding:
        encoding: Encoding = self.get_game().encoding
        return encoding

    def _next_throws(self) -> list[tuple[Dice, float]]:
        return _throws(*self._at.game.dice_to_roll(self._at.to_ask[0] if self._at.is_chance else 0))

    def __str__(self) -> str:
        return " ".join(map(_written, self._at.game.cups)) + self._said


class _Observer:
    """A round forgets nothing, so an observation is as good as an information state."""

    def __init__(self, encoding: Encoding, kind: Any) -> None:
        if kind.private_info == pyspiel.PrivateInfoType.ALL_PLAYERS:
            raise ValueError("an observer of dahua sees at most one cup")
        self._encoding = encoding
        self._sees_cup = kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        self._sees_table = kind.public_info
        self.tensor = np.zeros(encoding.size, np.float32)
        self.dict = {"observation": self.tensor}

    def set_from(self, state: SpielState, player: int) -> None:
        self.tensor[:] = self._encoding.observe(state.view(player))["observation"]
        for name, part in self._encoding.split(self.tensor).items():
            if not (self._sees_cup if name == "hand" else self._sees_table):
                part[:] = 0

    def string_from(self, state: SpielState, player: int) -> str:
        cup = f"seat {player} holds {_written(state._at.game.cups[player])}"
        seen = (cup if self._sees_cup else "") + (state._said if self._sees_table else "")
        return seen.removeprefix("; ")


def _written(dice: Dice | None) -> str:
    return "".join(map(str, dice or "?"))


pyspiel.register_game(_GAME_TYPE, SpielGame)
