"""Reading a .po catalogue. Babel takes ten times as long, which every start would wait for."""

import gettext
import json
import re
from pathlib import Path

_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
_FIELD = re.compile(rf"^(msg[a-z_]+)(?:\[\d+\])? ({_STRING}(?:\n{_STRING})*)", re.MULTILINE)


class CatalogFile(gettext.NullTranslations):
    """A message that has no translation yet stays in English."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._forms: dict[tuple[str, str], list[str]] = {}
        fields = _FIELD.findall(path.read_text(encoding="utf-8"))
        # The escapes are JSON's too, and a string may go on in the next line.
        texts = json.loads("[" + ",".join(each.replace('"\n"', "") for _, each in fields) + "]")
        context, forms = "", []
        for (keyword, _), text in zip(fields, texts, strict=True):
            if keyword == "msgctxt":
                context = text
            elif keyword == "msgid":
                forms = self._forms[context, text] = []
                context = ""
            elif keyword == "msgstr":
                forms.append(text)
        rule = self.gettext("").partition("plural=")[2].partition(";")[0]
        self._plural = gettext.c2py(rule)

    def gettext(self, message: str) -> str:
        return self.pgettext("", message)

    def pgettext(self, context: str, message: str) -> str:
        return self._forms.get((context, message), [""])[0] or message

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        forms = self._forms.get(("", msgid1))
        return (forms and forms[self._plural(n)]) or super().ngettext(msgid1, msgid2, n)
