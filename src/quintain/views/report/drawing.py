"""Draws charts in a second process while the study goes on, since drawing takes as long as working them out."""

from collections.abc import Iterator
from concurrent.futures import Executor, Future, wait
from contextlib import contextmanager
from typing import NamedTuple

from quintain.lab.charts import Chart
from quintain.work.cache import Cache
from quintain.work.executors import InProcess
from quintain.work.progress import task

_HEARTBEAT = 0.2  # seconds between a listener's chances to cancel


class Pictures(NamedTuple):
    """A chart as SVG twice, for a wide and for a narrow screen, so that it never has to shrink."""

    wide: str
    narrow: str


def _draw(chart: Chart) -> Pictures:
    from quintain.views.charts import NARROW, WIDE, to_svg

    return Pictures(to_svg(chart, WIDE), to_svg(chart, NARROW))


def _draw_alone(chart: Chart, kind: str) -> str | bytes:
    from quintain.views.charts import to_png, to_svg

    return to_png(chart) if kind == "png" else to_svg(chart, titled=True)


class Easel:
    """Takes charts as they are worked out. A chart that an earlier run drew comes from the cache."""

    def __init__(self, pool: Executor, cache: Cache) -> None:
        self._pool, self._cache = pool, cache
        self._started: dict[Chart, Future[Pictures]] = {}

    def start(self, chart: Chart) -> None:
        if chart not in self._started:
            kept = self._cache.get(f"pictures {chart!r}")
            self._started[chart] = InProcess().submit(Pictures, *kept) if kept else self._pool.submit(_draw, chart)

    def finish(self, charts: dict[str, Chart]) -> dict[str, Pictures]:
        pictures = {}
        with task("Drawing charts", len(charts)) as advance:
            for name, chart in charts.items():
                self.start(chart)
                while not wait([self._started[chart]], _HEARTBEAT).done:
                    advance(0)
                pictures[name] = self._started[chart].result()
                self._cache.put(f"pictures {chart!r}", pictures[name])
                advance(1)
        self._started.clear()
        return pictures

    def image(self, chart: Chart, kind: str) -> str | bytes:
        """The chart with its title, as "png" or "svg"."""
        return self._pool.submit(_draw_alone, chart, kind).result()


@contextmanager
def easel(beside: bool = True) -> Iterator[Easel]:
    """An easel with one process of its own (more would cost too much memory) or, if not `beside`, in this one."""
    from quintain.work.processes import process_pool

    with process_pool(1) if beside else InProcess() as pool, Cache() as cache:
        yield Easel(pool, cache)
