"""Every string that a user reads, through gettext.

A message is a whole sentence or label, written as a literal, with named `{arguments}`. The
language is settled when the first message is asked for, so constants may be translated too.
"""

import gettext
import os
from functools import cache

PSEUDO_LANGUAGE = "pseudo"
"""Brackets every message, so that a test can find text that was never marked for translation."""


def tr(message: str, /, **arguments: object) -> str:
    """`tr("{file} is empty.", file=path.name)`."""
    return _filled(_catalog().gettext(message), arguments)


def trn(singular: str, plural: str, count: int, /, **arguments: object) -> str:
    """`trn("{count} row moved.", "{count} rows moved.", 1200)`; `{count}` is filled in."""
    message = _catalog().ngettext(singular, plural, int(count))
    return _filled(message, {"count": f"{count:,}", **arguments})


def trc(context: str, message: str, /, **arguments: object) -> str:
    """For a word with several meanings: `trc("verb", "Group")`."""
    return _filled(_catalog().pgettext(context, message), arguments)


def language() -> str:
    return os.environ.get("COVEY_LANGUAGE") or "en"


def _filled(message: str, arguments: dict[str, object]) -> str:
    filled = message.format_map(arguments) if arguments else message
    return f"⟦{filled}⟧" if _is_pseudo() else filled


@cache
def _is_pseudo() -> bool:
    return language() == PSEUDO_LANGUAGE


@cache
def _catalog() -> gettext.NullTranslations:
    return gettext.NullTranslations()
