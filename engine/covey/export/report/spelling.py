"""The number format under which a spreadsheet shows a value just as Covey wrote it."""

import re

_NUMBER = re.compile(r'([^\d"<>(-]{0,4})(-?[\d,]+)(\.\d+)?([^\d"]*)')


def number_format(text: str, value: float) -> str:
    """Empty if there is none, as for a date or `<1%`."""
    if not (spelling := _NUMBER.fullmatch(text)):
        return ""
    before, whole, decimals, after = spelling.groups("")
    digits = ("#,##0" if "," in whole else "0") + re.sub(r"\d", "0", decimals)
    shown = float(whole.replace(",", "") + decimals)
    if after == "%" and abs(shown - 100 * value) <= abs(shown - value):
        return f"{digits}%"
    return f'"{before}"{digits}"{after}"'.replace('""', "")
