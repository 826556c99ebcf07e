import os
import subprocess
import sys

import numpy as np
import pytest

from covey.core.errors import Cancelled
from covey.core.monitor import Monitor
from covey.kernels import in_chunks, in_parallel, using_threads

CALL = """
import numpy as np
from covey.trees.order import _pass_positions_down as kernel, first_positions
assert first_positions(np.array([[1.0, 0, 1, 2]])).tolist() == [1, 0, 0]
print(sum(kernel.stats.cache_hits.values()))
"""


def loaded_from_cache(folder, before=""):
    environment = os.environ | {"COVEY_CACHE_DIR": str(folder)}
    command = [sys.executable, "-c", before + CALL]
    return int(subprocess.run(command, env=environment, check=True, capture_output=True).stdout)


def test_a_child_process_fills_the_cache_and_a_damaged_entry_is_compiled_again(tmp_path):
    folder = tmp_path / "José 李"
    assert loaded_from_cache(folder, "from covey.kernels import compiler; compiler.enable()")
    for file in folder.iterdir():
        file.write_bytes(file.read_bytes()[:-100])
    assert not loaded_from_cache(folder)
    assert loaded_from_cache(folder)


def test_kernels_run_with_nowhere_to_keep_them(tmp_path):
    (tmp_path / "file").touch()
    assert not loaded_from_cache(tmp_path / "file" / "cache")


@pytest.mark.parametrize("threads", [1, 3])
def test_chunks_cover_the_range_in_order(threads):
    with using_threads(threads):
        assert in_chunks(lambda *ends: ends, 10, chunk=4) == [(0, 4), (4, 8), (8, 10)]


def test_a_failure_on_any_thread_reaches_the_caller():
    with using_threads(3), pytest.raises(ZeroDivisionError):
        in_parallel(lambda divisor: 1 // divisor, [1] * 50 + [0] + [1] * 50)


def test_stop_leaves_the_remaining_chunks_undone():
    monitor, done = Monitor(), np.zeros(1000, bool)

    def work(index):
        done[index] = True
        monitor.cancel()

    with using_threads(2), pytest.raises(Cancelled):
        in_parallel(work, range(1000), monitor)
    assert done.sum() <= 2
