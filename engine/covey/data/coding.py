"""The codes, labels and missing values of a variable from SPSS, Stata or SAS."""

from collections import Counter
from dataclasses import dataclass

Code = float | str


@dataclass(frozen=True)
class Coding:
    """Enough to write the variable back as it was; `columns.stored_values` gives its cells."""

    labels: tuple[tuple[Code, str], ...] = ()
    """Every value label, used or not."""
    missing: tuple[tuple[Code, Code], ...] = ()
    """Declared missing values, as ranges from low to high."""
    format: str = ""
    """The package's own, such as `F8.2` or `%tm`."""
    measure: str = ""
    """`nominal`, `ordinal` or `scale`."""
    is_text: bool = False
    worded: bool = False
    """Whether the column's cells hold `words` in place of codes."""

    def words(self) -> dict[Code, str]:
        """A different text for each labelled code: its label, where that is enough."""
        tidy = {code: " ".join(label.split()) for code, label in self.labels}
        counts = Counter(label.casefold() for label in tidy.values())
        return {
            code: label if label and counts[label.casefold()] == 1 else _with_code(label, code)
            for code, label in tidy.items()
        }


def _with_code(label: str, code: Code) -> str:
    spelled = code if isinstance(code, str) else repr(code).removesuffix(".0")
    return f"{label} ({spelled})" if label else spelled
