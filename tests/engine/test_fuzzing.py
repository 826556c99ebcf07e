"""A short run of each fuzzer. `bench_fuzzing` runs them for longer, under caps."""

import random
from collections import Counter

import pytest

from covey.core.errors import CoveyError
from tests.mutants import FUZZERS, number_formats, projects


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # a spoiled array is still computed with
@pytest.mark.parametrize("fuzzer", FUZZERS)
def test_random_input_is_read_or_refused(fuzzer, tmp_path):
    outcomes = Counter()
    for seed in range(60 if fuzzer is projects else 300):
        try:
            fuzzer(random.Random(seed), tmp_path)
            outcomes["read"] += 1
        except CoveyError:
            outcomes["refused"] += 1
    assert outcomes["read"]
    assert outcomes["refused"] or fuzzer is number_formats
