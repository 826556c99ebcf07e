"""Messages can be translated, and every catalogue is complete."""

import ast
from string import Formatter

import pytest
from babel.messages import Catalog
from babel.messages.pofile import write_po

from covey.core.catalog_file import CatalogFile
from covey.core.language import CATALOGS, languages
from tools import translations

CALLS = list(translations.calls_to(*translations.LITERALS, "Notice"))


def fields(text):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name is not None}


def test_every_message_is_a_literal_whose_arguments_are_named_and_given():
    faults = []
    for file, call in (each for each in CALLS if each[1].func.id != "Notice"):
        texts = call.args[: translations.LITERALS[call.func.id]]
        given = {each.arg for each in call.keywords} | {"count" * (call.func.id == "trn") or 0}
        if not all(isinstance(each, ast.Constant) for each in texts):
            faults.append(f"{file}:{call.lineno} is not a literal")
        elif given != {0} and None not in given:
            used = {name for each in texts for name, _ in fields(each.value)}
            faults += [f"{file}:{call.lineno} lacks {name}" for name in used - given]
    assert len(CALLS) > 1000 and faults == []


def test_every_notice_has_a_code():
    notices = [each for each in CALLS if each[1].func.id == "Notice"]
    bare = [
        f"{file}:{call.lineno}"
        for file, call in notices
        if not {"code", None} & {each.arg for each in call.keywords}
    ]
    assert len(notices) > 50 and bare == []


@pytest.mark.parametrize("language", languages()[1:])
def test_a_catalogue_has_every_message_and_no_other(language):
    wanted = {(each.context, each.id) for each in translations.template() if each.id}
    held = [each for each in translations.read(language) if each.id]
    done = {(each.context, each.id) for each in held if "".join(each.string) and not each.fuzzy}
    assert wanted - done == set(), "run tools/translations.py, and translate these"
    assert {(each.context, each.id) for each in held} - wanted == set(), "these are stale"
    for message in held:
        english = message.id[-1] if message.pluralizable else message.id
        translated = message.string[-1] if message.pluralizable else message.string
        assert fields(translated) == fields(english), english


@pytest.mark.parametrize("language", languages()[1:])
def test_a_catalogue_is_read_as_babel_reads_it(language):
    ours = CatalogFile(CATALOGS / f"{language}.po")
    for each in (each for each in translations.read(language) if each.id):
        if each.pluralizable:
            assert ours.ngettext(*each.id, 1) == each.string[0]
        else:
            assert ours.pgettext(each.context or "", each.id) == each.string


def test_a_catalogue_may_have_wrapped_lines_several_plurals_and_gaps(tmp_path):
    catalog = Catalog("pl")
    catalog.add(("a row", "rows"), ("wiersz", "wiersze", "wierszy"))
    catalog.add("long " * 40, long := 'say "długi"\\\n' * 20)
    catalog.add("Open", "Otwórz", context="verb")
    catalog.add("Open")
    with (tmp_path / "pl.po").open("wb") as file:
        write_po(file, catalog)
    ours = CatalogFile(tmp_path / "pl.po")
    assert [ours.ngettext("a row", "rows", n) for n in (1, 3, 5)] == [
        "wiersz",
        "wiersze",
        "wierszy",
    ]
    assert ours.ngettext("a cell", "cells", 2) == "cells"
    assert ours.gettext("long " * 40) == long
    assert (ours.pgettext("verb", "Open"), ours.gettext("Open")) == ("Otwórz", "Open")
