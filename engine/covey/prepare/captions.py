"""What users read for a column's role and its type."""

from covey.core.messages import tr
from covey.data.table import ShownType
from covey.prepare.settings import Role

ROLE_TITLES: dict[Role, str] = {
    "use": tr("Cluster on it"),
    "label": tr("Label"),
    "name": tr("Row name"),
    "weight": tr("Row weight"),
    "ignore": tr("Not used"),
}
TYPE_TITLES: dict[ShownType, str] = {
    "number": tr("Number"),
    "ordered": tr("Ordered"),
    "yes-no": tr("Yes or no"),
    "category": tr("Category"),
    "text": tr("Text"),
    "date": tr("Date"),
    "identifier": tr("Identifier"),
}
