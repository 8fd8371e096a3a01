"""How the rules sheet lays options out: their groups, what each needs, and when it matters."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Final

import msgspec
from msgspec import Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from shaizhong._server.page.files import unless_cached
from shaizhong.games import GAMES, parse_rules


class Need(Struct, frozen=True):
    """The referee takes these values of an option only along with ``needs``."""

    option: str
    values: Sequence[str]
    needs: Mapping[str, str]


class SheetLayout(Struct, frozen=True):
    #: Each option's value in the usual game.
    usual: Mapping[str, str]
    #: A game with few options has one group, with no name.
    groups: Mapping[str, Sequence[str]]
    needs: Sequence[Need] = ()
    #: An option here makes no difference unless each of those others has one of those values.
    matters_if: Mapping[str, Mapping[str, Sequence[str]]] = {}


_FULL_CUP: Final = {"dice": "5", "sides": "6"}
_WITH_ZHAI: Final = {"wild": ("until-zhai",)}
_IN_A_MATCH: Final = {"lose": ("die",)}
_DA_HUA: Final = SheetLayout(
    usual=parse_rules("dahua").options(),
    groups={
        "losing": ("lose", "exact", "palifico", "starter"),
        "calling": ("opening", "wild", "ones", "reverse"),
        "zhai": ("zhai", "to-zhai", "fei", "say-fei"),
        "opening": ("open", "open-many", "max-stake"),
        "hands": ("straight", "straight-is", "five-bonus"),
        "dice": ("dice", "sides"),
    },
    needs=(
        Need("ones", ("half",), {"wild": "always"}),
        Need("exact", ("yes",), {"lose": "die"}),
        Need("palifico", ("yes",), {"lose": "die", "ones": "half", "open-many": "no"}),
        Need("straight", ("reshake", "zero"), _FULL_CUP),
        Need("five-bonus", ("yes",), _FULL_CUP),
    ),
    matters_if={
        "exact": _IN_A_MATCH,
        "palifico": _IN_A_MATCH,
        "zhai": _WITH_ZHAI,
        "to-zhai": _WITH_ZHAI,
        "fei": _WITH_ZHAI,
        "say-fei": {**_WITH_ZHAI, "fei": ("plus-two", "double")},
        "straight-is": {"straight": ("reshake", "zero")},
    },
)


def layout(request: Request) -> Response:
    if (game := request.path_params["game"]) not in GAMES:
        raise HTTPException(404)
    return unless_cached(request, msgspec.json.encode(layout_of(game)))


@cache
def layout_of(game: str) -> SheetLayout:
    if game == "dahua":
        return _DA_HUA
    usual = parse_rules(game).options()
    return SheetLayout(usual, {"": tuple(usual)})
