"""Covey in Chinese. The language is settled once for a process, so these start their own."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import numpy as np
from PySide6.QtGui import QAction

from covey import cli
from covey.core.language import chosen_language, nearest_language
from covey_desktop.app.main_window import MainWindow
from covey_desktop.support.samples import JOBS

ENGLISH_SENTENCE = re.compile(r"[A-Za-z]{2,},? [a-z]{2,} [a-z]{2,}")
REFERENCE_OR_COMMAND = re.compile(r"\(\d{4}\)\. |covey run ")


def in_chinese(*words):
    done = subprocess.run(
        [sys.executable, *map(str, words)],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"COVEY_LANGUAGE": "zh_CN", "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def texts_in(export):
    if export.suffix == ".html":
        markup = re.sub(r"(?s)<(style|script).*?</\1>", "", export.read_text(encoding="utf-8"))
    else:
        with ZipFile(export) as archive:
            names = re.findall(
                r"\S*(?:slides/|sheets/|Strings)\w*\.xml\b", " ".join(archive.namelist())
            )
            markup = "".join(archive.read(name).decode() for name in names)
    return re.findall(r">([^<]+)", markup)


def test_a_first_analysis_of_a_gbk_table_is_all_in_chinese_and_fits_the_window(tmp_path):
    baskets = np.repeat([[80, 10, 30], [15, 70, 35]], 30, axis=0)
    baskets = baskets + np.random.default_rng(0).normal(0, 3, baskets.shape).round(1)
    names = [family + given for family in "张王李赵刘陈" for given in "伟芳娜敏静丽强磊军洋"]
    rows = [
        f"{name},{a:.1f},{b:.1f},{c:.1f}" for name, (a, b, c) in zip(names, baskets, strict=True)
    ]
    table = tmp_path / "购物.csv"
    table.write_text("\n".join(["姓名,水果,零食,饮料", *rows]), encoding="gbk")

    *printed, last = in_chinese("-m", "tests.desktop.chinese_walk", table).splitlines()
    seen = json.loads(last)
    assert (seen["size"], seen["cut"], seen["cancel"]) == ([1280, 720], [], "取消")
    assert "语言模型" in seen["manual"]
    texts = [*seen["texts"], *printed]
    for export in (*map(table.with_suffix, (".xlsx", ".pptx", ".html")), tmp_path / "tool.xlsx"):
        assert any(
            re.fullmatch("水果.高，零食.低|零食.低，水果.高", each) for each in texts_in(export)
        )
        texts += texts_in(export)
    texts = [each for each in texts if not REFERENCE_OR_COMMAND.search(each)]
    assert [each for each in texts if ENGLISH_SENTENCE.search(each) or "。 " in each] == []


def test_a_project_saved_in_english_is_repeated_in_chinese(tmp_path, capsys):
    orders, project = JOBS[1].path, tmp_path / "orders.covey"
    words = ["run", orders, "--group-by", "Customer", "--method", "kmeans", "--save", project]
    cli.execute(cli.parse([*map(str, words), "--json"]))
    english = json.loads(capsys.readouterr().out)
    command = "from covey_desktop.main import main; raise SystemExit(main())"
    chinese = json.loads(in_chinese("-c", command, "run", orders, "--like", project, "--json"))
    assert "Number of orders" in english["columns"]
    assert all(chinese[key] == english[key] for key in ("columns", "sizes", "names"))


def test_the_language_menu_saves_the_choice_for_the_next_start(qtbot):
    qtbot.addWidget(window := MainWindow())
    system, english, chinese = window.commands.menus["language"].actions()
    assert (system.isChecked(), english.text(), chinese.text()) == (True, "English", "简体中文")
    chinese.trigger()
    assert chosen_language() == "zh_CN" and "next time" in window.banner.message.text()
    qtbot.addWidget(later := MainWindow())
    assert later.findChild(QAction, "action-language-zh_CN").isChecked()
    system.trigger()
    assert chosen_language() == ""


def test_a_systems_language_finds_its_catalogue():
    tags = ("zh_CN.GBK", "zh-Hans-CN", "zh_SG", "de_DE.UTF-8", "C")
    assert list(map(nearest_language, tags)) == ["zh_CN"] * 3 + ["en"] * 2
