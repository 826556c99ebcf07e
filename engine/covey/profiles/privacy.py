"""Which columns may be described, and which would give away who or what a row is."""

import re

import numpy as np

from covey.data.names import words_in
from covey.prepare.prepared import PlannedColumn
from covey.prepare.reasons import NOT_MEASURES

_MOST_LEVELS = 1_000
_FEW_LEVELS = 12
_PEOPLE = {
    "name", "surname", "lastname", "firstname", "fullname", "username", "email", "mail", "phone",
    "mobile", "address", "patient", "customer", "client", "person", "employee", "student", "user",
    "respondent", "participant", "subject", "member", "nachname", "vorname", "nom", "nombre",
    "姓名", "名字", "电话", "邮箱", "地址", "客户", "患者",
}  # fmt: skip
_CONTACT = re.compile(r"\S+@\S+\.\w+|\+?\d[\d ()-]{8,}\d")


def identifies(planned: PlannedColumn) -> bool:
    """Whether its cells name rows: identifiers, free text, and categories that are really names."""
    column = planned.column
    if planned.role == "name" or column.type in ("identifier", "text"):
        return True
    if column.type != "category" or column.codes is None or column.answers:
        return False
    counts = np.bincount(column.codes + 1, minlength=len(column.levels) + 1)[1:]
    counts = counts[counts > 0]
    if len(counts) > 3 and np.count_nonzero(counts <= 2) > counts.sum() / 4:
        return True
    if any(_CONTACT.fullmatch(level) for level in column.levels[:20]):
        return True
    words = [word for word in words_in(planned.name) if word not in ("id", "no", "full")]
    if not words or words[-1] not in _PEOPLE:
        return False
    # “Customer” may hold “New” and “Returning”, and “Region name” a few regions.
    personal = {*words} <= _PEOPLE | {"first", "last"} and "name" in "".join(words)
    return personal or len(counts) > _FEW_LEVELS


def describes(planned: PlannedColumn) -> bool:
    """Whether it belongs in profiles and cross-tabs."""
    column = planned.column
    if planned.role == "weight" or column.answers == "several" or column.missing.all():
        return False
    if planned.role != "use" and (planned.reason in NOT_MEASURES or column.hidden):
        return False
    return len(column.levels) <= _MOST_LEVELS and not identifies(planned)
