import re

import numpy as np
import pytest

from covey.core.monitor import Monitor
from covey.prepare.settings import Preparation
from covey.profiles.membership import MOST_CLUSTERS
from covey.profiles.naming import distinct_names
from covey.profiles.profiles import profile, suggested_names
from covey.quality.assessment import assess
from covey.quality.choosing import choose_k
from covey_desktop.support.samples import SAMPLES
from tests.runs import dataset_of, opened, run_of, sample


@pytest.fixture(scope="module")
def households():
    random, rich = np.random.default_rng(0), np.arange(300) < 100
    owns = random.random(300) < np.where(rich, 0.9, 0.2)
    dataset = dataset_of(
        income=np.round(random.normal(np.where(rich, 88_000, 40_000), 6000)),
        age=np.round(random.normal(45, 9, 300)),
        tenure=np.where(owns, "owner", "tenant"),
    )
    return run_of(dataset, preparation=Preparation().with_columns("tenure", role="ignore"), k=2)


def test_profiles_are_in_the_files_units():
    dataset = dataset_of(zinc=[1, 3, 21, 23, 25], age=[50, 70, 10, 20, 30])
    found = profile(run_of(dataset, preparation=Preparation(scale="standard"), k=2), Monitor())
    assert [each.size for each in found.clusters] == [3, 2]
    assert {each.name: each.means.tolist() for each in found.columns} == {
        "zinc": pytest.approx([23, 2]),
        "age": pytest.approx([20, 60]),
    }
    assert found.heat.texts[0][found.heat.columns.index("Zinc")] == "23.0"
    assert "Zinc averages 23.0, against 2.0 elsewhere." in found.clusters[0].sentence


def test_names_and_sentences_say_what_differs(households):
    found = profile(households, Monitor())
    assert [each.name for each in found.clusters] == ["Low income", "High income"]
    assert suggested_names(households) == {0: "Low income", 1: "High income"}
    assert re.match(
        r"Income averages 8\d,\d{3}, against [34]\d,\d{3} elsewhere. Tenure is “owner”",
        found.clusters[1].sentence,
    )
    assert [(each.name, each.used) for each in found.columns] == [
        ("income", True),
        ("tenure", False),
        ("age", True),
    ]
    for column in found.columns:
        np.testing.assert_allclose(column.shares.sum(axis=1), 1)


def test_a_rule_is_as_accurate_as_it_says():
    run = run_of(opened(sample("Penguins")), k=4)
    columns = {each.title: each.column.numbers for each in run.prepared.plan}
    placed = run.labels >= 0
    for cluster in profile(run, Monitor()).clusters:
        text = re.sub(r"(\S+) ≤ (.+?) <", r"\2 ≥ \1 and \2 <", cluster.rule.text)
        met = placed.copy()
        for name, sign, limit in (part.rsplit(maxsplit=2) for part in text.split(" and ")):
            met &= (columns[name] >= float(limit)) == (sign == "≥")
        inside = run.labels == cluster.label
        assert cluster.rule.precision == pytest.approx(inside[met].mean())
        assert cluster.rule.recall == pytest.approx(met[inside].mean())
        assert cluster.rule.accuracy == pytest.approx((met == inside)[placed].mean())
        assert cluster.rule.accuracy > 0.9


def test_typical_borderline_and_unusual_rows_are_table_rows():
    x = [None, 0.1, 1, 2, 3, 4.4, 10, 11, 12, 13, 14, 15, 16, 40, -300]
    dataset = dataset_of(name=[f"row {each}" for each in "abcdefghijklmno"], x=x)
    preparation = Preparation(scale="none").with_columns("x", role="use", missing_codes=())
    found = profile(run_of(dataset, "dbscan", preparation, eps=1.5, min_samples=2), Monitor())
    assert [x[each.typical[0]] for each in found.clusters] == [13, 2]
    assert [x[each.borderline[0]] for each in found.clusters] == [10, 4.4]
    assert [x[row] for row in found.unusual] == [-300, 40]
    assert found.noise == 2


def test_row_weights_count_in_the_means():
    dataset = dataset_of(x=[0.5, 2.5, 20.5, 24.5], people=[3, 1, 1, 3])
    run = run_of(dataset, preparation=Preparation().with_columns("people", role="weight"), k=2)
    assert profile(run, Monitor()).columns[0].means.tolist() == pytest.approx([1, 23.5])


def test_names_are_never_alike():
    phrases = [["a", "b", "c"], ["b", "a", "d"], ["e"], ["e"], []]
    assert distinct_names(phrases) == ["A, b, c", "B, a, d", "E, no. 3", "E, no. 4", "Cluster 5"]


def test_text_is_described_by_its_words():
    topics = ("wheat barley harvest farm", "goal striker match league")
    random = np.random.default_rng(0)
    texts = [" ".join(random.choice(topics[row % 2].split(), 8)) for row in range(60)]
    run = run_of(opened("\n".join(["text", *texts]).encode(), kind="text"), k=2)
    for cluster in profile(run, Monitor()).clusters:
        topic = topics[cluster.typical[0] % 2].split()
        assert set(cluster.name.lower().replace(",", "").split()) <= set(topic)
        assert cluster.words[0] in topic
        assert cluster.rule.precision == 1


@pytest.mark.parametrize(
    ("settings", "clusters"),
    [
        ({"eps": 1e-9, "min_samples": 2}, 0),
        ({"eps": 1e9, "min_samples": 2}, 1),
        ({"eps": 1e-9, "min_samples": 1}, MOST_CLUSTERS),
    ],
)
def test_no_cluster_one_cluster_and_only_lone_rows(settings, clusters):
    x = np.random.default_rng(0).normal(size=(2, 230))
    run = run_of(dataset_of(a=x[0], b=x[1]), "dbscan", **settings)
    assert len(profile(run, Monitor()).clusters) == clusters
    found = assess(run, Monitor())
    assert found.judgement.verdict == "none"
    assert found.silhouettes is None


@pytest.mark.parametrize("title", [each.title for each in SAMPLES])
def test_every_sample_is_grouped_judged_and_described(title):
    run = run_of(opened(sample(title)), "auto")
    found = profile(run, Monitor())
    assert [each.size for each in found.clusters] == run.sizes.tolist()
    assert len({each.name for each in found.clusters}) == run.clustering.clusters > 1
    assert all(each.sentence and len(each.typical) for each in found.clusters)
    judged = assess(run, Monitor())
    assert judged.judgement.verdict == run.clustering.verdict
    assert bool(judged.cuts) == (run.prepared.space.graph is not None)


def test_a_network_has_a_chart_over_k():
    run = run_of(opened(sample("Karate club")), "auto")
    choice = choose_k(run, Monitor())
    assert (choice.method, choice.ks[:3]) == ("Spectral", (1, 2, 3))
