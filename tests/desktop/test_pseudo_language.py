"""No text that a user reads escapes translation."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

KEPT = re.compile(
    r"""
    Covey | covey\ (run|assign|inspect|get-model)\b.*  # the name, and commands to type
    | --[a-z-]+ | \w+=[\w.+-]+ | \*?\.[a-z0-9]{2,8}\b  # options, settings and file types
    | \b[a-z]+\ '[^']+' | header\ \d | utf-8  # how a file was read, as options take it
    | (Ctrl|Shift|Alt)\+ | \b[A-H]{2,}\b  # keys, and the letters of significance
    | ^cluster(\ name)?$ | ^Node\b | :\ node⟧  # columns that other programs read
    | \([A-Z][^()]*,\ \d{4}\) | ^[A-Z][^(]*\(\d{4}\)\.\ .* | .*\d+–\d+\.$  # references
    """,
    re.VERBOSE,
)


def test_every_word_in_the_window_the_command_line_and_the_reports_is_translated(tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "tests.desktop.pseudo_walk", tmp_path],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"COVEY_LANGUAGE": "pseudo"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    seen, names = json.loads(done.stdout).values()
    assert any(text.startswith("⟦") for text in seen), "the pseudo-language was not in use"
    proper = re.compile("|".join(map(re.escape, sorted(names, key=len, reverse=True))))
    missed = [
        f"{place}: {text}"
        for text, place in seen.items()
        if re.search(r"[A-Za-z]{2}", proper.sub("", KEPT.sub("", text.replace(str(tmp_path), ""))))
        if not str(tmp_path).startswith(text.rstrip("…"))  # a recent file's folder
    ]
    assert not missed, "\n".join(missed)
