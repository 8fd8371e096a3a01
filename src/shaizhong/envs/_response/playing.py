"""Playing a real round with the response that a tree holds."""

from random import Random

from shaizhong.dice import Dice, roll
from shaizhong.envs._episode import rewards_of
from shaizhong.envs._response.tree import Event, MyTurn, Node, Search
from shaizhong.games import Action, DaHua, DaHuaView, Move


def play_round(search: Search, root: Node, unshaken: DaHua, rng: Random) -> float:
    """The responder's reward, with new dice and new answers from the policy."""

    def shaken(seat: int) -> Dice:
        count, sides = unshaken.dice_to_roll(seat)
        return tuple(sorted(roll(count, rng, sides)))

    game = unshaken.apply(0, Action.ROLL, shaken(0)).apply(1, Action.ROLL, shaken(1))
    node: Node | None = root
    while game.result is None:
        view = game.view(seat := game.awaited[0])
        is_mine = seat == search.stakes.responder
        move = _response(search, node, view) if is_mine else _policys_move(search, view, rng)
        game = game.apply(seat, move, shaken(seat) if move is Action.ROLL else None)
        assert view.dice is not None
        node = _child(node, view.dice if move is Action.ROLL else move)
    return rewards_of(game.result, 2)[search.stakes.responder]


def _response(search: Search, node: Node | None, view: DaHuaView) -> Move:
    assert view.dice is not None
    if isinstance(node, MyTurn):
        event = node.best(search.stakes.mine.numbers[view.dice])
        return Action.ROLL if isinstance(event, tuple) else event
    return Action.OPEN if Action.OPEN in view.legal_moves else view.legal_moves[0]


def _policys_move(search: Search, view: DaHuaView, rng: Random) -> Move:
    assert view.dice is not None
    hands, asker = search.stakes.theirs, search.asker
    (chances,) = asker.ask(view, hands.cells[[hands.numbers[view.dice]]])
    (move,) = rng.choices(asker.encoding.moves, chances.tolist())
    assert move is not None
    return move


def _child(node: Node | None, event: Event) -> Node | None:
    if node is None or event not in node.events:
        return None
    return node.children.get(node.events.index(event))
