"""How a side process shares its time, by a clock that the jobs themselves advance."""

import threading

from shaizhong._server.side.scheduler import Scheduler, on_thread


class Bench:
    def __init__(self):
        self.now, self.steps, self.outcomes, self.jobs = 0, "", [], 0
        self.scheduler = Scheduler(lambda: self.now)

    def add(self, asker, steps):
        self.jobs += 1
        self.scheduler.add(asker, steps, self._finish)

    def job(self, letter, steps, seconds=1, then=lambda step: None):
        for step in range(steps):
            if step:
                yield
            self.now += seconds
            self.steps += letter
            then(step)
        return letter

    def _finish(self, outcome):
        self.outcomes.append(outcome)
        if len(self.outcomes) == self.jobs:
            self.scheduler.stop()


def test_tables_get_equal_time_however_long_their_steps():
    bench = Bench()
    bench.add("A", bench.job("A", 3, seconds=4))
    bench.add("B", bench.job("b", 8))
    bench.scheduler.run()
    assert bench.steps == "AbbbbAbbbbA"


def test_many_questions_get_a_table_no_more_time():
    bench = Bench()
    for letter in "abc":
        bench.add("greedy", bench.job(letter, 2))
    bench.add("modest", bench.job("M", 3))
    bench.scheduler.run()
    assert bench.steps == "aMbMcMabc"


def test_a_newcomer_goes_first_and_has_saved_nothing_up():
    bench = Bench()

    def arrive(step):
        if step == 3:
            bench.add("B", bench.job("b", 4))

    bench.add("A", bench.job("A", 8, then=arrive))
    bench.scheduler.run()
    assert bench.steps == "AAAAbAbAbAbA"


def test_a_job_that_waits_or_fails_holds_up_nobody():
    bench, other_is_done = Bench(), threading.Event()
    bench.add("A", on_thread(other_is_done.wait, 30))
    bench.add("B", on_thread(int, "x"))
    bench.add("C", bench.job("c", 2, then=lambda step: step and other_is_done.set()))
    bench.scheduler.run()
    assert {each if each in (True, "c") else type(each) for each in bench.outcomes} == {
        True,
        ValueError,
        "c",
    }
