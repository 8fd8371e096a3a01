"""Telling a person what may be said in Da Hua."""

from collections.abc import Iterator, Sequence

from shaizhong._cli._report import sentences
from shaizhong._cli.options import words
from shaizhong.games import Call, Calling, DaHuaRules, OpenMany, Reversal


def choices(calling: Calling, names: Sequence[str]) -> Iterator[str]:
    """The lines for the seat on turn."""
    moves = calling.legal_moves()
    actions = [str(move) for move in moves if not isinstance(move, Call | OpenMany)]
    lowest = [str(call) for call in calling.lowest_calls]
    offer = words("term.lowest", calls=lowest) if lowest else ""
    if calling._must_say_fei():
        offer = words("hint.say_fei", reason=offer)
    rest = words("term.or_say" if lowest else "term.say", moves=actions) if actions else ""
    yield sentences(_standing(calling), offer, rest)
    if reversal := next((move for move in moves if isinstance(move, Reversal)), None):
        yield words("term.lowest_reversal", call=str(reversal))
    for move in moves:
        if isinstance(move, OpenMany):
            opened = [names[seat] for seat, _ in calling.standing[: move.calls]]
            yield words("term.would_open", move=str(move), players=opened)


def direction(calling: Calling, names: Sequence[str]) -> str:
    """The order of play from the seat on turn, and what the reversals will cost."""
    seats = range(calling.turn, calling.turn + len(names) * calling.direction, calling.direction)
    order = " → ".join(names[seat % len(names)] for seat in seats)
    return words("term.direction", order=order, extra=calling.reversals)


def help_for_rules(rules: DaHuaRules) -> Iterator[str]:
    """What ``help`` says after the plain call: only the moves that these rules have."""
    ones_can_be_tamed = rules.wild == "until-zhai"
    for applies, key in (
        (ones_can_be_tamed and rules.zhai, "zhai"),
        (ones_can_be_tamed and rules.fei != "never", "fei"),
        (True, "raise_or_open"),
        (rules.max_stake > 1, "pi"),
        (rules.reverse, "reverse"),
        (rules.open_many, "open_many"),
        (rules.exact, "exact"),
        (True, "look"),
        (rules.ones == "half", "ones_half"),
        (rules.lose == "die", "match"),
        (rules.palifico, "palifico"),
    ):
        if applies:
            yield words(f"term.help.{key}")


def _standing(calling: Calling) -> str:
    if calling.stake > 1:
        return words("term.stake", stake=calling.stake)
    if calling.last and calling.rules.wild == "until-zhai":
        zhai = "term.ones_called" if calling.last.face == 1 else "term.ones_not_wild"
        return words(zhai if calling.last.zhai else "term.ones_wild")
    return ""
