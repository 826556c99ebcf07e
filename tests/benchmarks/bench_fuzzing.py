"""Covey's own parsers on random input, in a process that is killed if one input costs too much.

COVEY_SEED is the first seed, and COVEY_SECONDS is how long each parser is tried for.
"""

import os
import random
import time
import traceback
from contextlib import suppress
from itertools import count
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from covey.core.errors import CoveyError
from tests.benchmarks.race import Result, case
from tests.mutants import FUZZERS

MOST_SECONDS, MOST_MB = 10, 1000
SPAWN = get_context("spawn")


def attempts(fuzzer, seed, faults, folder):
    for seed.value in count(seed.value):  # noqa: B020
        try:
            with suppress(CoveyError):
                fuzzer(random.Random(seed.value), folder)
        except BaseException:  # a panic in Rust is no Exception
            faults.value += 1
            print(f"{fuzzer.__name__}, seed {seed.value}: {traceback.format_exc(-3)}", flush=True)


def watched(process, seed, deadline):
    """The longest seconds and the most MB of one input, until a cap, a crash or the deadline."""
    longest = most = 0
    seen, since = seed.value, time.monotonic()
    while process.is_alive() and longest <= MOST_SECONDS and most <= MOST_MB:
        now = time.monotonic()
        if seed.value != seen:
            seen, since = seed.value, now
            if now > deadline:
                break
        with suppress(psutil.Error):
            most = max(most, psutil.Process(process.pid).memory_info().rss / 1e6)
        longest = max(longest, now - since)
        time.sleep(0.005)
    return longest, most


@case
def parsers():
    first = int(os.environ.get("COVEY_SEED", 0))
    for fuzzer in FUZZERS:
        seed, faults = SPAWN.RawValue("q", first), SPAWN.RawValue("q", 0)
        deadline = time.monotonic() + float(os.environ.get("COVEY_SECONDS", 60))
        with TemporaryDirectory() as folder:
            process = SPAWN.Process(target=attempts, args=(fuzzer, seed, faults, Path(folder)))
            process.start()
            longest, most = watched(process, seed, deadline)
            whole = process.is_alive() and longest <= MOST_SECONDS and most <= MOST_MB
            process.kill()
            process.join()
        measured = f"{faults.value} faults; at worst {longest:.1f} s and {most:.0f} MB"
        yield Result(
            f"{fuzzer.__name__.replace('_', ' ').capitalize()}, {seed.value - first:,} inputs",
            measured + ("" if whole else f"; STOPPED AT SEED {seed.value}"),
            f"none; {MOST_SECONDS} s, {MOST_MB} MB",
            whole and not faults.value,
        )
