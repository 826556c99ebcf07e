"""Bring the catalogues up to date with the messages in the source, or start a new one.

python tools/translations.py [LANGUAGE ...]
"""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

from covey.core.language import CATALOGS, languages

ROOT = Path(__file__).parents[1]
LITERALS = {"tr": 1, "trn": 2, "trc": 2}
"""How many of each function's first arguments are literal strings."""


def calls_to(*names: str) -> Iterator[tuple[Path, ast.Call]]:
    for folder in ("engine", "desktop", "resources"):
        for file in sorted((ROOT / folder).rglob("*.py")):
            for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
                if isinstance(node, ast.Call) and getattr(node.func, "id", "") in names:
                    yield file.relative_to(ROOT), node


def template() -> Catalog:
    found = Catalog()
    for _, call in sorted(calls_to(*LITERALS), key=lambda each: (each[0], each[1].lineno)):
        name = call.func.id
        texts = [ast.literal_eval(each) for each in call.args[: LITERALS[name]]]
        context = texts.pop(0) if name == "trc" else None
        found.add(tuple(texts) if name == "trn" else texts[0], context=context)
    return found


def read(language: str) -> Catalog:
    with (CATALOGS / f"{language}.po").open("rb") as file:
        return read_po(file)


def write(catalog: Catalog, language: str) -> None:
    """Babel's own header would hold a made-up translator and address."""
    for message in catalog:
        message.flags.clear()
    header = (
        f"Language: {language}",
        f"Plural-Forms: {catalog.plural_forms}",
        "Content-Type: text/plain; charset=utf-8",
    )
    with (CATALOGS / f"{language}.po").open("wb") as file:
        lines = "".join(f'"{line}\\n"\n' for line in header)
        file.write(f'msgid ""\nmsgstr ""\n{lines}\n'.encode())
        write_po(file, catalog, width=0, no_location=True, omit_header=True, ignore_obsolete=True)


def update(language: str) -> Catalog:
    known = language in languages()
    catalog = read(language) if known else Catalog(language)
    catalog.update(template(), no_fuzzy_matching=True, update_creation_date=False)
    write(catalog, language)
    return catalog


if __name__ == "__main__":
    for each in sys.argv[1:] or languages()[1:]:
        missing = [one.id for one in update(each) if one.id and not "".join(one.string or "")]
        print(f"{each}: {len(missing)} to translate", *missing[:40], sep="\n    ")
