"""A night's limit of minutes, which the server's clock keeps."""

from tests.support.phone import Phone, play, seat_people
from tests.support.server import running_server
from tests.support.stored import sql


def test_time_that_runs_out_while_the_server_is_down_ends_the_night(tmp_path):
    with running_server(tmp_path) as server:
        code, phones = seat_people(server.url, ["Ann", "Bo"], end_after_minutes=10)
        phones[0].do("start", round=1)
        play(phones, (0, "3x2"), (1, "open"))
        assert not phones[0].table["ended"]
    sql(server.db, "UPDATE table_log SET at = at - 600000, checkpoint = NULL")
    with running_server(tmp_path, away_grace_seconds=0.1) as server:
        ann = Phone(server.url, code, phones[0].token)
        ann.until(lambda: ann.table["ended"])
        assert ann.table["night"]["ended_by"] == "minutes"
        ann.do("start", round=2)
        assert ann.table["night"]["time_up_at"] > ann.state["now"]
