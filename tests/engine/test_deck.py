import struct
import zipfile
from dataclasses import replace
from io import BytesIO

import numpy as np
import openpyxl
import pypdf
import pytest
from fontTools.ttLib import TTFont
from pptx import Presentation

from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from covey.export.job import ExportJob, ReportOptions
from tests.office import converted, xml_parts
from tests.runs import dataset_of, opened, run_of, sample

NAMES = {0: "Small", 1: "Large", 2: "Deep"}


@pytest.fixture(scope="module")
def penguins():
    return replace(run_of(opened(sample("Penguins")), k=3), names=NAMES)


def deck_of(run, path, **options):
    ExportJob(run, options=ReportOptions(**options)).write(path, "--report", Monitor())
    return Presentation(path)


def titles(deck):
    return [slide.shapes.title.text for slide in deck.slides]


def charts(slide):
    return [shape.chart for shape in slide.shapes if shape.has_chart]


def series_on(slide):
    return {each.plots[0].series[0].name: each.plots[0].series[0] for each in charts(slide)}


def test_a_deck_has_its_slides_in_order_with_charts_of_the_real_figures(penguins, tmp_path):
    deck = deck_of(penguins, tmp_path / "a.pptx", title="Three kinds of bird")
    assert titles(deck) == [
        *("Three kinds of bird", "Overview", *NAMES.values(), "Side by side", "Map"),
        *("Appendix: are the groups real?", "Appendix: method"),
    ]
    plot = charts(deck.slides[1])[0].plots[0]
    assert list(plot.categories) == list(NAMES.values())
    assert plot.series[0].values == pytest.approx(penguins.shares)
    mass, labels = penguins.dataset.table.column("body_mass_g").numbers, penguins.labels
    expected = mass[labels == 1].mean(), mass[(labels == 0) | (labels == 2)].mean()
    assert series_on(deck.slides[3])["Body mass (g)"].values == pytest.approx(expected)
    for shape in (each for slide in deck.slides for each in slide.shapes if not each.rotation):
        assert 0 <= shape.left <= shape.left + shape.width <= deck.slide_width
        assert 0 <= shape.top <= shape.top + shape.height <= deck.slide_height
    chosen = deck_of(penguins, tmp_path / "a.pptx", sections=["comparison", "overview"])
    assert titles(chosen) == ["Penguins", "Overview", "Side by side"]


@pytest.mark.parametrize("suffix", [".pptx", ".potx"])
def test_a_template_gives_its_layouts_and_none_of_its_slides(penguins, tmp_path, suffix):
    own, plain = Presentation(), BytesIO()
    own.slide_layouts[5].name = "House style"
    own.slides.add_slide(own.slide_layouts[0]).shapes.title.text = "Last client's secret"
    own.save(plain)
    template = tmp_path / f"house{suffix}"
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(template, "w") as target:
        for name in source.namelist():
            kind = b"template.main" if suffix == ".potx" else b"presentation.main"
            target.writestr(name, source.read(name).replace(b"presentation.main", kind))
    deck = deck_of(penguins, tmp_path / "a.pptx", template=template)
    assert (deck.slide_width, deck.slides[1].slide_layout.name) == (own.slide_width, "House style")
    assert not any(b"secret" in part for _, part in xml_parts((tmp_path / "a.pptx").read_bytes()))
    assert all(each.text_frame.text for slide in deck.slides for each in slide.placeholders)
    if suffix == ".pptx":
        with pytest.raises(CoveyError, match="another name"):
            deck_of(penguins, template, template=template)


def test_a_file_that_is_no_template_is_refused_before_the_run(command, tmp_path):
    (tmp_path / "text.pptx").write_text("not slides")
    openpyxl.Workbook().save(tmp_path / "book.pptx")
    causes = {"text": "not a PowerPoint", "book": "not a PowerPoint", "gone": "could not be read"}
    for name, cause in causes.items():
        files = "--report", tmp_path / "a.pptx", "--template", tmp_path / f"{name}.pptx"
        status, _, complaint = command("run", "none.csv", *files)
        assert status == 1
        assert cause in complaint


def test_users_text_stays_text_and_chinese_brings_its_font(tmp_path):
    random, truth = np.random.default_rng(0), np.arange(60) % 2
    columns = {name: random.normal(truth * 9).round(2) for name in ("=1+1", "<b>{0}%s&", "收入")}
    names = {0: "=SUM(1;2)", 1: "高收入\x07"}
    deck = deck_of(replace(run_of(dataset_of(**columns), k=2), names=names), tmp_path / "a.pptx")
    assert set(series_on(deck.slides[2])) == set(columns)
    parts = list(xml_parts((tmp_path / "a.pptx").read_bytes()))
    assert not any(b"<f>" in part for name, part in parts if "worksheets" in name)
    blob = charts(deck.slides[1])[0].part.chart_workbook.xlsx_part.blob
    assert openpyxl.load_workbook(BytesIO(blob)).active["A2"].value == names[0]
    font = zipfile.ZipFile(tmp_path / "a.pptx").read("ppt/fonts/font1.fntdata")
    whole, size = struct.unpack_from("<2L", font)
    assert whole == len(font)
    assert set(map(ord, "高收入")) <= TTFont(BytesIO(font[-size:])).getBestCmap().keys()


def test_libreoffice_shows_every_slide(penguins, tmp_path):
    deck = deck_of(penguins, tmp_path / "a.pptx")
    shown = pypdf.PdfReader(converted(tmp_path / "a.pptx", "pdf"))
    pages = [each.extract_text() for each in shown.pages]
    assert all(title in page for title, page in zip(titles(deck), pages, strict=True))
    assert "5,076" in pages[3]
