"""Find groups on texts. All but the first need the sentence model."""

import json
import os
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import adjusted_rand_score

from covey.prepare.input_options import TextOptions
from covey.prepare.settings import Preparation
from tests.benchmarks.race import Result, case, in_fresh_process
from tests.runs import opened, run_of
from tests.shared_data import SHARED

SETS = sorted((SHARED / "short-texts").glob("*.csv.gz"))

STAGES = """
import json, time
from pathlib import Path
from covey.core.monitor import Monitor
from covey.prepare.settings import Preparation
from covey.prepare.input_options import TextOptions
from covey.profiles.profiles import suggested_names
from tests.runs import opened, run_of
dataset, start, ends = opened(Path({path!r})), time.perf_counter(), []
for by in ("letters", "meaning"):
    suggested_names(run_of(dataset, "auto", Preparation(text=TextOptions(compare_by=by))))
    ends.append(time.perf_counter() - start)
print(json.dumps(ends))
"""


def scored(work, by, goal):
    scores = []
    for path in SETS:
        frame = pl.read_csv(path, infer_schema=False)
        dataset = opened(frame.select("text").write_csv(quote_style="always").encode(), kind="text")
        run = run_of(dataset, "auto", Preparation(text=TextOptions(compare_by=by)))
        scores.append(adjusted_rand_score(frame["truth"], run.labels))
    measured = f"{min(scores):.2f} to {max(scores):.2f}; mean **{np.mean(scores):.3f}**"
    return Result(work, measured, f"{goal}", np.mean(scores) >= goal)


@case
def short_texts_by_words():
    return scored("20 sets of short texts, no model, adjusted Rand index", "letters", 0.55)


@case
def short_texts_by_meaning():
    return scored("20 sets of short texts, with the model", "meaning", 0.67)


def stages(count):
    """Seconds to the first and the last named answer, and peak memory, in a new process."""
    every = pl.concat(pl.read_csv(path, infer_schema=False)["text"] for path in SETS).unique(
        maintain_order=True
    )
    texts = every.sample(count, with_replacement=count > len(every), seed=0).to_frame()
    if count > len(every):  # numbered, so that each must be encoded
        texts = texts.select(pl.format("{} {}", "text", pl.int_range(count)).alias("text"))
    with tempfile.TemporaryDirectory() as folder:
        texts.write_csv(path := Path(folder) / "texts.csv", quote_style="always")
        _, memory, printed = in_fresh_process(STAGES.format(path=str(path)))
    return *json.loads(printed), memory


@case
def five_thousand_texts():
    stages(100)  # fills the kernel cache
    first, last, memory = stages(5000)
    measured = f"{first:.1f} s and {last:.1f} s; {memory:.0f} MB"
    return Result(
        "5,000 short texts, first and last answer",
        measured,
        "3 s and 15 s",
        first <= 3 and last <= 15,
    )


@case
def many_texts():
    count = int(os.environ.get("TEXTS", "200000"))
    first, last, memory = stages(count)
    return Result(
        f"{count:,} short texts, first and last answer",
        f"{first:.0f} s and {last:.0f} s; {memory:.0f} MB",
        "3 GB",
        memory < 3000,
    )
