"""argparse's own words, in Covey's language."""

import argparse

from covey.core.messages import tr

_WORDS = {
    "usage: ": tr("usage: "),
    "positional arguments": tr("positional arguments"),
    "options": tr("options"),
    "show this help message and exit": tr("show this help message and exit"),
    "argument %(argument_name)s: %(message)s": tr(
        "argument {name}: {cause}", name="%(argument_name)s", cause="%(message)s"
    ),
    "unrecognized arguments: %s": tr("unrecognized arguments: {names}", names="%s"),
    "the following arguments are required: %s": tr(
        "the following arguments are required: {names}", names="%s"
    ),
    "not allowed with argument %s": tr("not allowed with argument {name}", name="%s"),
    "expected one argument": tr("expected one argument"),
    "ignored explicit argument %r": tr("ignored explicit argument {value}", value="%r"),
    "ambiguous option: %(option)s could match %(matches)s": tr(
        "ambiguous option: {option} could match {names}", option="%(option)s", names="%(matches)s"
    ),
    "invalid %(type)s value: %(value)r": tr(
        "invalid {kind} value: {value}", kind="%(type)s", value="%(value)r"
    ),
    "invalid choice: %(value)r (choose from %(choices)s)": tr(
        "invalid choice: {value} (choose from {choices})", value="%(value)r", choices="%(choices)s"
    ),
}


def translate_argparse() -> None:
    """It asks gettext, which reads only compiled catalogues and ignores `COVEY_LANGUAGE`."""
    vars(argparse)["_"] = lambda message: _WORDS.get(message, message)
