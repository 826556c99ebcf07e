"""Every window test runs offscreen, keeps its settings apart, and must leave no thread behind."""

import gc
import os
import threading
from functools import partial

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

PATIENCE_MS = 300_000  # a first run compiles its kernels


@pytest.fixture(scope="session")
def qapp_cls():
    from covey_desktop.app.application import Application

    return Application


@pytest.fixture(autouse=True)
def tidy_application(qapp, qtbot, tmp_path, monkeypatch):
    """pytest-qt fails a test on an exception in a slot or a job; this adds plain threads."""
    from covey_desktop.support import worker
    from covey_desktop.support.theme import theme

    monkeypatch.setenv("COVEY_HOME", str(tmp_path / "covey-home"))
    monkeypatch.setattr("covey.core.fault_log.log_file", lambda: tmp_path / "faults.log")
    monkeypatch.setattr(qtbot, "waitUntil", partial(qtbot.waitUntil, timeout=60_000))
    swallowed = []
    monkeypatch.setattr(threading, "excepthook", swallowed.append)
    gc.disable()  # as in the application: Qt objects must die on the GUI thread
    yield
    assert worker.stop_all(PATIENCE_MS), "a job ignored Stop"
    qtbot.waitUntil(lambda: not worker.any_busy())
    theme().force(None)
    gc.collect(1)
    gc.enable()
    assert not swallowed


@pytest.fixture
def session(qtbot):
    from covey_desktop.state.session import Session

    session = Session()
    yield session
    session.load(None)


@pytest.fixture
def settle(qtbot):
    """`settle(session)` waits until no job, a view's included, is under way or about to start."""
    from covey_desktop.support import worker

    def wait(session):
        for _ in range(2):
            qtbot.waitUntil(
                lambda: not worker.any_busy() and not session.findings.busy, timeout=PATIENCE_MS
            )
            qtbot.wait(10)

    return wait


@pytest.fixture
def desk(qtbot, session, settle, tmp_path):
    """The views on their own, over a session. They may load no kernel on the GUI thread."""
    from numba.core.dispatcher import Dispatcher

    from tests.desktop.viewing import Desk

    compile_kernel, loaded_here = Dispatcher.compile, []

    def watched(kernel, signature):
        if threading.current_thread() is threading.main_thread():
            loaded_here.append(kernel.py_func.__name__)
        return compile_kernel(kernel, signature)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Dispatcher, "compile", watched)
        yield Desk(qtbot, session, settle, tmp_path)
    assert not loaded_here


@pytest.fixture
def user(qtbot, settle, tmp_path, monkeypatch):
    """Someone at the whole window."""
    from tests.desktop.using import User

    user = User(qtbot, settle, tmp_path, monkeypatch)
    yield user
    user.leave()


@pytest.fixture
def worked(user):
    """The user, with two runs and a name that have not been saved."""
    user.open()
    user.run(k=2)
    user.run("agnes", k=3)
    user.session.rename(0, "Young")
    return user
