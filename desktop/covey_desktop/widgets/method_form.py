"""Choosing a method and setting its parameters."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QLineEdit, QWidget

from covey.algorithms.base import Algorithm
from covey.algorithms.catalog import Method, method_named, method_of
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.params import values_of
from covey.core.wording import listed, paragraph
from covey_desktop.support.plain import as_tooltip, named, plain_label
from covey_desktop.support.worker import TaskRunner
from covey_desktop.widgets.form import Picker
from covey_desktop.widgets.parts import column, glyph_button, row
from covey_desktop.widgets.settings_form import Form


class MethodForm(QWidget):
    """One of some methods. Each keeps its settings while another is chosen."""

    def __init__(
        self, prefix: str, methods: Iterable[Method], refuse: Callable[[str], object]
    ) -> None:
        """The number of clusters is asked for elsewhere."""
        super().__init__()
        self._prefix, self._refuse = prefix, refuse
        self._forms: dict[str, Form] = {}
        self._loading = TaskRunner(self)
        self.picker = Picker(prefix, tr("Method"))
        self._offer(list(methods))
        self.picker.activated.connect(self._turn)
        self.advice = named(plain_label(tone="muted", wrap=True), f"{prefix}-advice", tr("Its use"))
        self._search = named(
            QLineEdit(placeholderText=tr("PAM, Louvain, mean shift…")),
            f"{prefix}-search",
            tr("Find a method"),
        )
        self._search.textChanged.connect(self._seek)
        self._search.hide()
        seek = glyph_button(f"{prefix}-seek", "search", tr("Find a method"), self._toggle_search)
        self._layout = column(row(self.picker, seek, gap=2), self._search, self.advice)
        self.setLayout(self._layout)
        self._turn()

    @property
    def method(self) -> Method:
        return method_named(self.picker.value)

    def algorithm(self, k: int | None) -> Algorithm | None:
        """The method as it is set; None, after saying why, if a setting is wrong."""
        try:
            values = self._form(self.method).values()
            if values.pop("k", False) is not False and k:
                values["k"] = k
            return self.method.build(values)
        except CoveyError as refusal:
            self._refuse(str(refusal))
            return None

    def show_algorithm(self, algorithm: Algorithm, taken: Mapping[str, Any] | None = None) -> None:
        method = method_of(algorithm)
        if method.name in self._names:
            self.picker.setCurrentIndex(self._names.index(method.name))
            self._form(method).show_values(values_of(algorithm), taken)
            self._turn()

    def forget_run(self) -> None:
        """No longer say what the automatic settings came to."""
        for form in self._forms.values():
            form.show_values(form.values())

    def _offer(self, methods: list[Method]) -> None:
        """Under a heading for each family, which cannot itself be chosen."""
        captions: dict[str, str] = {}
        self._methods = methods
        advice = {method.name: _advice_with_aliases(method) for method in methods}
        for method in methods:
            captions |= {method.family: method.family, method.name: method.title}
        self._names = list(captions)
        self.picker.offer(captions, methods[0].name)
        self.picker.setMaxVisibleItems(len(captions))
        model = self.picker.model()
        assert isinstance(model, QStandardItemModel)
        for line, name in enumerate(self._names):
            model.item(line).setEnabled(name in advice)
            model.item(line).setToolTip(as_tooltip(advice.get(name, "")))

    def _toggle_search(self) -> None:
        self._search.setVisible(self._search.isHidden())
        self._search.clear()
        (self.picker if self._search.isHidden() else self._search).setFocus()

    def _seek(self, text: str) -> None:
        """Choose the method that goes by this name, or else by one that starts with or holds it."""
        wanted = _plain(text)
        matches = [
            (name != wanted, not name.startswith(wanted), place)
            for place, method in enumerate(self._methods)
            for name in map(_plain, (method.title, method.name, *method.aliases))
            if wanted and wanted in name
        ]
        if matches:
            method = self._methods[min(matches)[-1]]
            self.picker.choose(method.name)
            self.advice.setText(_advice_with_aliases(method))
        elif wanted:
            self.advice.setText(tr("No method goes by that name."))
        else:
            self._turn()

    def _turn(self) -> None:
        method = self.method
        self.advice.setText(method.advice)
        for name, form in self._forms.items():
            form.setVisible(name == method.name)
        if method.name not in self._forms:  # importing a method can take a while
            self._loading.start(lambda _: method.load(), lambda _: self._arrive(method))

    def _arrive(self, method: Method) -> None:
        self._form(method).setVisible(method is self.method)

    def _form(self, method: Method) -> Form:
        if method.name not in self._forms:
            prefix = method.name if self._prefix == "method" else f"{self._prefix}-{method.name}"
            self._forms[method.name] = Form(method.load(), prefix)
            self._forms[method.name].withhold(("k",))
            self._layout.addWidget(self._forms[method.name])
        return self._forms[method.name]


def _advice_with_aliases(method: Method) -> str:
    if not method.aliases:
        return method.advice
    also = tr("Choose it for {names}.", names=listed(method.aliases, 9, "or"))
    return paragraph(method.advice, also)


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
