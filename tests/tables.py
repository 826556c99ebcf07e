"""Small tables written out in a test, and read back."""

from pathlib import Path

import openpyxl

from covey.core.monitor import Monitor
from covey.data.options import ReadOptions
from covey.data.reading import read_table

FAULTS = Path(__file__).parent / "faults" / "values"


def read(source, **options):
    """A dataset from a path, from bytes, or from text as if pasted."""
    source = source.encode() if isinstance(source, str) else source
    return read_table(source, ReadOptions(**options), Monitor())


def column_of(*cells, name="v", **options):
    """The column that some cells make in a tab-separated file, and the file's notices."""
    text = f"k\t{name}\n" + "".join(f"r{row}\t{cell}\n" for row, cell in enumerate(cells))
    dataset = read(text, header=1, skip=0, footer=0, **options)
    return dataset.table.column(name), said(dataset)


def rows_of(dataset):
    """Every cell as typed, row by row."""
    columns = [column.texts(range(len(dataset))) for column in dataset.table.columns]
    return [list(row) for row in zip(*columns, strict=True)]


def said(dataset):
    return " ".join(notice.text for notice in dataset.notices)


def save_workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


ORDERS = """customer,order,day,status,kind,amount
C1,1,2025-01-05,Paid,tea,10.5
C1,1,2025-01-05,Paid,cake,19.5
C1,2,2025-02-01,Cancelled,tea,1000.5
C1,3,2025-03-01,Paid,tea,30
C2,4,2025-01-20,Paid,cake,5.5
C2,5,2025-03-11,Paid,cake,7.5
C3,6,2025-02-14,Paid,tea,2.5
"""
