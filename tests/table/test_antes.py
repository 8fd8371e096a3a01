"""A new ante must fit the screen, but a table that was stored with a larger one goes on."""

from msgspec.structs import replace

from shaizhong._table import events
from tests.support.bench import Bench
from tests.support.refusal import refused


def test_a_table_cannot_choose_a_huge_ante():
    with refused("option_range"):
        Bench(game="chuhong", rules="ante=1000000000")
    bench = Bench(game="chuhong", rules="ante=500")
    with refused("option_range"):
        bench.send("A", "configure", rules="ante=501")


def test_a_table_stored_with_one_opens_and_takes_other_settings():
    bench = Bench(game="chuhong")
    house = replace(bench.table.house, rules="reading=modern ante=1000000000 turns=10")
    bench.transact(lambda tx: tx.emit(events.Configured(house)))
    bench.start()
    bench.position = bench.reread()
    bench.send("A", "configure", locked=True)
    assert (bench.view["settings"]["locked"], bench.round["pot"]) == (True, 2_000_000_000)
