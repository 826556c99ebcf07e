"""MATLAB files."""

import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat

from covey.core.errors import CoveyError
from covey.prepare.planning import column_with_role, plan_columns
from covey.prepare.settings import Preparation
from tests.runs import opened
from tests.shared_data import shared_file

VALUES = np.random.default_rng(0).poisson(2, (12, 5)) + 0.125
CLASSES = np.arange(12) % 3 + 1


def known_answer(dataset):
    return column_with_role(plan_columns(dataset, Preparation()), "label")


@pytest.mark.parametrize("matrix", [VALUES, VALUES.T], ids=["rows", "columns"])
def test_a_dense_matrix_is_a_table_with_a_row_for_each_label(matrix, tmp_path):
    savemat(path := tmp_path / "a.mat", {"X": matrix, "Y": CLASSES, "trainIdx": [1, 2, 3]})
    dataset = opened(path)
    assert dataset.table.names == ["X 1", "X 2", "X 3", "X 4", "X 5", "Y"]
    np.testing.assert_array_equal(dataset.table.column("X 2").numbers, VALUES[:, 1])
    assert known_answer(dataset).levels == ("1", "2", "3")


def test_a_sparse_matrix_is_items_with_names_and_labels(tmp_path):
    words = np.array(["ant", "bee", "cat", "dog", "eel"], object)
    fields = {"fea": sparse.csc_array(VALUES), "gnd": CLASSES[:, None], "words": words}
    savemat(path := tmp_path / "a.mat", fields, do_compression=True)
    dataset = opened(path)
    assert (dataset.kind, dataset.feature_names) == ("items", tuple(words))
    np.testing.assert_array_equal(dataset.matrix.toarray(), VALUES)
    np.testing.assert_array_equal(known_answer(dataset).codes, CLASSES - 1)


def test_a_sparse_symmetric_matrix_is_a_network(tmp_path):
    ring = sparse.csc_array(np.roll(np.eye(12), 1, 0) + np.roll(np.eye(12), -1, 0))
    savemat(path := tmp_path / "a.mat", {"A": ring, "label": CLASSES})
    assert (opened(path).kind, known_answer(opened(path)).name) == ("edges", "label")


def test_another_matrix_can_be_chosen_even_in_a_struct(tmp_path):
    savemat(path := tmp_path / "a.mat", {"big": VALUES, "more": {"small": VALUES[:4, :2]}})
    assert (len(opened(path)), len(opened(path, sheet="more.small"))) == (12, 4)


def test_text_under_that_name_is_a_table_and_what_cannot_be_read_is_refused(tmp_path):
    (path := tmp_path / "a.mat").write_text("x,y\n1.5,2\n3,4\n")
    assert opened(path).table.names == ["x", "y"]
    savemat(path, {"X": VALUES})
    whole = path.read_bytes()
    odd = whole[:176] + b"\x5c" + whole[177:]  # the type of the values
    for data, cause in (
        (whole[:300], "damaged"),
        (odd, "damaged"),
        (b"MATLAB 7.3 MAT-file" + whole[19:], "-v7"),
    ):
        path.write_bytes(data)
        with pytest.raises(CoveyError, match=f"could not be opened.*{cause}"):
            opened(path)


def test_tdt2():
    dataset = opened(shared_file("text/TDT2.mat"))
    assert (len(dataset), len(known_answer(dataset).levels)) == (9394, 30)
