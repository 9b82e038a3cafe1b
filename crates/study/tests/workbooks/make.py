"""Write the workbooks beside this file. Needs `pip install xlsxwriter xlwt`."""

from pathlib import Path

import xlsxwriter  # type: ignore
import xlwt  # type: ignore

HERE = Path(__file__).parent

book = xlsxwriter.Workbook(HERE / "formats.xlsx")
tab = book.add_worksheet()
tab.merge_range("A1:E1", "Name of the campaign")
tab.merge_range("A2:A3", "Name")
tab.merge_range("B2:C2", "Attack")
tab.merge_range("D2:E2", "Defence")
tab.write_row("B3", ["Weapon", "Chance", "Load", "Armor"])
tab.write_column("A4", ["one", "two", "three"])
tab.write("B4", 2, book.add_format({"num_format": '0"d1"'}))
tab.write("B5", 1, book.add_format({"num_format": r"\3\d0"}))
tab.write("C4", 0.6, book.add_format({"num_format": "0%"}))
tab.write("D4", 0.25, book.add_format({"num_format": "0%"}))
tab.write("D5", 3, book.add_format({"num_format": '0" lb"'}))
tab.merge_range("E4:E5", 14)
tab.write_formula("C5", "=4+5", None, 9)
tab.write_formula("E6", "=4+5")
book.close()

old = xlwt.Workbook()
tab = old.add_sheet("Sheet1")
for row, cells in enumerate(
    [["Name", "Weapon", "Chance"], ["one", "2d1", 60], ["two", "3d1", 9], ["three", "d1"]]
):
    for column, cell in enumerate(cells):
        tab.write(row, column, cell)
tab.write(3, 2, 0.6, xlwt.easyxf(num_format_str="0%"))
tab.write(0, 3, "Armor")
tab.write_merge(1, 2, 3, 3, 14)
tab.write(4, 0, "four")
tab.write(4, 3, xlwt.Formula("4+5"))
tab.write(5, 0, "five")
tab.write(5, 1, 2, xlwt.easyxf(num_format_str='0"d6"'))
old.save(HERE / "old.xls")
