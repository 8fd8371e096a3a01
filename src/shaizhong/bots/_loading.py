"""A user's own bots. Loading one runs its code, so no name from the network may come here."""

import importlib
import importlib.util
import sys
import traceback
from collections.abc import Callable
from copy import deepcopy
from operator import attrgetter
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any, TypeAlias

from shaizhong.bots._games import is_awaited
from shaizhong.bots._memory import Memory, has_memory
from shaizhong.bots._roster import BOTS, get_bot
from shaizhong.bots._simulation import Bot
from shaizhong.bots._text import TextBot
from shaizhong.errors import ShaizhongError
from shaizhong.games import DaHuaView, Move, View

#: A built-in name, ``module:Class``, a class, or a bot.
Entrant: TypeAlias = str | Callable[[], Bot] | Bot

_LEGAL_MOVES_SHOWN = 4


class BadBot(ShaizhongError):
    """A user's bot that could not be loaded, raised an error, or moved illegally."""


def load_bot(entrant: Entrant, *, copy: bool = True) -> Bot:
    """A new bot, or without ``copy`` the object given. A user's bot comes as a ``UsersBot``."""
    name = name_of(entrant)
    if isinstance(entrant, str) and ":" not in entrant:
        if entrant not in BOTS:
            raise BadBot("bot_unknown", bot=name, choices=list(BOTS))
        return get_bot(entrant)
    found: Any = _find(entrant) if isinstance(entrant, str) else entrant
    if not hasattr(found, "choose") and (isinstance(found, type) or not callable(found)):
        raise BadBot("bot_cannot_choose", bot=name)
    is_object = hasattr(found, "choose") and not isinstance(found, type)
    try:
        bot = (deepcopy(found) if copy else found) if is_object else found()
    except (Exception, SystemExit) as error:
        raise _failure("bot_not_made", name, error) from error
    if not callable(getattr(bot, "choose", None)):
        raise BadBot("bot_cannot_choose", bot=name)
    if isinstance(bot, TextBot) and bot.name:
        name = bot.name
    kind = _UsersLearner if has_memory(bot) else UsersBot
    return kind(name, bot, is_original=is_object and not copy)


def name_of(entrant: Entrant) -> str:
    if isinstance(entrant, str):
        return entrant
    return getattr(entrant, "__name__", type(entrant).__name__)


def _failure(code: str, name: str, error: BaseException, **fields: object) -> BadBot:
    """An error that says what a bot's code raised, and at which of its lines."""
    package, frames = str(Path(__file__).parents[1]), traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith((package, "<frozen"))]
    theirs = [frame for frame in theirs if frame.filename != importlib.__file__]
    # The line to mend is the last one in the bot's own file, not one in a library that it called.
    theirs = [frame for frame in theirs if frame.filename == theirs[0].filename]
    place = f" ({Path(theirs[-1].filename).name}, line {theirs[-1].lineno})" if theirs else ""
    reason = " ".join(f"{type(error).__name__}: {error}".removesuffix(": ").split())
    fault = BadBot(code, bot=name, reason=reason, place=place, **fields)
    # A worker process can send back a note, but not a cause.
    fault.add_note("".join(traceback.format_exception(error)).rstrip())
    return fault


def _find(spec: str) -> object:
    home, _, attribute = spec.rpartition(":")
    if not home or (home.startswith(".") and not home.endswith(".py")) or not attribute:
        raise BadBot("bot_unknown", bot=spec, choices=list(BOTS))
    try:
        module = _import(home)
    except (Exception, SystemExit) as error:
        missing = error.name if isinstance(error, ModuleNotFoundError) else None
        if missing and f"{home}.".startswith(f"{missing}."):
            raise BadBot("bot_no_module", bot=spec, module=home) from None
        raise _failure("bot_not_made", spec, error) from error
    try:
        return attrgetter(attribute)(module)
    except AttributeError:
        raise BadBot("bot_no_class", module=home, name=attribute) from None


def _import(home: str) -> ModuleType:
    """A module by its name, which may be in the current folder, or by the path of its file."""
    path = Path(home if home.endswith(".py") else f"{home}.py").resolve()
    folder = str(path.parent if path.is_file() else Path.cwd())
    if folder not in sys.path:
        sys.path.append(folder)
    if not path.is_file():
        if home.endswith(".py"):
            raise ModuleNotFoundError(name=home)
        importlib.invalidate_caches()
        return importlib.import_module(home)
    # A unique module name keeps a file such as code.py from clashing with Python's own module.
    name = f"_shaizhong_bot_{str(path).encode(errors='replace').hex()}"
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, path)
        assert spec is not None
        assert spec.loader is not None
        sys.modules[name] = module = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


class UsersBot:
    """A bot that is not built in. Its faults are raised as ``BadBot``."""

    def __init__(self, name: str, bot: Any, *, is_original: bool) -> None:
        self.name, self._bot = name, bot
        #: The user's own object may keep all that it is shown, and so may a language model.
        self.may_remember_dice = is_original or isinstance(bot, TextBot)
        #: A ``TextBot``'s counts, for this seat alone: one object may sit in several.
        self._illegal = self._automatic = 0
        #: Whether its latest move was made for it.
        self.was_automatic = False

    def choose(self, view: View, rng: Random) -> Move | None:
        return self._checked(self._bot.choose, view, rng)

    def take_counts(self) -> dict[str, int]:
        """Its illegal replies and automatic moves since this was last asked."""
        counts = {"illegal": self._illegal, "automatic": self._automatic}
        self._illegal = self._automatic = 0
        return counts

    def _counts(self) -> tuple[int, int]:
        bot = self._bot
        return (bot.illegal, bot.automatic) if isinstance(bot, TextBot) else (0, 0)

    def _checked(self, choose: Callable[..., object], view: View, *more: object) -> Move | None:
        illegal, automatic = self._counts()
        try:
            move = choose(view, *more)
        except (Exception, SystemExit) as error:
            raise _failure("bot_failed", self.name, error, **_position(view)) from error
        illegal_now, automatic_now = self._counts()
        self._illegal += illegal_now - illegal
        self._automatic += automatic_now - automatic
        self.was_automatic = automatic_now > automatic
        if isinstance(move, Move) and move in view.legal_moves:
            # The referee's own move, in case the bot's holds NumPy's numbers or floats.
            return view.legal_moves[view.legal_moves.index(move)]
        if move is None and not is_awaited(view):
            return None
        legal = list(map(str, view.legal_moves))
        if len(legal) > _LEGAL_MOVES_SHOWN + 2:
            legal[_LEGAL_MOVES_SHOWN:-2] = ["…"]
        code = "bot_illegal_move" if isinstance(move, Move) else "bot_no_move"
        raise BadBot(code, bot=self.name, move=repr(move), legal=legal, **_position(view))


class _UsersLearner(UsersBot):
    def choose_with_memory(self, view: View, rng: Random, memory: Memory) -> Move | None:
        return self._checked(self._bot.choose_with_memory, view, rng, memory)


def _position(view: View) -> dict[str, object]:
    assert isinstance(view, DaHuaView)
    moves = ", ".join(str(move) for _, move in view.history)
    return {"dice": "".join(map(str, view.dice or "–")), "moves": moves or "–"}
