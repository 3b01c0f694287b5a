from concurrent.futures import ThreadPoolExecutor

import pytest

from quintain.work.progress import Cancelled, reporting, task


class Diary(list):
    def begin(self, task):
        self.append(("begin", task.title, task.total))

    def advance(self, task):
        self.append(("advance", task.title, task.done))
        if task.done >= 10:
            raise Cancelled

    def end(self, task):
        self.append(("end", task.title))


def count(title, steps):
    with task(title) as advance:
        advance(steps)


def test_a_listener_hears_nested_tasks_in_order():
    diary = Diary()
    with reporting(diary), task("outer", total=3) as advance:
        advance(1)
        count("inner", 5)
        advance(2)
    assert diary == [
        ("begin", "outer", 3),
        ("advance", "outer", 1),
        ("begin", "inner", None),
        ("advance", "inner", 5),
        ("end", "inner"),
        ("advance", "outer", 3),
        ("end", "outer"),
    ]


def test_a_listener_hears_only_its_own_block_and_thread():
    diary = Diary()
    with reporting(diary), ThreadPoolExecutor(1) as threads:
        threads.submit(count, "another thread", 1).result()
        with reporting(None):
            count("silenced", 1)
    count("afterwards", 1)
    assert diary == []


def test_cancelling_stops_the_job_and_ends_its_task():
    diary = Diary()
    with pytest.raises(Cancelled), reporting(diary):
        count("long", 10)
    assert diary[-1] == ("end", "long")
