"""The page's types are generated from the server's, and the server sends what its types say."""

import msgspec
import pytest

from scripts.wire_types import generated
from shaizhong._table import TableView, YouView, part_for, table_view, your_view
from tests.table.test_any_commands import evening


def test_the_generated_types_are_current():
    for path, text in generated().items():
        assert path.read_text(encoding="utf-8") == text, "run: python -m scripts.wire_types"


@pytest.mark.parametrize("seed", range(4))
def test_views_hold_what_their_types_say(seed):
    for bench in evening(seed, steps=150):
        view = table_view(bench.position, bench.settings)
        msgspec.json.decode(msgspec.json.encode(view), type=TableView)
        msgspec.json.decode(msgspec.json.encode(your_view(bench.position, "Ann")), type=YouView)
        if view.round:
            view_type = part_for(view.round.game).view_type
            msgspec.json.decode(msgspec.json.encode(view.round), type=view_type)
            assert type(view.round) is view_type
