"""Two to eight clusters, named and coloured so that they can stand side by side."""

from dataclasses import dataclass, replace

from covey.core.arrays import Floats
from covey.core.monitor import Monitor
from covey.core.palette import color_of
from covey.kernels import in_parallel
from covey.profiles.profiles import Sketch, sketches, suggested_names
from covey.quality.solutions import Solution, solutions
from covey.runs.carrying import named_after
from covey.runs.recipe import Run


@dataclass(frozen=True, eq=False)
class SketchedSolution:
    solution: Solution
    sketches: list[Sketch]

    @property
    def names(self) -> list[str]:
        given = self.solution.run.names
        return [given.get(label) or each.name for label, each in enumerate(self.sketches)]

    @property
    def colors(self) -> list[str]:
        return [color_of(label, self.solution.run.colors) for label in range(len(self.sketches))]


@dataclass(frozen=True, eq=False)
class SideBySide:
    columns: list[SketchedSolution]
    flows: list[Floats]
    """From each column to the next, by weight if the rows have weights."""

    @property
    def method(self) -> str:
        return self.columns[-1].solution.run.recipe.method.title

    def place_of(self, run: Run) -> int | None:
        found = [each.solution.run.clustering is run.clustering for each in self.columns]
        return found.index(True) if any(found) else None

    def showing(self, run: Run) -> "SideBySide":
        """With the names that the run on show has now."""
        columns, place = list(self.columns), self.place_of(run)
        if place is not None:
            columns[place] = replace(
                columns[place], solution=replace(columns[place].solution, run=run)
            )
        return replace(self, columns=columns)


def side_by_side(run: Run, monitor: Monitor) -> SideBySide:
    """Colours are handed on outwards from the run on show, from each solution to the next."""
    found = list(solutions(run, monitor.part(0, 0.7)))
    # A project saves the suggested names too, and those suit only their own solution.
    suggested = suggested_names(run, monitor.quiet()) if run.names else {}
    typed = {label: name for label, name in run.names.items() if name != suggested.get(label)}
    fewer = sum(each.run.clustering.clusters < run.clustering.clusters for each in found)
    for places in (range(fewer - 1, -1, -1), range(fewer, len(found))):
        before = replace(run, names=typed)
        for place in places:
            if found[place].run is not run:
                after = named_after(before, before.labels, replace(found[place].run, names={}))
                found[place], before = replace(found[place], run=after), after
    described = in_parallel(
        lambda each: sketches(each.run, monitor.quiet()), found, monitor.part(0.7, 1)
    )
    flows = [each.flows for each in found if each.flows is not None]
    return SideBySide(list(map(SketchedSolution, found, described)), flows)
