"""Reading a new file's columns as those of a saved table were read."""

from covey.data.columns import retyped
from covey.data.table import Column, Table


def column_like(saved: Column, table: Table) -> Column:
    """The column of `table` that has the name of `saved`, with the same meaning."""
    return retyped(table.column(saved.name), saved.shown_type)


def table_like(saved: Table, table: Table) -> Table:
    """Every column that `saved` also has, read as it was there. The others stay as they are."""
    known = {column.name: column for column in saved.columns}
    columns = [column_like(known[c.name], table) if c.name in known else c for c in table.columns]
    return Table(tuple(columns), table.notices, table.hidden_rows)
