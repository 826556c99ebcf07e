"""Texts into topics. Only the tests that take `model` use the sentence model."""

import hashlib
import json
import os
import subprocess
import sys
from itertools import pairwise

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import adjusted_rand_score

from covey.core.clustering import NOISE, UNPLACED
from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from covey.data.steps import applied
from covey.data.steps.topics import Topics
from covey.inputs.counts import folded
from covey.inputs.pipeline import prepare
from covey.inputs.text import meaning
from covey.inputs.text import model as models
from covey.inputs.text.letters import count_runs
from covey.inputs.text.non_answers import non_answers
from covey.plots.topic_counts import counts_by
from covey.prepare.input_options import TextOptions
from covey.prepare.settings import Preparation
from covey.profiles.profiles import profile, suggested_names
from covey.project import Project, load_project, save_project
from covey.quality.verdict import judge
from covey.runs.assign import assign
from covey.runs.topics import topic_counts, with_topic_count
from tests.runs import opened, run_of
from tests.texts import SUBJECTS, comments, texts_file

# No two texts of a subject share a word, and each subject is in five languages.
PARAPHRASES = [
    "The food was delicious", "Tasty meals", "Das Essen schmeckte wunderbar",
    "La comida estaba riquísima", "饭菜很好吃", "Un repas savoureux",
    "My train arrived late", "Railway delays again", "Der Zug hatte Verspätung",
    "El tren llegó con retraso", "火车晚点了", "Il treno era in ritardo",
    "I forgot the password", "Cannot log into account", "Anmeldung klappt nicht, Passwort falsch",
    "Olvidé mi contraseña", "我忘记密码了", "Mot de passe oublié",
]  # fmt: skip


@pytest.fixture(scope="module")
def found():
    texts, truth = comments(240)
    extra = ["n/a", "Nothing.", "-", "no comment", "", "Zebra xylophone quiz"]
    return run_of(opened(texts_file([*texts, *extra])), "auto"), truth


@pytest.fixture
def model(monkeypatch):
    monkeypatch.delenv("COVEY_MODEL")
    monkeypatch.setattr(meaning, "_remembered", meaning.NO_MEANINGS)
    if (files := models.find_model()) is None:
        pytest.skip("needs the sentence model, which “covey get-model” fetches")
    return files


def test_topics_are_found_named_and_judged_without_the_model(found):
    run, truth = found
    assert adjusted_rand_score(truth, run.labels[:240]) > 0.95
    assert run.clustering.verdict == judge(run, Monitor()).verdict == "strong"
    assert "covey get-model" in next(each.text for each in run.notices if each.code == "no-model")
    described = profile(run, Monitor()).clusters
    for subject, phrase in enumerate(SUBJECTS):
        own = described[run.labels[subject]]
        assert own.name.lower().startswith(phrase)
        assert (truth[own.typical] == subject).all()


def test_non_answers_and_misfits_have_plainly_named_groups(found):
    run, _ = found
    (label,) = set(run.labels[240:244])
    assert (run.sizes[label], suggested_names(run)[label]) == (4, "No answer")
    assert run.labels[244] == UNPLACED
    assert (run.labels[245], run.name_of(NOISE)) == (NOISE, "Fits no topic")


def test_only_what_says_nothing_is_a_non_answer():
    nothing = "N.A.|Nothing, thanks!|???|I don’t know|can't think of anything|无|keine Angabe|RAS"
    something = "no parking|not good|nothing works|👍|5|没有停车位|I don't know how to pay"
    for texts, expected in ((nothing, True), (something, False)):
        assert (non_answers(folded(pl.Series(texts.split("|")))) == expected).all()


def test_topics_nest_and_each_level_is_what_a_run_would_give(found):
    run, _ = found
    counts = topic_counts(run)
    assert counts[0] == 2 and counts[-1] >= 3 * run.clustering.clusters
    levels = [with_topic_count(run, k) for k in (3, run.clustering.clusters, 12)]
    np.testing.assert_array_equal(levels[1].labels, run.labels)
    for broad, fine in pairwise(levels):
        assert len(set(zip(fine.labels, broad.labels, strict=True))) == len(set(fine.labels))
    np.testing.assert_array_equal(run_of(run.dataset, "auto", k=12).labels, levels[2].labels)


def test_the_order_of_the_rows_changes_nothing(found):
    run, _ = found
    texts = run.dataset.table.columns[-1].texts(range(len(run.dataset)))
    again = run_of(opened(texts_file(texts[::-1])), "auto")
    assert adjusted_rand_score(run.labels, again.labels[::-1]) == 1


def test_words_dealt_out_at_random_have_no_topics():
    words = np.random.default_rng(0).permutation(" ".join(comments(300)[0]).split())
    run = run_of(opened(texts_file(map(" ".join, np.array_split(words, 300)))), "auto")
    assert run.clustering.verdict == "none" and "no topics" in judge(
        run, Monitor()
    ).sentence.replace("distinct ", "")


@pytest.mark.parametrize(
    "texts",
    [
        ["ab cd", "ef gh"],
        ["same words"] * 30,
        ["n/a", "none", "-"],
        ["n/a", "late bus"],
        ["price"] * 50 + ["slow"] * 40,
    ],
)
def test_hardly_any_different_texts(texts):
    run = run_of(opened("\n".join(["text", *texts]).encode(), kind="text", header=1), "auto")
    assert run.clustering.verdict == "unknown"
    assert run.clustering.clusters <= 2 and (run.labels >= 0).all()
    assert len(set(zip(texts, run.labels, strict=True))) == len(set(texts))
    assert all(each.name for each in profile(run, Monitor()).clusters)


def test_distances_are_the_cosines_of_the_rows(found):
    space = found[0].prepared.space
    rows, some = space.spelling.toarray(), np.array([200, 3, 241, 3])
    np.testing.assert_allclose(np.linalg.norm(rows, axis=1), 1, atol=1e-5)
    np.testing.assert_allclose(space.matrix(), 1 - rows @ rows.T, atol=1e-4)
    np.testing.assert_array_equal(space.distances(some, slice(5, 90)), space.matrix()[some, 5:90])


def test_runs_of_letters_stay_within_words():
    counts = count_runs(pl.Series(["late bus", "bus, late", "北京大学", "北京", ""]))
    assert (counts[[0]] != counts[[1]]).nnz == 0
    assert counts.sum(axis=1).tolist() == [9 + 6, 9 + 6, 4 + 3, 2 + 1, 0]


def test_ignored_words_count_in_no_way():
    options = Preparation(text=TextOptions(ignore_words="Acme, 公司"))
    dataset = opened(texts_file(["ACME bus", "bus", "公司soup", "soup"]), kind="text")
    distances = prepare(dataset, options, None, Monitor()).space.matrix()
    assert distances[0, 1] == distances[2, 3] == 0 < distances[0, 2]


def test_topics_become_a_column_and_place_later_texts(found):
    run, _ = found
    shaped = applied(run.dataset, Topics("comment"), Monitor())
    column, names = shaped.table.column("Topic of comment"), suggested_names(run)
    assert column.texts([0, 240, 244]) == [names[run.labels[0]], "No answer", ""]
    later, truth = comments(30, seed=9)
    placed = applied(opened(texts_file(later)), shaped.steps[0], Monitor()).table.columns[-1]
    assert placed.texts(range(30)) == column.texts(truth)


def test_topics_are_counted_by_a_category_a_number_and_a_date(found):
    run, _ = found
    frame = pl.DataFrame({each.name: each.series() for each in run.dataset.table.columns})
    by_shop = counts_by(run, run.dataset.table.column("shop"))
    north = (frame["shop"] == "North").to_numpy()
    assert by_shop.counts[0, by_shop.captions.index("North")] == (north & (run.labels == 0)).sum()
    by_day = counts_by(run, run.dataset.table.column("day"))
    assert by_day.captions == tuple(f"2025-{month:02}" for month in range(1, 13))
    march = frame["day"].str.starts_with("2025-03").to_numpy()
    assert by_day.counts[:, 2].sum() == (march & (run.labels != UNPLACED)).sum()
    assert counts_by(run, run.dataset.table.column("stars")).captions == tuple("12345")


def test_a_fetch_is_checked_kept_and_not_repeated(tmp_path, monkeypatch):
    (tmp_path / "a.json").write_bytes(b"right")
    monkeypatch.setattr(models, "ADDRESS", tmp_path.as_uri() + "/")
    monkeypatch.setattr(
        models, "DOWNLOADS", [models.Download("a.json", 5, hashlib.sha256(b"right").hexdigest())]
    )
    folder = models.fetch_model(Monitor(), tmp_path / "kept")
    (tmp_path / "a.json").write_bytes(b"wrong")
    assert (models.fetch_model(Monitor(), folder) / "a.json").read_bytes() == b"right"
    with pytest.raises(CoveyError, match="thrown away"):
        models.fetch_model(Monitor(), tmp_path / "other")
    (tmp_path / "a.json").unlink()
    with pytest.raises(CoveyError, match="could not be fetched"):
        models.fetch_model(Monitor(), tmp_path / "other")
    assert not list((tmp_path / "other").iterdir())


def test_a_folder_that_is_not_the_model_is_refused(tmp_path, monkeypatch, command):
    monkeypatch.setenv("COVEY_HOME", str(tmp_path / "home"))
    assert "does not hold" in command("get-model", "--from", tmp_path)[2]
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("{}")
    assert "damaged" in command("get-model", "--from", tmp_path)[2]
    assert not (tmp_path / "home").exists()


def test_meaning_joins_texts_that_share_no_word_and_projects_keep_it(model, tmp_path, monkeypatch):
    run = run_of(opened(texts_file(PARAPHRASES), kind="text"), "auto")
    assert adjusted_rand_score(np.arange(18) // 6, run.labels) == 1
    monkeypatch.setattr(meaning, "_remembered", meaning.NO_MEANINGS)
    new = opened(texts_file(["The bus was delayed", PARAPHRASES[0]]), kind="text")
    assert assign(run, new, Monitor()).labels.tolist() == run.labels[[6, 0]].tolist()
    key = meaning.keys_of(PARAPHRASES[:1])  # encoded again, among other neighbours
    again = meaning._remembered.vectors[meaning._remembered.places(key)]
    np.testing.assert_array_equal(again[0], run.prepared.stored["meanings"][0])

    save_project(tmp_path / "a.covey", Project(run.dataset, Preparation(), [run]), Monitor())
    monkeypatch.setattr(meaning, "_remembered", meaning.NO_MEANINGS)
    monkeypatch.setenv("COVEY_MODEL", os.devnull)
    reopened = load_project(tmp_path / "a.covey", Monitor()).run
    np.testing.assert_array_equal(reopened.prepared.space.matrix(), run.prepared.space.matrix())
    with pytest.raises(CoveyError, match="get-model"):
        assign(reopened, new, Monitor())


WATCHED = """
import json, sys, threading, psutil
from covey import cli
seen, done = [], threading.Event()
sys.addaudithook(lambda event, _: event.startswith("socket.") and seen.append(event))
def watch():
    while not done.wait(0.02):
        seen.extend(map(str, psutil.Process().net_connections("inet")))
threading.Thread(target=watch).start()
status = cli.execute(cli.parse(["run", "texts.csv"]))
done.set()
print(json.dumps([status, seen, "onnxruntime" in sys.modules]))
"""


def test_a_run_with_the_model_opens_no_connection_and_leaves_no_file(model, tmp_path):
    from covey.kernels.cache import cache_folder

    (tmp_path / "texts.csv").write_bytes(texts_file(comments(24)[0]))
    places = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP")
    usual = {
        name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "ORT_"))
    }
    own = {
        "COVEY_HOME": str(tmp_path / "covey"),
        "COVEY_MODEL": str(model.tokenizer.parent),
        "COVEY_CACHE_DIR": str(cache_folder()),
    }
    environment = usual | dict.fromkeys(places, str(tmp_path)) | own
    done = subprocess.run(
        [sys.executable, "-c", WATCHED],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
        check=True,
    )
    assert json.loads(done.stdout.splitlines()[-1]) == [0, [], True]
    assert {each.name for each in tmp_path.iterdir()} <= {"texts.csv", "covey"}
