"""Choosing a method and setting its parameters."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QWidget

from covey.algorithms.base import Algorithm
from covey.algorithms.catalog import Method, method_named, method_of
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.params import values_of
from covey_desktop.support.plain import as_tooltip, named, plain_label
from covey_desktop.support.worker import TaskRunner
from covey_desktop.widgets.form import Form, Picker
from covey_desktop.widgets.parts import column


class MethodForm(QWidget):
    """One of some methods. Each keeps its settings while another is chosen."""

    def __init__(
        self, prefix: str, methods: Iterable[Method], refuse: Callable[[str], object]
    ) -> None:
        super().__init__()
        self._prefix, self._refuse = prefix, refuse
        self._forms: dict[str, Form] = {}
        self._loading = TaskRunner(self)
        self.picker = Picker(prefix, tr("Method"))
        self._offer(list(methods))
        self.picker.activated.connect(self._turn)
        self.advice = named(plain_label(tone="muted", wrap=True), f"{prefix}-advice", tr("Its use"))
        self._layout = column(self.picker, self.advice)
        self.setLayout(self._layout)
        self._turn()

    @property
    def method(self) -> Method:
        return method_named(self.picker.value)

    def algorithm(self) -> Algorithm | None:
        """The method as it is set; None, after saying why, if a setting is wrong."""
        try:
            return self.method.build(self._form(self.method).values())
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
        advice = {method.name: method.advice for method in methods}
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
            self._layout.addWidget(self._forms[method.name])
        return self._forms[method.name]
