"""Lists of any length, networks' declared values, and folders of documents."""

import io
import zipfile

import numpy as np
import pytest
from reportlab.pdfgen.canvas import Canvas

from covey.core.errors import CoveyError
from covey.data.limits import MOST_COLUMNS
from covey.inputs.text import extraction
from tests.engine.test_opening import SENTENCES, lines, links, names, said
from tests.runs import opened

NEIGHBORS = ["abcdef", "bcdef", "cdef", "def", "ef", "fg", "h"]
LINKS = {line[0] + other: 1 for line in NEIGHBORS for other in line[1:]}
GOODS = ["whole milk", "rolls/buns", "jam", "tea", "soda", "root vegetables", "beer", "eggs"]
random = np.random.default_rng(0)
BASKETS = [
    random.choice(GOODS, size, replace=False).tolist()
    for size in [2, *random.integers(1, 7, 60), 1]
]


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "top", ["", "node{0}neighbours\n", "source{0}target\n", "# made by hand\n"]
)
def test_a_node_and_its_neighbours_are_read_whole(separator, order, top):
    dataset = opened(
        (top.format(separator) + lines(NEIGHBORS[::order], separator)).encode(), kind="edges"
    )
    assert links(dataset) == LINKS and sorted(names(dataset)) == list("abcdefgh")


@pytest.mark.parametrize("separator", [",", " "])
def test_numbered_neighbours_are_recognised_and_are_not_weights(separator):
    ring = [[node, *((node + step) % 30 for step in range(1, 2 + node % 4))] for node in range(30)]
    dataset = opened(lines(ring, separator).encode())
    assert dataset.kind == "edges" and set(dataset.matrix.data) == {1}
    assert dataset.matrix.nnz == 2 * sum(len(line) - 1 for line in ring)


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("style", ["bare", "padded", "headed", "keyed"])
@pytest.mark.parametrize("kind", [None, "items"])
def test_a_basket_on_each_line_is_read_whole(separator, style, kind):
    rows = BASKETS if style == "bare" else [[*each, *[""] * 6][:6] for each in BASKETS]
    if style == "keyed":
        rows = [[f"T{at}", *each] for at, each in enumerate(BASKETS)]
    if style == "headed":
        rows = [[f"Item {at}" for at in range(1, 7)], *rows]
    dataset = opened(lines(rows, separator).encode(), kind=kind)
    held = [
        {dataset.feature_names[at] for at in np.flatnonzero(row)}
        for row in dataset.matrix.toarray()
    ]
    assert held == [set(each) for each in BASKETS]
    assert names(dataset)[1] == ("T1" if style == "keyed" else "2")


@pytest.mark.parametrize("line", ["{}: {}", '{},"{}"', "{};{}"])
def test_names_listed_within_a_cell_are_read_one_by_one(line):
    ring = {f"n{at}": [f"n{(at + step) % 20}" for step in range(1, 2 + at % 3)] for at in range(20)}
    top = "#made.py\n" if ":" in line else line.format("person", "friends") + "\n"
    text = top + "".join(line.format(key, ", ".join(each)) + "\n" for key, each in ring.items())
    count = sum(map(len, ring.values()))
    assert opened(text.encode(), kind="edges").matrix.nnz == 2 * count
    assert opened(text.encode(), kind="items").matrix.nnz == count


def test_a_comma_within_an_items_name_is_kept():
    goods = ['"Cheese, hard"', '"Cheese, soft"', '"Bread, hard"', '"Bread, soft"', "Cheese"]
    text = lines([("order", "product"), *((at // 2, goods[at % 5]) for at in range(20))])
    assert len(opened(text.encode()).feature_names) == 5


def test_short_answers_with_nothing_beside_them_are_text():
    answers = [(at, f"{GOODS[at % 8]} too {GOODS[at // 8]}") for at in range(60)]
    assert opened(lines([("id", "answer"), *answers]).encode()).kind == "text"


def test_ranked_choices_and_unfinished_ratings_stay_tables():
    ranked = [
        ("first", "second", "third", "fourth"),
        *([*each, "", "", ""][:4] for each in BASKETS),
    ]
    ratings = [[*random.integers(1, 6, size), *[""] * 8][:8] for size in random.integers(3, 9, 50)]
    assert [opened(lines(each).encode()).kind for each in (ranked, ratings)] == ["table"] * 2


WEIGHTED = {"ab": 2, "bc": 3, "ac": 4, "cd": 5, "de": 6, "ce": 7}


@pytest.mark.parametrize(
    ("top", "line", "kind"),
    [
        ("source,target,weight,type,since\n", "{0},{1},{2},friend,2020-01-0{2}", None),
        ("id,from,to,relation,count\n", "{2}1,{0},{1},knows,{2}", None),
        ("", "{0} {1} {2} 160000000{2}", "edges"),
        ("", "{0},{1},{2},friend,old", "edges"),
        ("", "{0} {1} {{'weight': {2}}}", "edges"),
    ],
)
def test_an_edge_list_with_extra_columns_keeps_every_link_and_weight(top, line, kind):
    text = top + "".join(line.format(*ends, weight) + "\n" for ends, weight in WEIGHTED.items())
    assert links(opened(text.encode(), kind=kind)) == WEIGHTED


def test_a_last_link_with_no_weight_is_no_footnote():
    text = lines(
        [("source", "target", "weight", "type"), *((*ends, 1, "x") for ends in WEIGHTED), "ae", "b"]
    )
    assert set(links(opened(text.encode(), kind="edges"))) == {*WEIGHTED, "ae"}


@pytest.mark.parametrize(("for_links", "for_nodes"), [("edge", "node"), ("all", "all")])
def test_graphml_defaults_are_values(write, for_links, for_nodes):
    dataset = opened(
        write(
            f'<graphml><key id="w" for="{for_links}" attr.name="Weight" attr.type="double">',
            f'<default>1</default></key><key id="t" for="{for_nodes}" attr.name="team">',
            '<default>yellow</default></key><key id="s" for="node" ',
            'attr.name="s" attr.type="double"/>',
            '<graph><node id="a"><data key="t">red</data>',
            '<data key="s">1.125</data></node>',
            '<node id="b"/><node id="c"/><edge source="a" target="b"><data key="w">9</data></edge>',
            '<edge source="b" target="c"/></graph></graphml>',
            name="a.graphml",
        )
    )
    assert links(dataset) == {"ab": 9, "bc": 1}
    assert dataset.attributes.column("team").texts(range(3)) == ["red", "yellow", "yellow"]
    assert dataset.attributes.column("s").numbers[0] == 1.125


@pytest.mark.parametrize("space", ["www.gexf.net/1.2draft", "gexf.net/1.3"])
def test_gexf_keeps_labels_weights_and_defaults(write, space):
    dataset = opened(
        write(
            f'<gexf xmlns="http://{space}"><graph><attributes class="node">',
            '<attribute id="0" title="team" type="string"><default>blue</default></attribute>',
            '</attributes><nodes><node id="0" label="a"><attvalues><attvalue for="0" value="red"/>',
            '</attvalues></node><node id="1" label="b"/><node id="2" label="c"/></nodes><edges>',
            '<edge source="0" target="1" weight="9"/><edge source="1" target="2"/>',
            "</edges></graph></gexf>",
            name="a.gexf",
        )
    )
    assert links(dataset) == {"ab": 9, "bc": 1}
    assert dataset.attributes.column("team").texts(range(3)) == ["red", "blue", "blue"]


def test_ratings_beside_a_long_comment_are_a_table():
    comment = f'"{" ".join(SENTENCES[:3])}"'
    rows = [(at % 5, at % 4, at % 3, f'{comment[:-1]} {at}"') for at in range(30)]
    assert opened(lines([("a", "b", "c", "comment"), *rows]).encode()).kind == "table"


BODY = (
    "<w:p><w:r><w:t>Late</w:t><w:tab/><w:t>b</w:t></w:r><w:r><w:t>us</w:t></w:r>"
    "<w:del><w:r><w:delText>gone</w:delText></w:r></w:del></w:p>"
    "<w:tbl><w:tr><w:tc><w:p><w:r><w:t>Café &amp; cake</w:t></w:r></w:p></w:tc></w:tr></w:tbl>"
)


def word_file(body=BODY, prolog=""):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "word/document.xml", f'{prolog}<w:document xmlns:w="w">{body}</w:document>'
        )
    return stream.getvalue()


def test_a_folder_reads_pdf_and_word_and_counts_what_it_skips(tmp_path):
    for name, text in (("a.pdf", "Cold soup"), ("scan.pdf", "")):
        page = Canvas(str(tmp_path / name))
        page.drawString(70, 700, text)
        page.save()
    (tmp_path / "b.docx").write_bytes(word_file())
    for name in ("c.doc", "d.doc", "e.png", "broken.pdf", "~$b.docx", ".DS_Store"):
        (tmp_path / name).write_text("x")
    dataset = opened(tmp_path)
    assert names(dataset) == ["a.pdf", "b.docx", "scan.pdf"]
    assert dataset.table.column("text").texts([0, 1]) == ["Cold soup", "Late bus\nCafé & cake"]
    assert all(each in said(dataset) for each in ("3 files were skipped", "broken.pdf", "scan.pdf"))


@pytest.mark.parametrize(
    "content",
    [
        word_file("<w:t>&a;</w:t>", '<!DOCTYPE d [<!ENTITY a "b">]>'),
        word_file("<w:p>" * 300 + "</w:p>" * 300),
        word_file(f"<w:t>{'a' * (extraction.MOST_CHARACTERS + 1)}</w:t>"),
    ],
    ids=["entities", "nesting", "length"],
)
def test_a_word_file_past_the_limits_is_refused(tmp_path, content):
    (tmp_path / "a.docx").write_bytes(content)
    with pytest.raises(CoveyError, match=r"a\.docx: It is"):
        opened(tmp_path)


def test_a_damaged_word_file_is_read_or_refused(tmp_path):
    random, refusals = np.random.default_rng(1), 0
    for trial in range(400):
        data = np.frombuffer(word_file() if trial % 2 else BODY.encode(), np.uint8).copy()
        data[random.integers(len(data), size=2)] = random.integers(128 + trial % 2 * 128, size=2)
        damaged = data.tobytes() if trial % 2 else word_file(data.tobytes().decode(errors="ignore"))
        (tmp_path / "a.docx").write_bytes(damaged)
        try:
            assert len(extraction.EXTRACTORS[".docx"](tmp_path / "a.docx", None)) < len(BODY)
        except CoveyError:
            refusals += 1
    assert 200 < refusals < 400


@pytest.mark.parametrize("hub_first", [True, False])
def test_a_hub_may_have_more_neighbours_than_a_table_has_columns(hub_first):
    count = MOST_COLUMNS + 1
    ring = [[f"n{(node + step) % count}" for step in range(2 + node % 6)] for node in range(count)]
    hub = [["hub", *(line[0] for line in ring)]]
    dataset = opened(lines(hub + ring if hub_first else ring + hub, ",").encode())
    assert dataset.kind == "edges" and len(dataset) == count + 1
    assert dataset.matrix.nnz == 2 * (count + sum(len(line) - 1 for line in ring))


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("soda", "Soda", 1),
        lambda text: text.replace("whole milk", "whole\u00a0milk", 1),
        lambda text: f"Sales in May\n\n{text}",
        lambda text: f"```csv\n{text}\n```",
    ],
    ids=["case", "space", "title", "fence"],
)
def test_baskets_as_people_save_them_are_the_same_baskets(change):
    clean, typed = (opened(each(lines(BASKETS, ",")).encode()) for each in (str, change))
    assert typed.feature_names == clean.feature_names
    np.testing.assert_array_equal(typed.matrix.toarray(), clean.matrix.toarray())
