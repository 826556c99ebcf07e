"""Settings declared once, on a dataclass, for forms, `--set`, projects and the manual."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from numbers import Real
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.wording import listed

T = TypeVar("T")

_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_LARGEST_WHOLE = 2**63 - 1


@dataclass(frozen=True, eq=False)
class Param:
    """Annotates a field of type int, float, bool, str or Literal; `| None` adds "automatic"."""

    label: str
    help: str
    minimum: float | None = None
    maximum: float | None = None
    above: float | None = None
    """An exclusive lower bound."""
    share: bool = False
    """Whether 0.05 is shown as 5%, and may be given so."""
    advanced: bool = False
    captions: Mapping[str, str] | None = None
    """What the form calls each choice."""
    only_if: tuple[str, tuple[Any, ...]] | None = None
    """Another setting's name, and its values under which this one has an effect."""


Seed = Annotated[
    int, Param(tr("Seed"), tr("The same seed gives the same answer."), minimum=0, advanced=True)
]


@dataclass(frozen=True)
class Setting:
    """One annotated field."""

    name: str
    param: Param
    default: Any
    kind: type
    """int, float, bool or str; `object` for a field that takes only an array."""
    choices: tuple[str, ...]
    optional: bool
    takes_array: bool

    def accept(self, value: Any) -> Any:
        """The value, read from text if need be and checked against its bounds."""
        if self.optional and (value is None or self._means_automatic(value)):
            return None
        if self.takes_array and not isinstance(value, str | Real | NoneType):
            return value
        if self.choices:
            return self._accept_choice(value)
        if self.kind is bool:
            return _TRUTHS[self._one_of(list(_TRUTHS), value, tr("true or false"))]
        if self.kind in (int, float):
            return self._accept_number(value)
        if self.kind is not str:
            raise self._refusal(tr("an array"), value)
        return str(value)

    def _means_automatic(self, value: Any) -> bool:
        return self.kind is not str and isinstance(value, str) and value.lower() in ("", "auto")

    def _accept_choice(self, value: Any) -> str:
        return self._one_of(list(self.choices), value, listed(self.choices, 20, "or"))

    def _one_of(self, allowed: list[str], value: Any, wanted: str) -> str:
        spelling = str(value).strip().lower()
        if spelling not in allowed:
            raise self._refusal(wanted, value)
        return spelling

    def _accept_number(self, value: Any) -> float:
        wanted = tr("a whole number") if self.kind is int else tr("a number")
        try:
            percent = self.param.share and isinstance(value, str) and value.endswith("%")
            amount = float(value[:-1]) / 100 if percent else float(value)
        except (TypeError, ValueError, OverflowError):
            raise self._refusal(wanted, value) from None
        if math.isnan(amount) or (self.kind is int and not amount.is_integer()):
            raise self._refusal(wanted, value)
        low, above = self.param.minimum, self.param.above
        high = self.param.maximum or (_LARGEST_WHOLE if self.kind is int else math.inf)
        if low is not None and amount < low:
            raise self._refusal(tr("at least {bound:g}", bound=low), value)
        if above is not None and amount <= above:
            raise self._refusal(tr("more than {bound:g}", bound=above), value)
        if amount > high:
            raise self._refusal(tr("at most {bound:g}", bound=high), value)
        if self.kind is float:
            return amount
        return value if type(value) is int else int(amount)

    def _refusal(self, wanted: str, value: Any) -> CoveyError:
        return CoveyError(
            tr(
                "{label} ({name}) must be {wanted}, not “{value}”.",
                label=self.param.label,
                name=self.name,
                wanted=wanted,
                value=value,
            )
        )


@cache
def _settings_of(owner: Any) -> dict[str, Setting]:
    hints = get_type_hints(owner, include_extras=True)
    found = {}
    for field in fields(owner):
        if get_origin(hints[field.name]) is not Annotated:
            continue
        declared, param = get_args(hints[field.name])
        options = get_args(declared) if get_origin(declared) in (Union, UnionType) else (declared,)
        literals = [each for each in options if get_origin(each) is Literal]
        plain = [each for each in options if each in (int, float, bool, str)]
        optional = NoneType in options
        found[field.name] = Setting(
            name=field.name,
            param=param,
            default=field.default,
            kind=str if literals else next(iter(plain), object),
            choices=tuple(choice for each in literals for choice in get_args(each)),
            optional=optional,
            takes_array=len(options) > len(literals) + len(plain) + optional,
        )
    return found


def settings_of(owner: type) -> Mapping[str, Setting]:
    """A dataclass's annotated fields, by name, in their order."""
    return _settings_of(owner)


def values_of(instance: Any) -> dict[str, Any]:
    return {name: getattr(instance, name) for name in settings_of(type(instance))}


def build(owner: type[T], values: Mapping[str, Any], title: str = "") -> T:
    """An instance of `owner` from values or their spellings, each of them checked."""
    settings = settings_of(owner)
    for name in values.keys() - settings.keys():
        raise CoveyError(
            tr(
                "{owner} has no setting called “{name}”. It has {settings}.",
                owner=title or tr("This"),
                name=name,
                settings=listed(list(settings), 20),
            )
        )
    return owner(**{name: settings[name].accept(value) for name, value in values.items()})
