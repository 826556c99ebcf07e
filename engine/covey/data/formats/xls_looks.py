"""Number formats and hidden rows and columns of an xls sheet, which calamine does not give."""

import io

import numpy as np

from covey.data.content import Looks
from covey.data.formats.xlsx_looks import BUILT_IN_FORMATS


def xls_looks(data: bytes, name: str) -> Looks:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=data,
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,
        logfile=io.StringIO(),
    )
    sheet, looks = book.sheet_by_name(name), Looks()
    codes = {key: each.format_str or "" for key, each in book.format_map.items()}
    codes |= dict.fromkeys((14, 22), "")  # dates as the reader's own country writes them
    codes = BUILT_IN_FORMATS | codes
    places = np.array([looks.place_of(codes.get(xf.format_key, "")) for xf in book.xf_list])
    for row in range(sheet.nrows):
        for column in range(sheet.row_len(row)):
            if place := places[sheet.cell_xf_index(row, column)]:
                looks.column(column, sheet.nrows)[row] = place
    looks.hidden_rows = [row for row, each in sheet.rowinfo_map.items() if each.hidden]
    looks.hidden_columns = {column for column, each in sheet.colinfo_map.items() if each.hidden}
    return looks
