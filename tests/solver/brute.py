"""A best response that knows only the referee and a policy. It is slow, but easy to check."""

from functools import cache

from msgspec.structs import replace

from shaizhong.dice import all_hands
from shaizhong.games import Action, DaHua


def chances_of(rules, seat):
    return dict(_one_shake(rules.dice_per_seat(2)[seat], rules.sides))


@cache
def _one_shake(dice, sides):
    return {hand: ways / sides**dice for hand, ways in all_hands(dice, sides).items()}


@cache
def _counts(rules, seat, call):
    return {hand: rules.count(hand, call) for hand in chances_of(rules, seat)}


def values(policy, game, seat, reach):
    """{responder's hand: its best value} against the policy in ``seat``, which holds each hand
    with the weight in ``reach``. The dice in ``game`` are ignored.
    """
    if game.over:
        return _endings(game, seat, reach)
    if game.turn != seat:
        options = move_values(policy, game, seat, reach).values()
        return {hand: max(o[hand] for o in options) for hand in chances_of(game.rules, 1 - seat)}
    view, branches = game.view(seat), {}
    for hand, weight in reach.items():
        for move, chance in policy(replace(view, dice=hand)).items():
            if chance:
                branches.setdefault(move, {})[hand] = weight * chance
    parts = [values(policy, game.apply(seat, move), seat, part) for move, part in branches.items()]
    return {hand: sum(part[hand] for part in parts) for hand in parts[0]}


def move_values(policy, game, seat, reach):
    moves = game.legal_moves(1 - seat)
    return {move: values(policy, game.apply(1 - seat, move), seat, reach) for move in moves}


def _endings(game, seat, reach):
    rules, call, theirs = game.rules, game.calling.last, {}
    counts = _counts(rules, seat, call)
    for hand, weight in reach.items():
        theirs[counts[hand]] = theirs.get(counts[hand], 0) + weight

    @cache
    def worth(mine):
        results = [(game.calling.result(mine + count), weight) for count, weight in theirs.items()]
        return sum(weight * (r.stake if r.loser == seat else -r.stake) for r, weight in results)

    return {hand: worth(count) for hand, count in _counts(rules, 1 - seat, call).items()}


def first_position(rules):
    return DaHua.deal([next(iter(chances_of(rules, seat))) for seat in (0, 1)], rules)


def concedes(policy, rules, seat):
    """The most that an opponent wins from one seat of a policy. It shakes after that seat has."""
    reach, out = {}, 0
    shakes = [(DaHua.start(2, rules), 1)]
    for game, weight in shakes:
        again = None
        for hand, chance in chances_of(rules, seat).items():
            then = game.apply(seat, Action.ROLL, hand)
            if then.over:
                out += weight * chance
            elif seat in then.view(seat).shaking and Action.ROLL in policy(then.view(seat)):
                again = then, (again[1] if again else 0) + weight * chance
            else:
                reach[hand] = reach.get(hand, 0) + weight * chance
        shakes += [again] if again else []
    kept = values(policy, first_position(rules), seat, reach)

    def shake(game):
        total, again = 0, None
        for hand, chance in chances_of(rules, 1 - seat).items():
            then = game.apply(1 - seat, Action.ROLL, hand)
            if then.over:
                total -= chance * (1 - out)
            elif Action.ROLL in then.legal_moves(1 - seat):
                again = shake(then) if again is None else again
                total += chance * max(kept[hand], again)
            else:
                total += chance * kept[hand]
        return total

    return out + shake(DaHua.start(2, rules))


def bracket(policy, rules):
    return -concedes(policy, rules, 0), concedes(policy, rules, 1)
