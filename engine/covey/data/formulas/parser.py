"""Reading a formula by precedence climbing, and working it out on the way."""

import re
from collections.abc import Sequence

import polars as pl

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor, active_monitor
from covey.data.formulas.functions import FUNCTIONS, WHOLE_COLUMN
from covey.data.formulas.operators import PRECEDENCE, operate
from covey.data.formulas.values import Value, computed
from covey.data.limits import MOST_NESTING
from covey.data.table import Column, Table

MOST_CHARACTERS = 8192

_TOKEN = re.compile(
    r"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |["“](?P<text>(?:[^"”]|"")*+)["”]
    |\[@\[(?P<inner>[^\]]*+)\]\]
    |\[@?(?P<column>(?:[^\[\]]|\[[^\[\]]*+\])*+)\]
    |(?P<name>[^\W\d][\w.]*)
    |(?P<sign><=|>=|<>|!=|==|\S)""",
    re.VERBOSE,
)
_SIGNS = {";": ",", "，": ",", "（": "(", "）": ")", "×": "*", "÷": "/", "−": "-"}


class Evaluation:
    """One formula on one table. `summaries` stand in for the functions of whole columns."""

    def __init__(
        self,
        formula: str,
        table: Table,
        summaries: Sequence[float | None] = (),
        monitor: Monitor | None = None,
    ) -> None:
        if len(formula) > MOST_CHARACTERS:
            raise CoveyError(
                tr("A formula can have up to {most} characters.", most=f"{MOST_CHARACTERS:,}")
            )
        found = _TOKEN.finditer(formula.strip().removeprefix("="))
        self._tokens = [(each.lastgroup or "", each[each.lastgroup or 0]) for each in found]
        self._table, self._monitor = table, monitor or active_monitor()
        self._given, self._summaries = summaries, list[float | None]()
        self._place = self._depth = 0

    @property
    def may_summarise(self) -> bool:
        return any(kind == "name" and text.upper() in WHOLE_COLUMN for kind, text in self._tokens)

    def column(self, name: str) -> Column:
        return self._result().as_column(name, len(self._table))

    def whole_column_values(self) -> tuple[float | None, ...]:
        self._result()
        return tuple(self._summaries)

    def _result(self) -> Value:
        value = self._expression(1)
        if self._place < len(self._tokens):
            raise self._unexpected()
        return value

    def _expression(self, weakest: int) -> Value:
        value = self._signed()
        while PRECEDENCE.get(sign := self._sign(), 0) >= weakest:
            self._place += 1
            value = operate(sign, value, self._expression(PRECEDENCE[sign] + 1))
        return value

    def _signed(self) -> Value:
        """As in Excel, a minus binds more tightly than ^."""
        factor = 1.0
        while (sign := self._sign()) in ("+", "-"):
            factor, self._place = -factor if sign == "-" else factor, self._place + 1
        value = self._operand()
        while self._takes("%"):
            factor /= 100
        return value if factor == 1 else operate("*", value, Value.constant(factor, "number"))

    def _operand(self) -> Value:
        self._monitor.progress(self._place, len(self._tokens) + 1)
        if self._sign() == "(":
            inside = self._arguments()
            if len(inside) != 1:
                raise CoveyError(tr("Brackets hold one value. Write decimals with a point."))
            return inside[0]
        if self._place == len(self._tokens) or self._sign():
            raise self._unexpected()
        kind, text = self._tokens[self._place]
        self._place += 1
        if kind == "number":
            return computed("number", lambda x: x, Value.constant(float(text), "number"))
        if kind == "text":
            return Value.constant(text.replace('""', '"').encode(errors="replace").decode(), "text")
        if kind == "name" and self._sign() == "(":
            return self._call(text)
        if kind == "name" and text.upper() in ("TRUE", "FALSE"):
            return Value.constant(text.upper() == "TRUE", "truth")
        return Value.of(self._table.column(text))

    def _call(self, spelled: str) -> Value:
        name = spelled.upper()
        if name not in FUNCTIONS:
            raise CoveyError(
                tr(
                    "There is no function called {name}. A formula can use {names}.",
                    name=spelled[:50],
                    names=", ".join(sorted(FUNCTIONS)),
                )
            )
        function, values = FUNCTIONS[name], self._arguments()
        if len(values) < function.fewest:
            raise CoveyError(tr("{name} is given too few values.", name=name))
        if len(values) > function.most:
            raise CoveyError(tr("{name} is given too many values.", name=name))
        if name in WHOLE_COLUMN and len(values) == 1:
            return self._summary(name, values[0])
        return function.work(*values)

    def _summary(self, name: str, value: Value) -> Value:
        numbers = value if name == "COUNT" else value.taken_as("number")
        found = computed("number", lambda: WHOLE_COLUMN[name](pl.lit(numbers.cells))).cells[0]
        index = len(self._summaries)
        self._summaries.append(self._given[index] if index < len(self._given) else found)
        dated = value.kind == "date" and name not in ("SUM", "STDEV", "COUNT")
        return Value.constant(self._summaries[-1], "date" if dated else "number")

    def _arguments(self) -> list[Value]:
        self._place, self._depth = self._place + 1, self._depth + 1
        if self._depth > MOST_NESTING:
            raise CoveyError(tr("A formula can nest up to {most} brackets.", most=MOST_NESTING))
        values = [] if self._sign() == ")" else [self._expression(1)]
        while self._takes(","):
            values.append(self._expression(1))
        if not self._takes(")"):
            raise self._unexpected()
        self._depth -= 1
        return values

    def _sign(self) -> str:
        kind, text = self._tokens[self._place] if self._place < len(self._tokens) else ("", "")
        return _SIGNS.get(text, text) if kind == "sign" else ""

    def _takes(self, sign: str) -> bool:
        found = self._sign() == sign
        self._place += found
        return found

    def _unexpected(self) -> CoveyError:
        if self._place == len(self._tokens):
            return CoveyError(tr("The formula ends too soon. A value or a bracket is missing."))
        return CoveyError(
            tr(
                "The formula cannot be read at “{text}”. Put a column's name in [square brackets] "
                'and text in "double quotes".',
                text=self._tokens[self._place][1][:50],
            )
        )
