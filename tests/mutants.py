"""Random and damaged input for the parsers that are Covey's own.

Each fuzzer takes dice and a folder, makes one input and reads it. Any error but a `CoveyError` is
a fault.
"""

import io
import json
import zipfile
from functools import cache
from pathlib import Path

import numpy as np

from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from covey.data.formulas.functions import FUNCTIONS
from covey.data.formulas.operators import PRECEDENCE
from covey.data.number_formats import parse_format
from covey.data.step import applied
from covey.data.steps import Compute
from covey.inputs.text.extraction import EXTRACTORS
from covey.project import load_for_placing, load_project
from tests.runs import dataset_of, opened

SAVED = Path(__file__).parent / "engine" / "saved"

OPERANDS = (
    *("[n]", "[t]", "[d]", "[yes]", "[rating]", "[empty]", "[@[n]]", "[none]", "TRUE", '""', '"a"'),
    *('"2024-02-30"', '"Agree"', '"数"', "0", "1", "-1", "0.5", "1e308", "1e-320", "1e999", "9e18"),
    *("32768", "2958466", "-700000", "5%"),
)
FORMAT_PIECES = (
    *'0#?.,%;@/:-+()$€¥‰Eedmyhs"\\_*[] ',
    *(
        "000",
        "#,##0",
        '"kg"',
        "[Red]",
        "[$€-407]",
        "[$-F800]",
        "[>=100]",
        "[h]",
        "General",
        "AM/PM",
    ),
)
WORD_PIECES = (
    *(f"<{mark}w:{tag}>" for mark in ("", "/") for tag in ("p", "r", "t", "tbl", "moveFrom")),
    *("<w:br/>", "<w:tab/>", "&amp;", "&#0;", "&#x1F600;", "&x;", "<![CDATA[a]]>", "<!--", "é"),
    *("<!DOCTYPE a [<!ENTITY x 'y'>]>", "<?xml version='1.0' encoding='x'?>", "\0", "<"),
)
NAMES = (*"abcdefgh", "1", "2", "3", "1.5", "-1", "1e400", "NA", "#", "%", "a:", ":", '"', "", "数")
ODD_VALUES = (
    *(None, True, -1, 0, 1, 10**6, 10**10, -(10**30), 0.5, 1e308, "", "x", "../a", [], [[]], {}),
    *({"$float": "nan"}, {"$dataset": 0}, {"$json": "project.json"}, {"$records": [10**6, {}, {}]}),
    *({"$column": [0, 0]}, {"$columns": [[0, 0, 10**9]]}, {"$sparse": [[10**9] * 2, [], [], []]}),
)


def spoiled(text, dice, pieces, most=10_000):
    """With a part cut out, put in or repeated many times over."""
    start = dice.randint(0, len(text))
    end = min(len(text), start + dice.randint(0, 12))
    repeated = text[start:end] * dice.choice((2, 10, most // 10, most))
    middle = dice.choice((text[:0], dice.choice(pieces), repeated))
    return text[:start] + middle + text[end:]


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@cache
def _cells():
    return dataset_of(
        n=[1.5, -2, 0, None, 1e300, 7],
        t=["a b", "", "=1", "数", "A", "a b"],
        d=["2024-01-31", "1900-01-01", None, "2099-12-31", "2024-02-29", "2000-01-01"],
        yes=["yes", "no", "yes", None, "no", "yes"],
        rating=["Agree", "Disagree", "Neutral", "Agree", None, "Strongly agree"],
        empty=[None] * 6,
    )


def _expression(dice, depth):
    if depth == 0 or dice.random() < 0.25:
        return dice.choice(OPERANDS)
    if dice.random() < 0.35:
        sides = (_expression(dice, depth - 1) for _ in range(2))
        return f"({dice.choice(list(PRECEDENCE)).join(sides)})"
    name, function = dice.choice(list(FUNCTIONS.items()))
    count = dice.randint(function.fewest, min(function.most, 4))
    return f"{name}({','.join(_expression(dice, depth - 1) for _ in range(count))})"


def formulas(dice, folder):
    formula = _expression(dice, dice.randint(1, 4))
    if dice.random() < 0.3:
        formula = spoiled(formula, dice, '()[]",;-%^&@\ud800\0')
    column = applied(_cells(), Compute("new", formula), Monitor()).table.column("new")
    assert len(column.texts(range(6))) == 6


def number_formats(dice, folder):
    code = "".join(dice.choices(FORMAT_PIECES, k=dice.randint(1, 8)))
    look = parse_format(spoiled(code, dice, FORMAT_PIECES) if dice.random() < 0.3 else code)
    numbers = np.array([0, 42, 1e300] if look.kind == "code" else [0, -0.07, 1e-300, 1e300])
    assert look.shown(numbers).count() == len(numbers)


def word_files(dice, folder):
    paragraph = "<w:p><w:r><w:t>Late bus</w:t></w:r></w:p>"
    xml = f'<w:document xmlns:w="w">{paragraph * 3}</w:document>'
    for _ in range(dice.randint(0, 2)):
        xml = spoiled(xml, dice, WORD_PIECES)
    path = zipped(folder / "a.docx", {"word/document.xml": xml})
    if dice.random() < 0.4:
        content = bytearray(path.read_bytes())
        content[dice.randrange(len(content))] = dice.randrange(256)
        path.write_bytes(content)
    assert len(EXTRACTORS[".docx"](path, None)) <= len(xml)


def ragged_lists(dice, folder):
    mark, names = (
        dice.choice((",", "\t", ";", " ", "|", ", ")),
        NAMES[: dice.randint(2, len(NAMES))],
    )
    key = dice.choice(("", "n{}" + mark, "n{}: ", "{}" + mark))
    text = "\n".join(
        key.format(line) + mark.join(dice.sample(names, dice.randint(0, min(len(names), 7))))
        for line in range(dice.choice((1, 2, 6, 30)))
    )
    for _ in range(dice.randint(0, 1)):
        text = spoiled(text, dice, (*NAMES, *"\n\r\t,\0"), most=300)  # each may be a column
    path = folder / f"a{dice.choice(('.txt', '.csv', '.edges'))}"
    path.write_text(text, encoding="utf-8")
    dataset = opened(path, kind=dice.choice((None, "items", "edges")))
    assert dataset.matrix is None or dataset.matrix.shape[0] == len(dataset)


def _places(value):
    """Each list or mapping within a JSON value, with each of its keys."""
    if isinstance(value, list | dict):
        for key in value if isinstance(value, dict) else range(min(len(value), 3)):
            yield value, key
            yield from _places(value[key])


def _spoiled_json(content, dice):
    whole = [json.loads(content)]
    places = list(_places(whole))
    (holder, key), (other, other_key) = dice.choices(places, k=2)
    if holder is not whole and dice.random() < 0.2:
        del holder[key]
    else:
        holder[key] = dice.choice((*ODD_VALUES, *[json.loads(json.dumps(other[other_key]))] * 5))
    return json.dumps(whole[0])


def _spoiled_array(content, dice):
    values, stream = np.atleast_1d(np.load(io.BytesIO(content))), io.BytesIO()
    if dice.random() < 0.2:
        header = np.lib.format.header_data_from_array_1_0(values)
        np.lib.format.write_array_header_1_0(
            stream, header | {"shape": (10 ** dice.randint(7, 13),)}
        )
        return stream.getvalue()
    shifted = values.copy()
    shifted.flat[:1] = np.array(dice.choice((-5, 10**6))).astype(values.dtype)
    np.save(stream, dice.choice((shifted, values[:1], values.T, values[..., None], values > 0)))
    return stream.getvalue()


def projects(dice, folder):
    """Damaged within, so that no checksum gives it away."""
    with zipfile.ZipFile(dice.choice(sorted(SAVED.glob("*.covey")))) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    name = dice.choice(("project.json", dice.choice(list(members))))
    if name.endswith(".json"):
        members[name] = _spoiled_json(members[name], dice)
    elif name.endswith(".npy"):
        members[name] = _spoiled_array(members[name], dice)
    else:
        members[name] = spoiled(members[name], dice, (b"\xff" * 4, b"\0"))
    path = zipped(folder / "a.covey", members)
    try:
        if dice.random() < 0.25:
            runs = filter(None, [load_for_placing(path, Monitor()).run])
        else:
            runs = load_project(path, Monitor()).runs
    except CoveyError as refusal:
        assert "a.covey" in str(refusal)
        raise
    assert all(len(run.labels) == len(run.dataset) for run in runs)


FUZZERS = (formulas, number_formats, word_files, ragged_lists, projects)
