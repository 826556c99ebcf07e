import gzip
import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from covey.data.options import ReadOptions
from covey.inputs.opening import open_dataset
from tests.shared_data import shared_file

DISTANCES = np.array([[0, 2, 6, 10], [2, 0, 5, 9], [6, 5, 0, 4], [10, 9, 4, 0]], float)
TRIANGLES = ["ab", "bc", "ac", "de", "ef", "df", "gh"]


@pytest.fixture
def opened(tmp_path):
    def open_(content, name="data.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return open_dataset(path, ReadOptions(**options), Monitor())

    return open_


def names(dataset):
    return dataset.table.columns[0].series().to_list()


def links(dataset):
    graph, nodes = dataset.matrix.tocoo(), names(dataset)
    assert (graph != graph.T).nnz == 0
    ends = zip(graph.row, graph.col, graph.data, strict=True)
    return {nodes[a] + nodes[b]: weight for a, b, weight in ends if nodes[a] < nodes[b]}


def said(dataset):
    return " ".join(notice.text for notice in dataset.notices)


def lines(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (",A,B,C,D\nA,0,2,6,10\nB,2,0,5,9\nC,6,5,0,4\nD,10,9,4,0\n", "ABCD"),
        ("town;A;B;C;D\nA;0;2,0;6;10\nB;2,0;0;5;9\nC;6;5;0;4\nD;10;9;4;0\n", "ABCD"),
        ("A,B,C,D\n0,2,6,10\n2,0,5,9\n6,5,0,4\n10,9,4,0\n", "ABCD"),
        ("A,0,2,6,10\nB,2,0,5,9\nC,6,5,0,4\nD,10,9,4,0\n", "ABCD"),
        ("A B C D\nA 0 2 6 10\nB 2 0 5 9\nC 6 5 0 4\nD 10 9 4 0\n", "ABCD"),
        ("0,2,6,10\n2,0,5,9\n6,5,0,4\n10,9,4,0\n", "1234"),
        (",1,2,3,4\n1,0,2,6,10\n2,2,0,5,9\n3,6,5,0,4\n4,10,9,4,0\n", "1234"),
        (",0,1,2,3\n0,0,2,6,10\n1,2,0,5,9\n2,6,5,0,4\n3,10,9,4,0\n", "0123"),
        (",D,C,B,A\nA,10,6,2,0\nB,9,5,0,2\nC,4,0,5,6\nD,0,4,9,10\n", "ABCD"),
        (",A,B,C,D\nA,-,2,6,10\nB,2,-,5,9\nC,6,5,-,4\nD,10,9,4,-\n", "ABCD"),
        (",A,B,C,D\nA,0,,,\nB,2,0,,\nC,6,5,0,\nD,10,9,4,0\n", "ABCD"),
        (",A,B,C,D\nA,0,0,0,0\nB,2,0,0,0\nC,6,5,0,0\nD,10,9,4,0\n", "ABCD"),
        (",A,B,C,D\nA,0,2,6,10\nB,,0,5,9\nC,,,0,4\nD,,,,0\n", "ABCD"),
        (",A,B,C,D\nA,,,,\nB,2,,,\nC,6,5,,\nD,10,9,4,\n", "ABCD"),
        (",A,B,C,D\nA,,2,6,10\nB,,,5,9\nC,,,,4\nD,,,,\n", "ABCD"),
        (",A,B,C\nB,2,,\nC,6,5,\nD,10,9,4\n", "ABCD"),
        (",B,C,D\nA,2,6,10\nB,,5,9\nC,,,4\n", "ABCD"),
        (",A,B,C,D\nA,0\nB,2,0\nC,6,5,0\nD,10,9,4,0\n", "ABCD"),
        ("A,0\nB,2,0\nC,6,5,0\nD,10,9,4,0\n", "ABCD"),
        ("A\nB,2\nC,6,5\nD,10,9,4\n", "ABCD"),
        ("0\n2,0\n6,5,0\n10,9,4,0\n", "1234"),
        ("0\n2 0\n6 5 0\n10 9 4 0\n", "1234"),
        ("2\n6\t5\n10\t9\t4\n", "1234"),
        ("Road distances\n\n,A,B,C,D\nA,0,2,6,10\nB,2,0,5,9\nC,6,5,0,4\nD,10,9,4,0\n", "ABCD"),
    ],
)
def test_a_distance_matrix_reads_the_same_however_it_is_laid_out(opened, text, expected):
    dataset = opened(text)
    assert dataset.kind == dataset.reading.kind == "distances"
    assert names(dataset) == list(expected)
    np.testing.assert_array_equal(dataset.matrix, DISTANCES)


@pytest.mark.parametrize("separator", [",", "\t", " "])
@pytest.mark.parametrize("named", [False, True])
def test_a_long_ragged_triangle_keeps_its_short_lines(opened, separator, named):
    places = np.random.default_rng(0).permutation(40) * 1.5
    square = np.abs(places - places[:, None])
    rows = [[f"p{row}"] * named + list(square[row, : row + 1]) for row in range(40)]
    np.testing.assert_array_equal(opened(lines(rows, separator)).matrix, square)


def test_a_printed_correlation_table_is_read_as_similarities(opened):
    dataset = opened("Scale,1,2,3\nWorry,1,,\nSleep,-.45**,1,\nMood,.30*,.12,1\n")
    assert (dataset.kind, names(dataset)) == ("similarities", ["Worry", "Sleep", "Mood"])
    np.testing.assert_allclose(dataset.matrix[0], [1, -0.45, 0.3])


def test_one_way_distances_are_averaged_and_mentioned(opened):
    dataset = opened(",A,B,C\nA,0,2,6\nB,4,0,5\nC,6,5,0\n")
    assert dataset.matrix[0, 1] == dataset.matrix[1, 0] == 3
    assert "halves" in said(dataset)


def test_two_things_at_one_place_do_not_make_distances_a_network(opened):
    assert opened(",A,B,C\nA,0,0,6\nB,0,0,6\nC,6,6,0\n").kind == "distances"


def test_a_gap_in_a_matrix_is_named(opened):
    with pytest.raises(CoveyError, match="no number for A and C"):
        opened(",A,B,C,D\nA,0,2,,10\nB,2,0,5,9\nC,,5,0,4\nD,10,9,4,0\n")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (lines([("source", "target"), *TRIANGLES]), "data.csv"),
        (lines([("From", "To"), *TRIANGLES], ";"), "data.csv"),
        (lines([("left", "right"), *TRIANGLES]), "data.csv"),
        (lines(TRIANGLES), "data.csv"),
        (lines(TRIANGLES, " "), "data.txt"),
        (lines(TRIANGLES, " "), "data.edgelist"),
        ("# Nodes: 8 Edges: 7\n" + lines(TRIANGLES, "\t"), "data.txt"),
        (lines([("source", "target"), *TRIANGLES, *(pair[::-1] for pair in TRIANGLES)]), "a.csv"),
        (
            lines([("Id", "Source", "Target", "Type")])
            + lines((at, *pair, "Undirected") for at, pair in enumerate(TRIANGLES)),
            "data.csv",
        ),
        (
            lines([("", *"abcdefgh")])
            + lines(
                (a, *(int(a + b in TRIANGLES or b + a in TRIANGLES) for b in "abcdefgh"))
                for a in "abcdefgh"
            ),
            "data.csv",
        ),
    ],
)
def test_a_network_reads_the_same_however_it_is_laid_out(opened, text, name):
    dataset = opened(text, name)
    assert dataset.table.names == ["node"]
    assert links(dataset) == dict.fromkeys(TRIANGLES, 1)


def test_numbered_links_need_no_headings(opened):
    pairs = [(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (3, 5), (4, 5)]
    assert links(opened(lines(pairs, " "), "a.txt")) == {f"{a}{b}": 1 for a, b in pairs}


def test_weights_loops_repeats_and_lone_nodes(opened):
    dataset = opened("from,to,weight\na,b,2\na,b,1.5\nb,c,\nc,c,4\nc,d,-1\ne,,\n")
    assert links(dataset) == {"ab": 3.5, "bc": 1.75}
    assert names(dataset) == list("abcde")
    assert all(word in said(dataset) for word in ("itself", "negative", "median", "added up"))


def test_a_short_link_is_a_strong_one(opened):
    assert links(opened("from,to,km\na,b,2\nb,c,4\nc,d,10\n")) == {"ab": 0.5, "bc": 0.25, "cd": 0.1}


def test_a_weighted_adjacency_matrix_is_a_network(opened):
    dataset = opened(",a,b,c,d\na,0,3,0,0\nb,3,0,2,0\nc,0,2,0,7\nd,0,0,7,0\n")
    assert links(dataset) == {"ab": 3, "bc": 2, "cd": 7}


def test_gml_keeps_names_weights_and_attributes(opened):
    nodes = "".join(f'node [ id {at} label "{n}" side {at // 2} ]\n' for at, n in enumerate("abcé"))
    edges = "edge [ source 0 target 1 value 2 ]\n" * 2 + "edge [ source 2 target 3 value 1 ]\n"
    dataset = opened(f"graph\n[\n{nodes}{edges}]\n", "a.gml")
    assert links(dataset) == {"ab": 4, "cé": 1}
    assert dataset.table.names == ["node"]
    assert dataset.attributes.column("side").codes.tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize("header", [[("shopper", "product")], [("who", "what")], []])
def test_pairs_of_item_and_feature_become_a_sparse_table(opened, header):
    pairs = [(f"s{row}", f"good {(row + step) % 12}") for row in range(20) for step in range(3)]
    dataset = opened(lines([*header, *pairs, pairs[0]]))
    assert (dataset.kind, dataset.matrix.shape) == ("items", (20, 12))
    assert dataset.matrix[[0]].toarray()[0, :4].tolist() == [2, 1, 1, 0]
    assert dataset.feature_names[:2] == ("good 0", "good 1")


def test_papers_and_what_they_cite_are_items_even_as_numbers(opened):
    dataset = opened("paper,cites\n1,2\n1,3\n2,3\n4,2\n4,3\n")
    assert (dataset.kind, names(dataset), dataset.feature_names) == (
        "items",
        list("124"),
        ("2", "3"),
    )


def test_matrix_market_opens_as_items_or_as_a_network(opened):
    text = "%%MatrixMarket matrix coordinate real general\n3 3 3\n1 2 1.5\n2 3 2\n3 2 2"
    dataset = opened(gzip.compress(text.encode()), "a.mtx.gz")
    assert dataset.feature_names == ("Column 2", "Column 3")
    assert dataset.matrix.toarray().tolist() == [[1.5, 0], [0, 2], [2, 0]]
    assert links(opened(text, "a.mtx", kind="edges")) == {"12": 1.5, "23": 2}


SENTENCES = [
    "The bus was late again, and nobody told us why",
    "Lovely soup and fresh bread at a fair price",
    "My parcel came a week late, with the box crushed",
    "The room was clean but the street is noisy at night",
    "Friendly staff who sorted out the bill at once",
    "Too hot, too loud, and far too crowded for children",
]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (
            lines(
                [
                    ("id", "stars", "review"),
                    *((n, n % 3, f'"{s}"') for n, s in enumerate(SENTENCES)),
                ]
            ),
            "a.csv",
        ),
        ("comment\n" + "\n".join(SENTENCES), "a.csv"),
        ("\n".join(SENTENCES), "a.txt"),
    ],
)
def test_a_column_of_sentences_is_text(opened, text, name):
    dataset = opened(text, name)
    assert dataset.kind == "text"
    assert dataset.table.columns[-1].series().to_list() == SENTENCES


def test_a_folder_gives_a_row_to_each_text_file(tmp_path):
    (tmp_path / "food").mkdir()
    (tmp_path / "food" / "b.TXT").write_text("Crème brûlée, déjà très bonne", "utf-16")
    (tmp_path / "a.txt").write_text("Late bus")
    for ignored in ("._a.txt", "notes.csv"):
        (tmp_path / ignored).write_text("x")
    table = open_dataset(tmp_path, ReadOptions(), Monitor()).table
    assert table.column("file").texts([0, 1]) == ["a.txt", "food/b.TXT"]
    assert table.column("text").series().to_list() == ["Late bus", "Crème brûlée, déjà très bonne"]
    with pytest.raises(CoveyError, match=r"no \.txt files"):
        (tmp_path / "empty").mkdir()
        open_dataset(tmp_path / "empty", ReadOptions(), Monitor())


def _random_tables():
    random = np.random.default_rng(0)
    whole = random.integers(0, 30, (300, 2))
    yield lines([("x", "y"), *whole])
    yield lines(whole)
    yield lines(random.integers(1, 6, (8, 8)))
    yield lines(random.normal(size=(6, 6)).round(2))
    yield lines([("name", *"abcde"), *((f"r{n}", *random.integers(0, 2, 5)) for n in range(5))])
    yield lines([("smokes", "drinks"), *random.choice(["yes", "no"], (40, 2))])
    yield lines([("region", "product", "sales"), *((r, p, 5) for r in "NSEWC" for p in "vwxyz")])
    yield lines(
        [
            ("source", "target"),
            *zip(random.choice(["web", "app"], 40), whole[:40, 0] % 2, strict=True),
        ]
    )
    yield lines(
        [
            ("from", "to", "price"),
            *((f"2024-01-{d:02}", f"2024-01-{d + 1:02}", d) for d in range(1, 20)),
        ]
    )
    yield lines([("customer", "items"), *((f"c{n}", n % 7) for n in range(30))])
    yield lines([("order", "product_count"), *((n // 2, n % 7) for n in range(30))])
    yield lines(
        [("a", "b", "c", "d", "note"), *((*random.normal(size=4), f'"{s}"') for s in SENTENCES)]
    )
    yield ",cat,dog,bird\ncat,50,3,1\ndog,7,40,2\nbird,0,1,30\n"
    yield "shop,2021,2022\nNorth,4.5,5.5\nSouth,6.5,8.5\n"
    yield "x,y\n0,0\n10,0\n5,9\n"
    yield "x,y\n1,0\n5,0\n0,0\n0,2\n0,3\n"
    yield lines((n, 2 * n) for n in range(1, 30))
    yield lines((x, y) for x in range(8) for y in range(8))


@pytest.mark.parametrize("text", list(_random_tables()), ids=range(18))
def test_an_ordinary_table_stays_a_table(opened, text):
    assert opened(text).kind == "table"


def test_every_public_table_stays_a_table():
    for path in shared_file("tables").iterdir():
        if path.name != "EXPECTED.csv":
            assert open_dataset(path, ReadOptions(), Monitor()).kind == "table", path.name


@pytest.mark.parametrize(
    ("path", "kind", "rows"),
    [
        ("matrices/eurodist.csv", "distances", 21),
        ("matrices/UScitiesD.csv", "distances", 10),
        ("matrices/Harman74.csv", "similarities", 24),
        ("graphs/email_eu_core.edges.csv", "edges", 1005),
        ("graphs/football.truth.csv", "table", 115),
        ("graphs/karate.graphml", "edges", 34),
        ("graphs/polbooks.gml", "edges", 105),
        ("text/thucnews_titles_zh.csv.gz", "text", 5000),
        ("images/chelsea.png", "image", 451 * 300),
    ],
)
def test_public_files_are_recognised(path, kind, rows):
    dataset = open_dataset(shared_file(path), ReadOptions(), Monitor())
    assert (dataset.kind, len(dataset)) == (kind, rows)


def test_the_user_overrules_the_kind(opened):
    square = ",A,B,C\nA,0,2,6\nB,2,0,5\nC,6,5,0\n"
    assert len(opened(square, kind="table").table.columns) == 4
    assert links(opened(square, kind="edges")) == {"AB": 2, "AC": 6, "BC": 5}
    assert opened(square, kind="similarities").matrix[0].tolist() == [6, 2, 6]
    assert links(opened("x,y\n1,2\n2,3\n", kind="edges")) == {"12": 1, "23": 1}
    assert opened(lines([("source", "target"), *TRIANGLES]), kind="items").matrix.shape == (5, 5)
    assert opened("n,tag\n1,red apple\n2,green pear\n", kind="text").kind == "text"


def _encoded(image, format="PNG", **options):
    stream = io.BytesIO()
    image.save(stream, format, **options)
    return stream.getvalue()


def test_images_are_upright_opaque_and_in_eight_bits(opened):
    exif = Image.Exif()
    exif[0x0112] = 6
    turned = opened(_encoded(Image.new("RGB", (4, 2)), "JPEG", exif=exif), "a.jpg")
    assert turned.matrix.shape == (4, 2, 3)
    assert turned.table.column("y").texts([0, 2, 7]) == ["1", "2", "4"]
    assert (opened(_encoded(Image.new("RGBA", (2, 2))), "a.png").matrix == 255).all()
    deep = Image.fromarray(np.array([[0, 13107, 65535]], np.uint16))
    assert opened(_encoded(deep), "a.png").matrix[0, :, 0].tolist() == [0, 51, 255]


def _png_claiming(side):
    data = _encoded(Image.new("RGB", (1, 1)))
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


MARKET = "%%MatrixMarket matrix coordinate real general\n"
ENTITY = '<?xml version="1.0"?><!DOCTYPE g [<!ENTITY a "b">]><graphml>&a;</graphml>'


@pytest.mark.parametrize(
    ("content", "name", "kind", "message"),
    [
        (_png_claiming(10_000), "a.png", None, "million pixels"),
        (_png_claiming(100_000), "a.png", None, "million pixels"),
        (_png_claiming(50), "a.png", None, "damaged"),
        ("a,b\n1,2\n", "a.csv", "image", "damaged, or is not"),
        (_png_claiming(1), "a.png", "edges", "can be opened as image"),
        (ENTITY, "a.graphml", None, "entities"),
        (ENTITY.encode("utf-16"), "a.graphml", None, "entities"),
        ("<graphml><graph>", "a.graphml", None, "as GraphML"),
        ("graph [ node [", "a.gml", None, "as GML"),
        ("graph [ node [ id 1 ] ]", "a.gml", None, "no links"),
        ("graph [" + " a [" * 5000, "a.gml", None, "nested too deeply"),
        (MARKET + "2000000000 3 1\n1 1 1\n", "a.mtx", None, "limit"),
        (MARKET + "3 3 2000000000\n1 1 1\n", "a.mtx", None, "more than the file holds"),
        (MARKET + "3 3 2\n1 1 1\n9 1 1\n", "a.mtx", None, "as Matrix Market"),
        (MARKET + "3 3 1\n1 1 nan\n", "a.mtx", None, "missing"),
        ("1 2 3", "a.mtx", None, "as Matrix Market"),
        ("x\n1\n2\n", "a.csv", "edges", "two columns"),
        ("x,y\n1,2\n3,4\n", "a.csv", "text", "no column of words"),
        ("x,y\n1,2\n3,4\n5,6\n7,8\n", "a.csv", "distances", "not a square"),
        (",A,B,C\nA,1,.2,.6\nB,.2,1,.5\nC,.6,.5,1\n", "a.csv", "distances", "as similarities"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_bad_input_is_refused_in_plain_words(opened, content, name, kind, message):
    with pytest.raises(CoveyError, match=message):
        opened(content, name, kind=kind)
