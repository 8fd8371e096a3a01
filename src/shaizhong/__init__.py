"""Shaizhong (骰盅, the dice cup): Chinese dice games."""

from shaizhong.errors import ShaizhongError
from shaizhong.games import (
    Action,
    Call,
    ChuHong,
    ChuHongRules,
    DaHua,
    DaHuaRules,
    HongHei,
    HongHeiRules,
    Pick,
    ZuiLu,
    ZuiLuRules,
)

__all__ = [
    "Action",
    "Call",
    "ChuHong",
    "ChuHongRules",
    "DaHua",
    "DaHuaRules",
    "HongHei",
    "HongHeiRules",
    "Pick",
    "ShaizhongError",
    "ZuiLu",
    "ZuiLuRules",
]
