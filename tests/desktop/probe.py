"""Starts the real `covey` command and prints, as JSON, how its window behaved.

python -m tests.desktop.probe STEPS [ARGUMENT ...]

STEPS, with commas between them, follow each other: the name of a button to press, `result` to
wait for the status bar to count the clusters, `running` for the first iteration, `opened`, `idle`,
`stop`, a number of seconds to wait, `views` to turn to each, `view:NAME`, `run:METHOD:K`, or
`give:COMMAND:FILE`, which also confirms any dialog.
"""

import json
import os
import re
import sys
import time
from itertools import pairwise

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QMainWindow

HEAVY = ("numpy", "numba", "polars", "pyqtgraph", "scipy", "sklearn")
BEAT_MS = 4


def until(condition):
    while not condition():
        yield


def follow(steps, window, facts):
    for step in steps:
        began = time.time()
        if step == "result":
            yield from until(
                lambda: re.search(r"\d clusters?", window.statusBar().currentMessage())
            )
            facts["status"] = window.statusBar().currentMessage()
        elif step == "idle":
            yield from until(lambda: window.loader.done and is_idle(window))
        elif step == "opened":
            yield from until(lambda: window.loader.done and window.workspace.session.plan)
        elif step == "running":
            yield from until(lambda: window.loader.done and window.workspace.session.snapshot)
        elif step == "stop":
            window.findChild(QAbstractButton, "stop").click()
            yield from until(lambda: not stopped_jobs())
        elif step[0].isdigit():
            yield from until(lambda end=began + float(step): time.time() > end)
        elif step == "views":
            yield from each_view(window)
        elif ":" in step:
            verb, *words = step.split(":", 2)
            yield from {"give": give, "run": run, "view": view}[verb](window, *words)
        else:
            window.findChild(QAbstractButton, step).click()
        facts["steps"].append({"name": step, "began": began, "ended": time.time()})
        yield


def settled(window):
    for _ in range(5):  # one job's end can start the next
        yield
        yield from until(lambda: is_idle(window))


def view(window, name):
    window.workspace.views.show_view(name)
    yield from settled(window)


def each_view(window):
    for name in window.workspace.views.names():
        shown = window.workspace.views.show_view(name)
        yield from settled(window)
        for button in shown.toolbar.findChildren(QAbstractButton):
            if button.group() and button.isVisible():
                button.click()
                yield from settled(window)


def run(window, method, k):
    from covey.algorithms.catalog import method_named

    window.workspace.session.start(method_named(method).build({"k": int(k)}))
    yield from settled(window)


def give(window, command, path=""):
    QFileDialog.getOpenFileName = QFileDialog.getSaveFileName = lambda *_, **__: (path, "")
    window.commands.give(command)
    yield from settled(window)
    for button in window.findChildren(QAbstractButton):
        if button.objectName().endswith("-ok") and button.isVisible():
            button.click() if button.isEnabled() else button.window().close()
            break
    yield from settled(window)


def is_idle(window):
    from covey_desktop.support.worker import any_busy

    return not any_busy() and not window.workspace.session.findings.busy


def stopped_jobs():
    from covey_desktop.support import worker

    return [job for job in worker._unfinished if job.monitor.flag[0]]


def watching(exec_, steps):
    def watched(*_):
        window = next(w for w in QApplication.topLevelWidgets() if isinstance(w, QMainWindow))
        facts = {"heavy": [name for name in HEAVY if name in sys.modules], "steps": []}
        script, beats = follow(steps, window, facts), []

        def beat():
            beats.append(time.time())
            if next(script, "over") == "over":
                timer.stop()
                facts["up"] = beats[1]  # the window has been painted by the second beat
                facts["stall"] = max(b - a for a, b in pairwise(beats[1:]))
                print(json.dumps(facts), flush=True)
                QApplication.exit()

        timer = QTimer(interval=BEAT_MS, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(beat)
        timer.start()
        return exec_()

    return watched


if __name__ == "__main__":
    if not os.environ.get("DISPLAY") and sys.platform == "linux":
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    QApplication.exec = watching(QApplication.exec, ["0.02", *sys.argv[1].split(",")])
    from covey_desktop.main import main

    sys.exit(main(sys.argv[2:]))
