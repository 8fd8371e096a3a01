"""A bot made of a function from a prompt to a reply: writing the prompt, and reading the reply."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from inspect import iscoroutinefunction
from random import Random

from shaizhong import _messages
from shaizhong.bots._base import TurnBot
from shaizhong.bots._games import default_move, is_awaited
from shaizhong.errors import BadRules, IllegalMove, OutOfTurn, ShaizhongError, Unreadable
from shaizhong.games import Call, DaHuaRules, DaHuaView, Move, Reversal
from shaizhong.notation import read_move
from shaizhong.notation._internal import is_fei

_ATTEMPTS = 3


class TextBot(TurnBot):
    """Plays Da Hua by asking ``answer``, a function from a prompt to a reply.

    A subclass may define ``answer`` and ``prompt`` as methods, and the keywords as attributes.
    """

    #: What the standings and a saved record call it. By default, its class's name.
    name: str | None = None
    #: The prompt's language: ``en``, ``zh-Hans`` or ``zh-Hant``.
    language = "en"
    #: Whether it is also asked whenever it may challenge out of turn.
    out_of_turn = False
    #: How many of its replies were no legal move.
    illegal = 0
    #: How many moves were made for it, each after three such replies.
    automatic = 0

    def __init__(
        self,
        answer: Callable[[str], str] | None = None,
        *,
        name: str | None = None,
        language: str | None = None,
        out_of_turn: bool | None = None,
    ) -> None:
        given = {"answer": answer, "name": name, "language": language, "out_of_turn": out_of_turn}
        vars(self).update({key: value for key, value in given.items() if value is not None})
        if not callable(self.answer) or iscoroutinefunction(self.answer):
            raise TypeError("answer is a plain function, not async, from a prompt to a reply")
        if self.language not in _messages.LANGUAGES:
            choices = _messages.LANGUAGES
            raise BadRules("option_value", option="language", value=self.language, choices=choices)

    def answer(self, prompt: str) -> str:
        """The reply to a prompt."""
        raise NotImplementedError("give TextBot a function, or define answer(self, prompt)")

    def prompt(self, view: DaHuaView) -> str:
        """The rules in force, what this seat knows, its legal moves, and how to reply."""
        sections = (section(view, self.language) for section in (_rules, _position, _choices))
        return "\n\n".join("\n".join(lines) for lines in sections)

    def move(self, view: DaHuaView, rng: Random) -> Move:
        move = self._ask(view)
        assert move is not None
        return move

    def _out_of_turn(self, view: DaHuaView, last: Call, rng: Random) -> Move | None:
        return self._ask(view) if self.out_of_turn else None

    def _ask(self, view: DaHuaView) -> Move | None:
        # The function may keep no history, so each attempt repeats the whole prompt.
        prompt = self.prompt(view)
        for _ in range(_ATTEMPTS):
            reply = str(self.answer(prompt))
            try:
                return _checked(_move_in(reply, view), view)
            except ShaizhongError as error:
                self.illegal += 1
                reason = error.message(self.language)
                prompt += "\n\n" + _messages.text("prompt.again", self.language, reason=reason)
        self.automatic += 1
        return default_move(view)


def _rules(view: DaHuaView, language: str) -> Iterator[str]:
    words = partial(_words, language)
    yield words("prompt.game")
    if view.rules.wild == "until-zhai":
        yield words("prompt.zhai")
    yield words("prompt.rules")
    for option, value in _options_in_force(view.rules).items():
        note = f"option.{option}.{value}.note"
        note = words(note if _messages.has(note) else f"option.{option}.note", value=value)
        yield words("prompt.option", option=f"option.{option}", note=note)


def _options_in_force(rules: DaHuaRules) -> dict[str, str]:
    """The options, except those that are switched off or that another makes meaningless."""
    # The position gives the dice in each cup, in the order in which the prompt names the players.
    unsaid = {"dice", "dice-left"}
    if rules.wild != "until-zhai":
        unsaid |= {"zhai", "to-zhai", "fei", "say-fei"}
    if rules.fei == "never":
        unsaid.add("say-fei")
    if rules.max_stake == 1:
        unsaid.add("max-stake")
    if rules.straight == "plain":
        unsaid |= {"straight", "straight-is"}
    return {
        option: value
        for option, value in rules.options().items()
        if option not in unsaid and (value != "no" or option == "zhai")
    }


def _position(view: DaHuaView, language: str) -> Iterator[str]:
    """Players are numbered on from this seat, so they keep their numbers when seats rotate."""
    words, calling, me = partial(_words, language), view.calling, view.seat or 0
    seats = [(me + step) % view.players for step in range(view.players)]
    names = {seat: words("prompt.player", number=place) for place, seat in enumerate(seats, 1)}
    names[me] = words("prompt.you")
    cups = view.rules.dice_per_seat(view.players)
    held = [words("prompt.cup", name=names[seat], count=cups[seat]) for seat in seats]
    yield words("prompt.table", cups=held, total=sum(cups))
    yield words("prompt.dice", dice=sorted(view.dice or ()))
    for seat, dice in view.straights:
        yield words("prompt.straight", name=names[seat], dice=dice)
    yield words("prompt.moves" if view.history else "prompt.first_call")
    last = None
    for seat, move in view.history:
        yield words("prompt.said", name=names[seat], move=_written(move, last, language))
        last = move if isinstance(move, Call) else last
    if calling.direction < 0:
        yield words("prompt.reversed")
    if (stake := calling.stake + calling.reversals) > 1:
        yield words("term.stake", stake=stake)
    yield words("prompt.turn" if is_awaited(view) else "prompt.cut_in", name=names[calling.turn])


def _choices(view: DaHuaView, language: str) -> Iterator[str]:
    """Of the calls, which can number hundreds, only the lowest of each face and kind is listed."""
    words = partial(_words, language)
    lowest: dict[object, Move] = {}
    for move in view.legal_moves:
        kind = (
            (move.face, move.zhai, isinstance(move, Reversal)) if isinstance(move, Call) else move
        )
        lowest.setdefault(kind, move)
    moves = [_written(move, view.calling.last, language) for move in lowest.values()]
    yield words("prompt.legal", moves=moves if is_awaited(view) else [*moves, words("prompt.pass")])
    if quantities := [move.quantity for move in view.legal_moves if isinstance(move, Call)]:
        yield words("prompt.or_more", most=max(quantities))
    yield words("prompt.reply")


def _written(move: Move, last: Call | None, language: str) -> str:
    key = "prompt.fei" if isinstance(move, Call) and is_fei(move, last) else "prompt.move"
    return _words(language, key, move=move)


def _words(language: str, key: str, /, **fields: object) -> str:
    return _messages.text(key, language, **fields)


_THOUGHTS_END = re.compile(r"</think(?:ing)?>", re.I)
_THOUGHTS_START = re.compile(r"<think(?:ing)?>", re.I)
#: A fence round code, and LaTeX's commands for setting text.
_MARKUP = re.compile(r"```[a-z]*$|\\(?:text|math)[a-z]{0,4}(?=\{)", re.M)
_LABEL = r"(?:move|answer|final decision|行[动動]|答案)(?: is|是)?[*_\"' ]{0,9}[:：]"
#: A label for the agent's own move. "Their last move:" and "Why this move:" do not match.
_OWN_LABEL = re.compile(
    rf"(?:(?:^|[.,!?。，！？])[^\w\n“]{{0,9}}|\bmy |\bfinal |我的|最[终終]){_LABEL}|\\boxed",
    re.I | re.M,
)
_ANY_LABEL = re.compile(rf"(?<![a-z]){_LABEL}", re.I)
_REASON = re.compile(r"[(（—–<]| - |\b(?:because|since|as)\b|因[为為]", re.I)
_CLAUSE_END = re.compile(rf"[,.;!，。；！、]|{_REASON.pattern}|$", re.I)
_SENTENCE = re.compile(r"[^.!?。！？\n]+[?？]?")
#: "I have two 3s" and "You said 3x4" would read as calls, but only describe the position.
_DESCRIBES = re.compile(r"\b(?:have|got|there|you|said|called|bids|calls)\b|[有你他她]|上家", re.I)
#: Words round a move that a model writes, though nobody says them at a table.
_PADDING = re.compile(
    r"\b(?:so|actually|my (?:final )?(?:move|answer) is(?: to)?|I (?:choose|pick)(?: to)?)\b"
    r"|(?<=open) the (?:last|previous) (?:call|bid)\b|(?<=[开開])上一口|所以",
    re.I,
)
_PASS = re.compile(r"\W*(?:(?:i |我)?(?:pass|过|過))\W*", re.I)
_LONGEST_MOVE = 200


def _move_in(reply: str, view: DaHuaView) -> Move | None:
    """The move that a reply makes, legal or not. None is a pass."""
    text = _THOUGHTS_START.split(_THOUGHTS_END.split(reply)[-1])[0]
    text = _MARKUP.sub("", text).replace(r"\times", "x")
    *before_tag, text = re.split("(?i)<answer>", text)
    text = re.split("(?i)</answer>", text)[0] if before_tag else text
    *before_label, text = (_OWN_LABEL if _OWN_LABEL.search(text) else _ANY_LABEL).split(text)
    if before_tag or before_label:
        return _move_at_start(text, view)
    sentences = _SENTENCE.findall(text.strip())
    if len(sentences) == 1:
        with suppress(Unreadable):
            return _read(text, view)
    # With nothing to mark the move, it must be the only one that is a sentence by itself.
    moves = _moves_among(sentences, view)
    if len(moves) != 1:
        raise Unreadable("no_move_in_reply")
    return moves.pop()


def _move_at_start(text: str, view: DaHuaView) -> Move | None:
    """The longest run of clauses that reads as a move, so that a reason may follow it."""
    line = re.sub(r"^[\s*_`]+", "", text).partition("\n")[0][:_LONGEST_MOVE]
    first, *longer = (end.start() for end in _CLAUSE_END.finditer(line))
    end = max((end for end in longer if _moves_in(line[:end], view)), default=first)
    move = _read(line[:end], view)
    # "4x5, no wait, open" and a copy of the list of legal moves do not mean their first move.
    afterthoughts = _CLAUSE_END.split(_REASON.split(line[end:])[0])
    if any(other in view.legal_moves for other in _moves_among(afterthoughts, view) - {move}):
        raise Unreadable("no_move_in_reply")
    return move


def _moves_among(parts: Iterable[str], view: DaHuaView) -> set[Move | None]:
    said = (part for part in parts if not _DESCRIBES.search(part))
    return {move for part in said for move in _moves_in(part, view)}


def _moves_in(text: str, view: DaHuaView) -> list[Move | None]:
    """A list of the text's one move, which is empty if the text cannot be read."""
    with suppress(ShaizhongError):
        return [_read(text, view)]
    return []


def _read(text: str, view: DaHuaView) -> Move | None:
    text = _PADDING.sub("", text)
    return None if _PASS.fullmatch(text) else read_move(text, view.calling, seat=view.seat)


def _checked(move: Move | None, view: DaHuaView) -> Move | None:
    if move is None:
        if is_awaited(view):
            raise IllegalMove("cannot_pass")
    elif move not in view.legal_moves:
        # The referee raises the reason. OutOfTurn would number the seats unlike the prompt.
        with suppress(OutOfTurn):
            view.calling.apply(view.seat or 0, move)
        raise IllegalMove("reply_not_legal", move=str(move))
    return move
