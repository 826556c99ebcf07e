"""Write example projects in today's format, which every later release must open whole.

uv run python -m tools.saved_examples [FOLDER]

Run it once, when a format is final. It never replaces an example.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

from covey.core.monitor import Monitor
from covey.project import save_project
from covey.project.migrations import FORMAT
from tests.saved_examples import EXAMPLES, example, later_files, placed_later

SAVED = Path(__file__).parents[1] / "tests" / "engine" / "saved"


def write_example(name: str, path: Path, scratch: Path) -> None:
    project = example(name, scratch)
    used = {run.dataset.name for run in project.runs}
    later = {file: text for file, text in later_files().items() if file in used}
    runs = [
        {
            "method": run.recipe.method.name,
            "columns": run.prepared.columns,
            "sizes": run.sizes.tolist(),
            "names": [run.name_of(label) for label in range(len(run.sizes))],
            "distances": run.prepared.space.distances_from(0)[:8].round(7).tolist(),
            "placed": placed_later(run, later, scratch),
        }
        for run in project.runs
    ]
    save_project(path, project, Monitor())
    facts = json.dumps({"window": project.window, "runs": runs, "later": later}, ensure_ascii=False)
    path.with_suffix(".json").write_text(facts + "\n", encoding="utf-8")


def main(folder: Path) -> None:
    os.environ["COVEY_MODEL"] = os.devnull  # the tests run without the sentence model
    for name in EXAMPLES:
        path = folder / f"format-{FORMAT}-{name}.covey"
        if not path.exists():
            with tempfile.TemporaryDirectory() as scratch:
                write_example(name, path, Path(scratch))
            print(f"Wrote {path.name}")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else SAVED)
