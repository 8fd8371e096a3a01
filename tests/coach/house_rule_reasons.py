"""Checks, by the referee and the exact odds, of the reasons that only some house rules bring."""

import pytest

from shaizhong import Action, Call
from shaizhong.games import EXACT, OpenMany, Reversal
from shaizhong.odds import call_chance

HOUSE_RULE_CODES = (
    *("reverse", "reversed_stake", "open_many", "also_opens", "give_up_dice"),
    *("exact", "exact_impossible", "exact_gains", "exact_full_cup", "fixes_face", "ones_double"),
)


def stakes_after(view, move):
    """What the loser pays if the move is followed by an open, and what giving up costs."""
    if move is Action.GIVE_UP:
        opened = view.calling.apply(view.seat, Action.OPEN)
        losing = 0 if view.seat == opened.caller else opened.last.quantity
        given_up = view.calling.apply(view.seat, move).result()
        return {"half": given_up.stake, "stake": opened.result(losing).stake}
    after = view.calling if move is None else view.calling.apply(view.seat, move)
    return {"stake": after.stake + after.reversals}


def is_true_of_house_rule(reason, choice, view, stated):
    move, calling, rules = choice.move, view.calling, view.rules
    after = calling.apply(view.seat, move)

    def alone(call):
        return call_chance(call, view.dice, view.players, rules)

    if move is EXACT:
        last = calling.last
        can_be = alone(last) > alone(Call(last.quantity + 1, last.face, last.zhai))
        is_full = len(view.dice) == rules.at_match_start().dice_per_seat(view.players)[view.seat]
        stated |= {"quantity": last.quantity, "chance": pytest.approx(choice.win, abs=3e-6)}
        claims = {
            "exact": can_be,
            "exact_impossible": not can_be and choice.win < 1e-6,
            "exact_gains": not is_full,
            "exact_full_cup": is_full,
        }
    elif isinstance(move, Call):
        stated["face"] = move.face
        others = [call.quantity for call in after.legal_calls if call.face != move.face]
        stated["next"] = min(others, default=2 * move.quantity + 1)
        claims = {
            "reverse": isinstance(move, Reversal) and after.turn == calling.caller,
            "fixes_face": not others and not view.history,
            "ones_double": move.face == 1,
        }
    else:
        earlier = {str(call): call for _, call in after.standing[1:]}
        stated |= {"calls": len(after.standing), "count": len(earlier)}
        if reason.code == "also_opens":
            call, chance = earlier[reason.fields["call"]], reason.fields["chance"]
            assert (chance in (0, 1)) == (alone(call) in (0, 1))
            assert choice.win <= min(1 - chance, 1 - choice.true) + 1e-5
            stated |= {"call": str(call), "chance": chance}
        claims = {
            "open_many": isinstance(move, OpenMany),
            "also_opens": isinstance(move, OpenMany),
            "reversed_stake": calling.reversals > 0,
            "give_up_dice": move is Action.GIVE_UP and rules.lose == "die",
        }
    return claims[reason.code] and all(stated[name] == said for name, said in reason.fields.items())
