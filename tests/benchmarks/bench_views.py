"""How fluid the views are on large data: frames, drags, and the event loop's longest wait."""

import gc
import os
import sys
import time
from contextlib import contextmanager
from functools import cache, partial
from statistics import median

import numpy as np

from tests.benchmarks.race import Result, case
from tests.groups import overlapping_groups

LIMIT_MS = 100


@cache
def application():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from covey_desktop.app.application import start_application

    return start_application()


class Stage:
    """The views over a session with one finished run, at their size in a 1440 × 900 window."""

    def __init__(self, rows, columns, method, view="map", table=None, **settings):
        from covey.algorithms.catalog import method_named
        from covey.data.dataset import Dataset
        from covey.data.table import Column, Table
        from covey_desktop.state.session import Session
        from covey_desktop.views.tabs import ViewTabs

        if table is None:
            points, _ = overlapping_groups(rows, columns, 8, spread=6.0)
            table = {f"x{i + 1}": each for i, each in enumerate(points.T)}
        table = Table(tuple(Column.of_numbers(*each) for each in table.items()))
        self.session = Session()
        self.tabs = ViewTabs(self.session)
        self.tabs.resize(900, 620)
        self.tabs.show()
        self.session.load(Dataset("generated", "table", table))
        self.tabs.show_view(view)
        self.settle()
        self.session.start(method_named(method).build(settings))
        self.first_stall = self.settle()
        self.tabs.show_view(view)
        self.settle()

    def wait(self, done):
        """Run the event loop until `done()`. Gives its longest turn, in ms."""
        longest = 0.0
        while True:
            start = time.perf_counter()
            application().processEvents()
            longest = max(longest, time.perf_counter() - start)
            if done():
                return longest * 1e3
            time.sleep(0.001)

    def settle(self):
        from covey_desktop.support.worker import any_busy

        return max(
            self.wait(lambda: not any_busy() and not self.session.findings.busy) for _ in range(3)
        )

    def timed(self, steps, done=lambda: True):
        """For each step, the ms until it is done and painted."""
        times = []
        for step in steps:
            start = time.perf_counter()
            step()
            self.wait(done)
            application().processEvents()
            times.append((time.perf_counter() - start) * 1e3)
        return times

    def zooming(self, plot):
        factors = [0.8] * 12 + [1.25] * 12
        return self.timed([lambda each=each: plot.pane.zoom(each) for each in factors])

    def dragging(self, line, values):
        def move(value):
            line.setValue(value)
            line.sigDragged.emit(line)

        steps = [lambda each=each: move(each) for each in values]
        return self.timed(steps, lambda: not self.session.adjusting.busy)

    def stall(self, step):
        """The longest that the window is deaf, from a step until all it starts is over."""
        start = time.perf_counter()
        step()
        return max((time.perf_counter() - start) * 1e3, self.settle())

    def show(self, name):
        assert self.tabs.current.name != name, "there would be nothing to time"
        return self.stall(lambda: self.tabs.show_view(name))


@contextmanager
def stage(*shape, **settings):
    application()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(0.0005)  # as in the application
    gc.disable()
    made = Stage(*shape, **settings)
    try:
        yield made
    finally:
        made.session.load(None)
        made.settle()
        made.tabs.close()
        gc.enable()
        sys.setswitchinterval(interval)


def within_limit(work, times):
    times = np.atleast_1d(times)
    measured = f"{median(times):.0f} ms" + f", at worst {times.max():.0f} ms" * (len(times) > 1)
    return Result(work, measured, f"{LIMIT_MS} ms", times.max() < LIMIT_MS)


@case
def map_against_pyqtgraph():
    with stage(100_000, 2, "kmeans", k=8) as on:
        import pyqtgraph as pg

        from covey.core.palette import color_of

        plot, labels = on.tabs.current.scatter, on.session.labels
        brushes = np.array([pg.mkBrush(color_of(label)) for label in range(8)])
        dots = pg.ScatterPlotItem(
            plot.places.x, plot.places.y, size=3, pen=None, brush=brushes[labels]
        )
        peer = pg.PlotWidget()
        peer.resize(plot.size())
        peer.addItem(dots)

        def recolor(shift):
            plot.labels = (labels + shift) % 8
            plot.redraw()

        shifts = range(1, 6)
        ours = on.timed([partial(recolor, each) for each in shifts]), on.zooming(plot)[:6]
        peer.show()
        on.settle()
        theirs = (
            on.timed([partial(dots.setBrush, brushes[(labels + each) % 8]) for each in shifts]),
            on.timed([partial(peer.getViewBox().scaleBy, (0.8, 0.8))] * 6),
        )
        peer.close()
    works = "recolouring", "a frame while zooming"
    for work, own, other in zip(works, map(median, ours), map(median, theirs), strict=True):
        measured = f"{own:.0f} ms; ScatterPlotItem {other:.0f} ms; **{other / own:.1f}×**"
        yield Result(f"Map, 100k rows: {work}", measured, f"{LIMIT_MS} ms", own < LIMIT_MS)


@case
def million_rows():
    from PySide6.QtCore import QPointF

    with stage(1_000_000, 4, "kmeans", k=8, restarts=1) as on:
        plot, session = on.tabs.current.scatter, on.session
        yield within_limit("Map, 1M rows: a frame while zooming", on.zooming(plot))
        frames = [
            lambda each=each: session.replay(each)
            for each in range(min(len(session.iterations), 9))
        ]
        yield within_limit("Map, 1M rows: the next iteration", on.timed(frames))
        session.replay(None)
        hovers = [lambda x=x: plot.pane.describe(QPointF(x, 250)) for x in range(100, 700, 50)]
        yield within_limit("Map, 1M rows: hovering", on.timed(hovers))
        lassos = [
            np.array([(x, 0), (x + 400, 50), (x + 300, 500), (x, 450.0)]) for x in (50, 150, 250)
        ]
        steps = [lambda each=each: plot.pane.traced.emit(each, False) for each in lassos]
        yield within_limit("Map, 1M rows: a lasso", on.timed(steps))
        yield within_limit("Table, 1M rows: longest wait on opening", on.show("table"))
        view = on.tabs.current
        bar = view.table.verticalScrollBar()
        jumps = [lambda at=at: bar.setValue(at) for at in range(1000, 1_000_000, 50_000)]
        yield within_limit("Table, 1M rows: a jump of the scroll bar", on.timed(jumps))
        yield within_limit(
            "Table, 1M rows: longest wait while sorting", on.stall(lambda: view.sort_by(2))
        )
        yield within_limit("Table, 1M rows: selecting all", on.stall(view.table.selectAll))
        waits = []
        for name in ("profiles", "quality"):
            waits.append(on.show(name))
            pages = on.tabs.current.page.buttons.values()
            waits += [on.stall(each.click) for each in pages if each.isVisible()]
        yield within_limit("Profiles and Quality, 1M rows: longest wait on each page", waits)


@case
def dendrogram():
    for linkage in ("ward", "single"):
        # From the map, the window would turn to the tree by itself, before it is timed.
        with stage(100_000, 3, "agnes", view="table", linkage=linkage, k=8) as on:
            work = f"Dendrogram, 100k leaves, {linkage}"
            yield within_limit(f"{work}: longest wait on opening", on.show("dendrogram"))
            view = on.tabs.current
            yield within_limit(f"{work}: a frame while zooming", on.zooming(view.plot))
            heights = on.session.run.clustering.linkage[-np.geomspace(2, 5000, 15).astype(int), 2]
            yield within_limit(
                f"{work}: from moving the cut to recoloured", on.dragging(view.plot.cut, heights)
            )
            on.show("heat-map")
            yield within_limit(f"{work}: a frame of the heat map", on.zooming(on.tabs.current.plot))


@case
def thresholds():
    for method, name in (("dbscan", "k-distance"), ("optics", "reachability")):
        with stage(100_000, 2, method) as on:
            on.show(name)
            radii = on.session.run.settings["eps"] * np.linspace(0.5, 1.8, 15)
            times = on.dragging(on.tabs.current.line, radii)
            yield within_limit(
                f"{method.upper()}, 100k rows: from moving the line to recoloured", times
            )


@case
def survey():
    """5,000 respondents and 200 questions."""
    random = np.random.default_rng(0)
    leanings = random.normal(size=(5, 200))[random.integers(5, size=5000)]
    answers = np.clip(np.rint(3 + 0.6 * leanings + random.normal(size=leanings.shape)), 1, 5)
    stem = "How far do you agree that the {} part of our service was all that you had hoped for?"
    names = [stem.format("".join(random.choice(list("aeioubcdlmnrst"), 9))) for _ in range(200)]
    with stage(0, 0, "kmeans", table=dict(zip(names, answers.T, strict=True)), k=5) as on:
        yield within_limit("Survey, 5,000 × 200: longest wait until the overview", on.first_stall)
        for name in ("profiles", "solutions", "heat-map"):
            start, stall = time.perf_counter(), on.show(name)
            seconds, title = time.perf_counter() - start, on.tabs.current.title
            measured = f"{seconds:.2g} s; longest wait {stall:.0f} ms"
            met = seconds < 3 and stall < LIMIT_MS
            yield Result(f"Survey, 5,000 × 200: {title}", measured, f"3 s; {LIMIT_MS} ms", met)
        on.show("profiles")
        bar = on.tabs.current.tables.verticalScrollBar()
        jumps = [partial(bar.setValue, at) for at in range(0, bar.maximum(), bar.maximum() // 20)]
        yield within_limit("Survey, 5,000 × 200: a jump through the cross-tabs", on.timed(jumps))


@case
def curves_and_places():
    random = np.random.default_rng(0)
    peaks = random.choice([7, 12, 15, 19, 22], (100_000, 1))
    days = np.exp(-(((np.arange(24) - peaks) / 3) ** 2)) + random.normal(0, 0.1, (100_000, 24))
    with stage(0, 0, "kmeans", table={f"{h}:00": days[:, h] for h in range(24)}, k=5) as on:
        yield within_limit("Curves, 100k rows: longest wait on opening", on.show("curves"))
        picks = [partial(on.session.select_cluster, label) for label in range(5)]
        yield within_limit("Curves, 100k rows: selecting a cluster", on.timed(picks))
    places = random.normal((52, 8), (4, 9), (100_000, 2))
    with stage(0, 0, "kmeans", table={"lat": places[:, 0], "lon": places[:, 1]}, k=8) as on:
        frames = on.zooming(on.tabs.current.scatter)
        yield within_limit("Places, 100k rows: a frame while zooming", frames)
