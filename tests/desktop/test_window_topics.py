"""Comments to themes, in the window. A stand-in takes the sentence model's place."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from covey.inputs.text import meaning, preparing
from covey.inputs.text.meaning import WIDTH
from covey_desktop.commands import topics
from tests.texts import SUBJECTS, comments, texts_file


@pytest.fixture
def reader(user):
    texts = [*comments(160)[0], "n/a", "nothing", "none", "Zebra xylophone quiz"]
    user.open(user.write("comments.csv", texts_file(texts).decode()))
    return user


@pytest.fixture
def slow_model(monkeypatch):
    """Knows each subject's words, and answers only once `go` is set."""

    def encode(text):
        model.go.wait(20)
        held = [any(word in text for word in words.split()) for words in SUBJECTS.values()]
        return np.resize(np.array([*held, 1], np.int8), WIDTH)

    def model():
        return model.there

    model.go, model.there = threading.Event(), True
    for module in (meaning, preparing, topics):
        monkeypatch.setattr(module, "find_model", model)
    monkeypatch.setattr(meaning, "Encoder", lambda files: encode)
    monkeypatch.setattr(meaning, "_remembered", meaning.NO_MEANINGS)
    yield model
    model.go.set()


def titles(user):
    return [each.title for each in user.lines("clusters")]


def test_the_slider_joins_and_parts_topics_with_no_new_run(reader):
    assert not reader.sees("topic-slider")
    reader.press("find-groups")
    assert titles(reader)[4:] == ["No answer", "Fits no topic"]
    reader.session.rename(4, "Silent")
    for count in (3, 12):
        reader.find("topic-slider").setValue(count)
        reader.wait()
        assert len(reader.sizes) == count and "Silent" in titles(reader)
    assert len(reader.session.history) == 1
    reader.give("undo")
    assert reader.find("topic-slider").value() == len(reader.sizes) == 5


def test_topics_are_counted_by_a_column_and_become_one(reader):
    reader.press("find-groups")
    view = reader.workspace.views.show_view("topics")
    reader.pick("topics-by", "shop")
    view.grab()
    view.plot.pane.clicked.emit(view._cells.center() + QPointF(0, view._cells.height()), False)
    table, rows = reader.session.dataset.table, reader.session.selection
    assert len(rows) == view.counts.counts[1, 0] and (reader.session.run.labels[rows] == 1).all()
    assert set(table.column("shop").texts(rows)) == {view.counts.captions[0]}
    reader.session.rename(1, "Mine")
    reader.press("keep-topics")
    assert set(reader.session.dataset.table.column("Topic of comment").texts(rows)) == {"Mine"}
    assert "Mine" in titles(reader)


def test_any_text_column_gives_a_column_of_topics(reader):
    reader.give("topics")
    reader.press("topics-ok")
    assert len(reader.session.dataset.table.column("Topic of comment").levels) == 6


@pytest.mark.parametrize("stopped", [False, True])
def test_words_answer_first_and_meaning_follows(slow_model, reader, stopped):
    reader.press("find-groups", wait=False)
    reader.qtbot.waitUntil(
        lambda: reader.sees("clusters") and "Late delivery" in titles(reader), timeout=30_000
    )
    assert reader.session.running and "clusters" not in reader.status
    if stopped:
        reader.session.stop()
    slow_model.go.set()
    reader.wait()
    assert "Late delivery" in titles(reader)
    assert ("meanings" in reader.session.run.prepared.stored) is not stopped


def test_the_note_gets_the_model_and_the_run_is_repeated(slow_model, user, monkeypatch):
    slow_model.there = False
    slow_model.go.set()
    monkeypatch.setattr(topics, "fetch_model", lambda monitor: setattr(slow_model, "there", True))
    user.open(user.write("comments.csv", texts_file(comments(60)[0]).decode()))
    user.press("find-groups")
    user.workspace.summary.tabs.setCurrentIndex(2)
    user.press("remedy-model")
    user.press("model-ok")
    assert "meanings" in user.session.run.prepared.stored and "model" not in user.notes
