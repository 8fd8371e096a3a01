"""All that leaves the server of a table. A view is built up from what its reader may know."""

from functools import lru_cache
from typing import Any, Final, TypeAlias

from msgspec.structs import asdict

from shaizhong._settings import Settings
from shaizhong._table import automatic, claims, hosting
from shaizhong._table.events import Bowl, Moved
from shaizhong._table.position import Position, phase_of, written_move
from shaizhong._table.state import Player, RoundState, Table, Tally, rules_of
from shaizhong._table.transaction import bowl_of
from shaizhong.games import Action, Call, DaHua, DaHuaRules, Game
from shaizhong.games._internal import BowlGame, lowest_legal, lowest_of_each

Json: TypeAlias = dict[str, Any]

_THROWS_SHOWN: Final = 12
_SHAKES: Final = (Action.ROLL.value, Action.KEEP.value)


def table_view(position: Position, settings: Settings) -> Json:
    """What everybody sees."""
    table = position.table
    round_, house = table.round, table.house
    shows_previous = round_ is not None and not any(map(_is_play, reversed(round_.moves)))
    return {
        "code": table.code,
        "host": table.host,
        "host_away": _host_away_view(table, settings),
        "ended": table.ended,
        "settings": asdict(house) | _rules_view(house.game, house.rules),
        "players": [
            _player_view(table, player)
            for seated in (True, False)
            for player in table.players.values()
            if player.seated is seated
        ],
        "seat_changes": (*(round_.seat_changes if round_ else ()), *table.seat_changes),
        "tally": {game: _tally_view(rows) for game, rows in table.tally.items()},
        "tally_by_unit": {
            game: [{"unit": unit, "rows": _tally_view(rows)} for unit, rows in by_unit.items()]
            for game, by_unit in table.tallies.items()
            if list(by_unit) != [house.unit]
        },
        "round": round_view(round_, position) if round_ else None,
        "previous": round_view(table.previous) if table.previous and shows_previous else None,
        "voidable": table.voidable,
    }


def your_view(position: Position, token_hash: str) -> Json:
    """What only the holder of this token sees."""
    table, game = position.table, position.game
    round_, you = table.round, table.holder(token_hash)
    is_host = you is not None and you.id == table.host
    view: Json = {
        "player": you.id if you else None,
        "removed": you is not None and you.removed,
        "dice": None,
        "actions": (),
        "calls": (),
        "throws_for": (),
        "claims": [
            {
                "claim": claim.claim,
                "player": claim.player,
                "obstacle": claims.obstacle(table, claim),
                "voids": claims.would_void(table, claim),
            }
            for claim in table.claims
            if is_host or claim.token_hash == token_hash
        ],
        "own_claim": next((c.claim for c in table.claims if c.token_hash == token_hash), None),
    }
    if you is None or round_ is None:
        return view
    if round_.start.game == DaHua.name and you.held(round_):
        view["dice"] = round_.latest_dice(you.id)
    if game is None or not you.seated or you.stand_in:
        return view
    if you.id in round_.players:
        view["actions"], view["calls"] = _legal(game, round_, round_.players.index(you.id))
    if isinstance(game, BowlGame):
        yours = [you.id, *(guest.id for guest in table.guests_of(you.id) if not guest.stand_in)]
        view["throws_for"] = [player for player in position.awaited if player in yours]
    return view


def round_view(
    round_: RoundState, position: Position | None = None, *, whole: bool = False
) -> Json:
    """A round as everybody sees it. One that is in play needs its ``position``."""
    start, game = round_.start, position.game if position else None
    view = {
        "number": start.number,
        "step": round_.step,
        "game": start.game,
        **_rules_view(start.game, start.rules),
        "players": start.players,
        "phase": "calling" if start.spoken and game else phase_of(game),
        "void": round_.void,
        "unit": round_.unit,
        "seat_changes": round_.seat_changes,
        "awaited": position.awaited if position else (),
        "deadline": automatic.deadline(position) if position else None,
        "scores": [
            {"player": player, "won": score.won, "lost": score.lost}
            for player, score in zip(start.players, round_.scores, strict=True)
        ],
    }
    if isinstance(rules := round_.rules, DaHuaRules):
        return view | _dahua_view(round_, rules)
    return view | _bowl_view(round_, game, round_.step if whole else _THROWS_SHOWN)


def _dahua_view(round_: RoundState, rules: DaHuaRules) -> Json:
    moves, last, caller, stake = [], None, None, 1
    for moved in round_.moves:
        if moved.move not in _SHAKES:
            moves.append({"player": moved.player, "move": moved.move, "auto": moved.auto})
            if isinstance(move := written_move(moved.move), Call):
                last, caller = move, moved.player
            elif move is Action.PI:
                stake *= 2
    straights = (round_.moves[step] for step in round_.straights_shown())
    return {
        "spoken": round_.start.spoken,
        "starter": round_.start.starter,
        "most": rules._most_quantity(len(round_.players)),
        "stake": stake,
        "moves": moves,
        "last": str(last) if last else None,
        "caller": caller,
        "wild": rules.is_wild(last) if last else rules.wild != "never",
        "straights": [{"player": shown.player, "dice": shown.dice} for shown in straights],
        "result": round_.verdict,
    }


def _bowl_view(round_: RoundState, game: Game | None, throws_shown: int) -> Json:
    bowl = round_.end.bowl if round_.end else bowl_of(game, round_)
    bowl = bowl or Bowl((round_.players,), 1, None)
    mark = game.mark if isinstance(game, BowlGame) else None
    faces = {m.player: m.dice[0] for m in round_.moves if m.for_order and m.dice}
    return asdict(bowl) | {
        "ante": round_.ante,
        "order_throws": [{"player": player, "face": face} for player, face in faces.items()],
        "mark": {"player": round_.players[mark.seat], "points": mark.points} if mark else None,
        "throws": [
            _throw_view(round_, step)
            for step in range(max(round_.step - throws_shown, 0), round_.step)
            if round_.moves[step].thrown
        ],
    }


def _throw_view(round_: RoundState, step: int) -> Json:
    moved = round_.moves[step]
    assert moved.thrown is not None
    assert moved.dice is not None
    rules = round_.rules
    assert not isinstance(rules, DaHuaRules)
    mark, throw = moved.thrown.mark, rules.score(moved.dice)
    return asdict(moved.thrown) | {
        "step": step,
        "player": moved.player,
        "dice": moved.dice,
        "auto": moved.auto,
        "name": throw.name,
        "worth": {"won": throw.won, "lost": throw.lost},
        "mark": {"player": mark[0], "points": mark[1]} if mark else None,
    }


def _host_away_view(table: Table, settings: Settings) -> Json | None:
    if (until := hosting.replaced_at(table, settings)) is None:
        return None
    heir, uncontested = hosting.successor(table), hosting.uncontested_claim(table)
    return {
        "until": until,
        "successor": heir.id if heir else None,
        "claimed": [claim.player for claim in table.claims],
        "grants": uncontested is not None,
    }


def _tally_view(rows: dict[int, Tally]) -> list[Json]:
    return [{"player": player} | asdict(row) for player, row in rows.items()]


def _player_view(table: Table, player: Player) -> Json:
    return {
        "id": player.id,
        "name": player.name,
        "seated": player.seated,
        "online": table.is_online(player),
        "bot": player.bot,
        "stand_in": player.stand_in,
        "owner": player.owner,
    }


@lru_cache(maxsize=1024)
def _rules_view(game: str, in_full: str) -> Json:
    rules = rules_of(game, in_full)
    return {"rules": str(rules), "options": rules.options()}


def _is_play(moved: Moved) -> bool:
    return moved.for_order or moved.thrown is not None or moved.move not in _SHAKES


def _legal(game: Game, round_: RoundState, seat: int) -> tuple[list[str], list[str]]:
    """A seat's actions, and its lowest calls."""
    moves = game.legal_moves(seat)
    if round_.start.spoken and isinstance(game, DaHua):
        reshake = [Action.ROLL.value] * (Action.ROLL in moves)
        calls = lowest_of_each(game.calling._ladder.heights)
        return [*reshake, Action.OPEN.value], list(map(str, calls))
    actions = [move.value for move in moves if type(move) is Action]
    if len(actions) < len(moves) and isinstance(game, DaHua):
        return actions, list(map(str, lowest_legal(game.calling)))
    return actions, []
