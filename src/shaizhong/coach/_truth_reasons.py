"""How likely a call is, in words."""

from collections.abc import Iterator
from typing import Final

from shaizhong.coach._reasons import Reason, short_of_certain
from shaizhong.games import Call, DaHuaView
from shaizhong.odds._internal import Outlook

#: A difference between two chances that is worth a sentence.
NOTABLE_GAP: Final = 0.1


def truth_reasons(view: DaHuaView, call: Call, true: float) -> Iterator[Reason]:
    """How likely the call is, and how far the calling has moved that from the bare odds."""
    held = view.rules.count(view.dice or (), call)
    outlook = Outlook(view.dice or (), view.players, view.rules)
    alone = outlook.ways(call) / outlook.shakes
    fields = {"call": str(call), "held": held, "needed": call.quantity - held}
    if held >= call.quantity:
        yield Reason("certain", {"call": str(call)})
    elif not alone:
        yield Reason("impossible" if held else "impossible_none", fields)
    else:
        code = "needs" if held else "needs_all"
        # A book's calls can be sure signs, but only the dice make a call certain or impossible.
        chance = true if alone == 1 else short_of_certain(true)
        yield Reason(code, fields | {"count": view.players - 1, "chance": chance})
        if abs(true - alone) >= NOTABLE_GAP:
            yield Reason(
                "likelier" if true > alone else "less_likely", {"alone": short_of_certain(alone)}
            )
    if view.rules.straight == "zero" and view.rules.is_straight(view.dice or ()):
        yield Reason("straight_is_zero", {})
