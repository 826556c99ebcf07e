from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from covey.core.blas import _controller, serial_blas


def threads():
    return {each.num_threads for each in _controller().select(user_api="blas").lib_controllers}


def test_blas_is_serial_on_any_thread_whichever_limited_it_before():
    np.ones((2, 2)) @ np.ones(2)
    if (usual := threads()) <= {1}:
        pytest.skip("needs a BLAS with several threads")
    with ThreadPoolExecutor(1) as worker:
        earlier = serial_blas()
        worker.submit(earlier.__enter__).result()
        with serial_blas():
            worker.submit(earlier.__exit__, None, None, None).result()
        assert threads() == usual
        with serial_blas():
            assert threads() == {1}
