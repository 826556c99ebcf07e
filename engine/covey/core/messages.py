"""Every string that a user reads, through gettext.

A message is a whole sentence or label, written as a literal, with named `{arguments}`. The
language is settled when the first message is asked for, so constants may be translated too.
"""

import gettext
from functools import cache
from numbers import Real
from string import Formatter
from typing import Any

from covey.core.catalog_file import CatalogFile
from covey.core.language import CATALOGS, ENGLISH, PSEUDO, language


def tr(message: str, /, **arguments: object) -> str:
    """`tr("{file} is empty.", file=path.name)`."""
    return _filled(_catalog().gettext(message), arguments)


def trn(singular: str, plural: str, count: int, /, **arguments: object) -> str:
    """`trn("{count} row moved.", "{count} rows moved.", 1200)`; `{count}` is filled in."""
    message = _catalog().ngettext(singular, plural, int(count))
    return _filled(message, {"count": localized(f"{count:,}"), **arguments})


def trc(context: str, message: str, /, **arguments: object) -> str:
    """For a word with several meanings: `trc("verb", "Group")`."""
    return _filled(_catalog().pgettext(context, message), arguments)


def localized(numeral: str) -> str:
    """`1,234.5` with the language's own marks."""
    return numeral.translate(_marks())


class _LocalFormatter(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        text = format(value, format_spec)
        return localized(text) if isinstance(value, Real) else text


def _filled(message: str, arguments: dict[str, object]) -> str:
    if arguments:
        local = _marks()
        message = (
            _LocalFormatter().vformat(message, (), arguments)
            if local
            else message.format_map(arguments)
        )
    return f"⟦{message}⟧" if language() == PSEUDO else message


@cache
def _marks() -> dict[int, str]:
    if language() in (ENGLISH, PSEUDO):
        return {}
    own = {".": trc("decimal mark", "."), ",": trc("between thousands", ",")}
    return {ord(mark): symbol for mark, symbol in own.items() if mark != symbol}


@cache
def _catalog() -> gettext.NullTranslations:
    if language() in (ENGLISH, PSEUDO):
        return gettext.NullTranslations()
    return CatalogFile(CATALOGS / f"{language()}.po")
