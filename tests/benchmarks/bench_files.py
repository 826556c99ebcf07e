"""Reading and writing every format: time, peak memory, pauses of other threads, and Stop."""

import gzip
import json
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
import polars as pl

from covey.core.errors import Cancelled, CoveyError
from covey.core.monitor import Monitor
from covey.data.options import ReadOptions
from covey.data.reading import read_table
from covey.data.storing import restored, stored
from covey.data.writing import write_rows
from tests.benchmarks.race import Result, best_time, case, in_fresh_process
from tests.runs import opened


def numbers(rows, columns=20):
    values = np.random.default_rng(0).normal(50, 10, (rows, columns)).round(4)
    return pl.DataFrame(values, schema=[f"v{index}" for index in range(columns)])


def customers(rows):
    """Twenty columns as a business exports them: an id, a date, categories, prices and gaps."""
    random = np.random.default_rng(0)
    places = pl.Series(["Zürich", "Paris, North", "Málaga", "Oslo"])
    return numbers(rows, 14).with_columns(
        pl.when(pl.col("v0") > 40).then("v0"),
        id=pl.format("C{}", pl.int_range(rows)),
        day=pl.Series(random.integers(15_000, 20_000, rows)).cast(pl.Date),
        place=places.gather(random.integers(4, size=rows)),
        member=pl.Series(random.random(rows) < 0.5),
        price=pl.format("${}", pl.col("v1").round(2)),
        visits=random.integers(500, size=rows),
    )


def timed_beside_a_ticker(work):
    """The seconds that `work` takes, and the longest that another thread is kept waiting."""
    worker, longest = threading.Thread(target=work), 0.0
    start = last = time.perf_counter()
    worker.start()
    while worker.is_alive():
        time.sleep(0.002)
        longest, last = max(longest, (now := time.perf_counter()) - last), now
    return last - start, longest


def print_reading(path):
    read = []
    times = timed_beside_a_ticker(
        lambda: read.append(read_table(Path(path), ReadOptions(), Monitor()))
    )
    print(json.dumps([*times, len(read[0])]))


def print_writing(path, out):
    table = read_table(Path(path), ReadOptions(), Monitor()).table
    added = {"cluster": np.ones(len(table), int)}
    times = timed_beside_a_ticker(lambda: write_rows(Path(out), table, added, None, Monitor()))
    print(json.dumps([*times, len(table)]))


def measured(work, rows, function, *paths, seconds_goal=None, lean=True):
    """Peak memory is the whole process's, with Python and its libraries."""
    call = f"{function.__name__}(*{list(map(str, paths))!r})"
    _, peak, printed = in_fresh_process(f"from tests.benchmarks.bench_files import *\n{call}")
    seconds, pause, count = json.loads(printed)
    size = paths[-1].stat().st_size / 1e6
    text = f"{seconds:.2f} s; {peak:.0f} MB for a {size:.0f} MB file; pause {pause * 1000:.0f} ms"
    met = count == rows and pause < 0.1
    if seconds_goal is None:
        return Result(work, text, "pause < 100 ms", met)
    met = met and seconds <= seconds_goal and (peak <= 4 * size or not lean)
    return Result(work, text, f"{seconds_goal} s, {'4× the file, ' * lean}pause < 100 ms", met)


def stopping(work, path):
    monitor = Monitor()
    threading.Timer(0.5, monitor.cancel).start()
    start = time.perf_counter()
    try:
        read_table(path, ReadOptions(), monitor)
    except Cancelled:
        delay = time.perf_counter() - start - 0.5
        return Result(work, f"{delay * 1000:.0f} ms", "200 ms", delay < 0.2)
    return Result(work, "finished before Stop")


@case
def large_csv():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.csv")
        numbers(1_000_000).write_csv(path)
        yield measured("Read CSV, 1M×20 numbers", 1_000_000, print_reading, path, seconds_goal=5)
        yield stopping("Stop while reading it", path)
        customers(1_000_000).write_csv(path)
        yield measured("Read CSV, 1M×20 mixed", 1_000_000, print_reading, path, seconds_goal=5)


@case
def other_csv():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.csv")
        numbers(1_000_000).write_csv(
            path, separator=";", decimal_comma=True, line_terminator="\r\n"
        )
        yield measured(
            "Read CSV, 1M×20, decimal commas", 1_000_000, print_reading, path, seconds_goal=5
        )
        (numbers(1_000_000) / 7).write_csv(path)
        yield measured("Read CSV, 1M×20, 17 digits", 1_000_000, print_reading, path, seconds_goal=5)


@case
def wide_csv():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.csv")
        numbers(200, 20_000).write_csv(path)
        yield measured("Read CSV, 200×20,000", 200, print_reading, path, seconds_goal=1, lean=False)
        numbers(500, 50_000).write_csv(path)
        yield measured("Read CSV, 500×50,000", 500, print_reading, path, seconds_goal=5)
        places = pl.Series(["north", "south", "east side", "western region", "centre"])
        picks = np.random.default_rng(0).integers(5, size=(30, 1_000_000))
        pl.DataFrame({f"c{at}": places.gather(each) for at, each in enumerate(picks)}).write_csv(
            path
        )
        yield measured("Read CSV, 1M×30 categories", 1_000_000, print_reading, path, seconds_goal=5)


def write_arff(frame, path):
    attributes = "".join(f"@attribute {name} real\n" for name in frame.columns)
    path.write_text(f"@relation r\n{attributes}@data\n{frame.write_csv(include_header=False)}")


@case
def formats():
    import pyreadstat

    frame = numbers(100_000)
    writers = {
        "CSV": frame.write_csv,
        "gzipped CSV": lambda path: path.write_bytes(gzip.compress(frame.write_csv().encode(), 1)),
        "Parquet": frame.write_parquet,
        "JSON": frame.write_json,
        "JSON Lines": frame.write_ndjson,
        "SPSS": lambda path: pyreadstat.write_sav(frame, path),
        "Stata": lambda path: pyreadstat.write_dta(frame, path),
        "SAS": lambda path: pyreadstat.write_xport(frame, path),
        "ARFF": lambda path: write_arff(frame, path),
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, write in writers.items():
            write(path := Path(folder, name))
            yield measured(f"Read {name}, 100k×20", 100_000, print_reading, path)


@case
def writing_csv():
    with tempfile.TemporaryDirectory() as folder:
        path, out = Path(folder, "a.csv"), Path(folder, "out.csv")
        customers(1_000_000).write_csv(path)
        yield measured("Write CSV, 1M×20 mixed", 1_000_000, print_writing, path, out)
        table = read_table(path, ReadOptions(), Monitor()).table
        seconds, pause = timed_beside_a_ticker(lambda: restored(*stored(table)))
        text = f"{seconds:.2f} s; longest pause {pause * 1000:.0f} ms"
        yield Result("Store and restore it for a project", text, "pause < 100 ms", pause < 0.1)


@case
def xlsx():
    with tempfile.TemporaryDirectory() as folder:
        path, out = Path(folder, "a.csv"), Path(folder, "out.xlsx")
        customers(100_000).write_csv(path)
        yield measured("Write xlsx, 100k×20 mixed", 100_000, print_writing, path, out)
        yield measured("Read xlsx, 100k×21 mixed", 100_000, print_reading, out)
        yield stopping("Stop while reading it", out)


@case
def long_xlsx():
    import xlsxwriter

    with tempfile.TemporaryDirectory() as folder:
        path, out = Path(folder, "a.csv"), Path(folder, "out.xlsx")
        frame = customers(1_000_000).select("v1", "v2", "v3", "v4", "place")
        frame.write_csv(path)
        yield measured(
            "Write xlsx, 1M×6", 1_000_000, print_writing, path, out, seconds_goal=10, lean=False
        )
        start = time.perf_counter()
        with xlsxwriter.Workbook(out, {"constant_memory": True}) as book:
            sheet = book.add_worksheet()
            for index, row in enumerate(frame.iter_rows()):
                sheet.write_row(index, 0, (*row, 1))
        yield Result("The same with bare xlsxwriter", f"{time.perf_counter() - start:.1f} s")


@case
def refusals():
    bombs = {
        "gzip that unpacks to 10 GB": gzip.compress(b"0,0\n" * 2_500_000) * 1000,
        "JSON nested a million deep": b"[" * 1_000_000,
    }
    for name, data in bombs.items():
        start = time.perf_counter()
        try:
            read_table(data, ReadOptions(), Monitor())
        except CoveyError:
            seconds = time.perf_counter() - start
            yield Result(f"Refuse {name}", f"{seconds:.2f} s", "5 s", seconds < 5)
        else:
            yield Result(f"Refuse {name}", "it was opened", "5 s", False)


@case
def uneven_lines():
    random = np.random.default_rng(0)
    sizes = np.minimum(random.lognormal(2.5, 1.2, 25_000).astype(int) + 1, 1200)
    baskets = (random.choice(4000, size, replace=False) for size in sizes)
    text = "\n".join(",".join(f"good {each}" for each in basket) for basket in baskets).encode()
    seconds, _ = best_time(lambda: opened(text))
    return Result("Read 25,000 baskets of up to 1,200 goods", f"{seconds:.2f} s")
