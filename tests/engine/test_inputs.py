import io

import numpy as np
import polars as pl
import pytest
from PIL import Image
from scipy.cluster.vq import kmeans2

from covey.algorithms.catalog import CATALOG
from covey.core.clustering import UNPLACED
from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from covey.data.options import ReadOptions
from covey.export.job import ExportJob
from covey.inputs.common_words import common_words
from covey.inputs.image.painting import preview_image, result_image
from covey.inputs.image.reading import read_image
from covey.inputs.opening import open_dataset
from covey.inputs.pipeline import prepare
from covey.inputs.text.terms import count_words
from covey.inputs.words import distinctive_features, typical_rows
from covey.prepare.input_options import ImageOptions, NetworkOptions, TextOptions
from covey.prepare.settings import Preparation
from covey.runs.assign import assign
from covey.runs.recipe import Recipe, run_recipe
from covey_resources import FOLDER
from tests.groups import same_grouping
from tests.shared_data import shared_file

TEXTS = """text
The cat chased the kitten and the cat purred
A kitten is a small cat with soft fur
Soft fur on a purring cat
Interest rates rose at the bank
The bank cut its interest rates again
"""
BY_WORDS = Preparation(text=TextOptions(compare_by="words"))


def pasted(text, kind=None):
    return open_dataset(text.encode(), ReadOptions(kind), Monitor())


def run(dataset, method, preparation=Preparation(), **settings):
    return run_recipe(dataset, Recipe(CATALOG[method].build(settings), preparation), Monitor())


def image_of(pixels):
    stream = io.BytesIO()
    Image.fromarray(pixels.astype(np.uint8)).save(stream, "PNG")
    return read_image("a.png", stream.getvalue())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The CAT’s 2 cats don't <br/> https://a.b/c x 4K", ["the", "cat", "cats", "don't", "4k"]),
        ("L'été, Straße; cafe\u0301 Москва", ["été", "straße", "café", "москва"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("北京大学的ＧＤＰ研究", ["gdp", "北京大学", "的", "研究"]),
        ("", []),
    ],
)
def test_texts_are_cut_into_words(text, words):
    assert sorted(count_words(pl.Series([text]), Monitor()).names) == sorted(words)


def test_common_words_are_those_of_the_language():
    english = common_words({"the": 9, "of": 4, "war": 3, "die": 1, "army": 60, "bill": 9})
    assert "the" in english
    assert not {"war", "die", "bill"} & english
    assert {"die", "war"} <= common_words({"die": 5, "und": 4, "war": 2, "suppe": 9})


def test_each_weighting():
    dataset = pasted("text\ncat cat dog\ndog fish\n", "text")

    def first_row(**options):
        preparation = Preparation(metric="euclidean", text=TextOptions(**options))
        return prepare(dataset, preparation, None, Monitor()).space.sparse.toarray()[0].tolist()

    assert first_row(weighting="counts") == [2, 1, 0]
    assert first_row(weighting="presence") == [1, 1, 0]
    assert first_row(weighting="counts", ignore_words="Cat, bird") == [1, 0]
    assert first_row(weighting="counts", min_rows=2) == [1]
    assert first_row() == pytest.approx([(1 + np.log(2)) * np.log(3) ** 0.5, np.log(1.5) ** 0.5, 0])


def test_a_text_with_no_words_left_gets_no_cluster():
    dataset = pasted("text\ncat\ncat cat cat\nand the 42\nbank bank\nbank\n", "text")
    result = run(dataset, "agnes", BY_WORDS, k=2, linkage="average")
    assert result.labels.tolist() == [0, 0, UNPLACED, 1, 1]
    assert result.clustering.linkage[:, 2].tolist() == pytest.approx([0, 0, 1])
    assert any("1 text had no words left" in notice.text for notice in result.notices)
    with pytest.raises(CoveyError, match="nothing to compare"):
        run(pasted("text\nthe\nand\ncat\n", "text"), "kmeans", BY_WORDS, k=2)


def test_clusters_of_text_are_described_and_take_new_texts():
    result = run(pasted(TEXTS), "spectral", k=2)
    assert result.labels.tolist() == [0, 0, 0, 1, 1]
    space, names = result.prepared.space, result.prepared.feature_names
    cats, banks = distinctive_features(space, result.clustering.labels, 3)
    assert (names[cats[0].column], *cats[0][1:]) == ("cat", 1, 0, pytest.approx(1))
    assert {names[each.column] for each in banks} == {"interest", "rates", "bank"}
    assert typical_rows(space, result.clustering.labels, 1)[0].tolist() == [1]
    new = pasted("text\nbank rates\nzebra\nmy kitten\n", "text")
    assert assign(result, new, Monitor()).labels.tolist() == [1, UNPLACED, 0]


def test_new_items_are_matched_by_name():
    old = pasted("shopper,product\na,tea\na,jam\nb,tea\nb,jam\nb,bun\nc,saw\nc,nail\nd,saw\n")
    new = pasted("shopper,product\nx,nail\nx,kite\ny,jam\n", "items")
    assert assign(run(old, "kmeans", k=2), new, Monitor()).labels.tolist() == [1, 0]


def test_a_square_matrix_is_read_as_distances(tmp_path):
    (tmp_path / "a.csv").write_text(",A,B,C,D\nA,0,2,6,10\nB,2,0,5,9\nC,6,5,0,4\nD,10,9,4,0\n")
    dataset = open_dataset(tmp_path / "a.csv", ReadOptions(), Monitor())
    assert run(dataset, "agnes", linkage="average").clustering.linkage[:, 2].tolist() == [2, 4, 7.5]


def test_covariances_are_clustered_as_correlations():
    dataset = pasted(",a,b,c\na,4,18,-1\nb,18,100,0\nc,-1,0,1\n")
    space = prepare(dataset, Preparation(), None, Monitor()).space
    np.testing.assert_allclose(space.distances_from(0), [0, 0.1, 1.5])
    np.testing.assert_allclose(space.graph.toarray()[0], [0, 0.9, 0])


def test_nodes_by_their_rows_are_grouped_by_role_and_written_as_node_and_cluster(tmp_path):
    dataset = pasted("source,target\n" + "".join(f"{a},{b}\n" for a in "abc" for b in "xy"))
    result = run(dataset, "kmeans", Preparation(network=NetworkOptions("rows")), k=2)
    ExportJob(result).write(tmp_path / "out.csv", "--out", Monitor())
    written = (tmp_path / "out.csv").read_text("utf-8-sig").split()
    assert written == ["node,cluster", "a,1", "x,2", "y,2", "b,1", "c,1"]


def test_an_image_of_few_colours_comes_back_exactly(tmp_path):
    palette = np.array([[10, 10, 10], [11, 10, 10], [200, 0, 90]])
    pixels = palette[np.random.default_rng(0).choice(3, (20, 30), p=(0.6, 0.3, 0.1))]
    result = run(image_of(pixels), "kmeans", k=3)
    ExportJob(result).write(tmp_path / "out.png", "--out", Monitor())
    np.testing.assert_array_equal(Image.open(tmp_path / "out.png"), pixels)
    shown = preview_image(
        result.dataset.matrix, 15, result.prepared.stand_ins, result.clustering.labels
    )
    np.testing.assert_array_equal(shown, pixels[::2, ::2])
    assert assign(result, image_of(palette[None, ::-1]), Monitor()).labels.tolist() == [2, 1, 0]


def test_pooling_colours_loses_next_to_nothing():
    dataset = open_dataset(shared_file("images/chelsea.png"), ReadOptions(), Monitor())
    pixels = dataset.matrix.reshape(-1, 3).astype(float)
    ours = result_image(dataset.matrix, run(dataset, "kmeans", k=8).labels).reshape(-1, 3)
    centers, labels = kmeans2(pixels, 8, iter=30, minit="++", seed=0)
    assert ((ours - pixels) ** 2).mean() < 1.02 * ((centers[labels] - pixels) ** 2).mean()


def test_find_groups_reduces_a_photos_colours_about_as_well_as_kmeans():
    dataset = open_dataset(shared_file("images/astronaut.png"), ReadOptions(), Monitor())
    found = run(dataset, "auto")
    ours, best = (
        ((result_image(dataset.matrix, each.labels) - dataset.matrix.astype(float)) ** 2).mean()
        for each in (found, run(dataset, "kmeans", k=found.clustering.clusters))
    )
    assert ours < 1.25 * best


@pytest.mark.parametrize("method", ["kmeans", "spectral"])
def test_regions_of_one_colour_are_told_apart_by_position(method):
    stripes = np.tile(np.repeat([0, 1, 2], [50, 47, 53]), (60, 1))
    pixels = np.array([[200, 30, 30], [20, 40, 220], [200, 30, 30]])[stripes]
    pixels += np.random.default_rng(0).integers(0, 9, pixels.shape)
    result = run(image_of(pixels), method, Preparation(image=ImageOptions("regions")), k=3)
    assert same_grouping(result.labels, stripes.ravel())


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("comments.csv", "text"),
        ("purchases.csv", "items"),
        ("karate.graphml", "edges"),
        ("cities.csv", "distances"),
        ("coffee.jpg", "image"),
    ],
)
def test_each_sample_is_recognised_and_can_be_clustered(name, kind):
    dataset = open_dataset(FOLDER / "samples" / name, ReadOptions(), Monitor())
    assert dataset.kind == kind
    for method in ("spectral", "kmeans"):
        assert run(dataset, method, k=3).clustering.clusters == 3
