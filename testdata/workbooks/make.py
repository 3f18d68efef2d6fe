"""Makes the workbooks beside it with openpyxl 3.1, XlsxWriter 3.3, pandas 3 and LibreOffice.

hidden-sheet.xlsx and summary-sheet.xlsx are inputs.
judging-released.xlsx is an input: `xrel pool --workbooks` of commit 327b072 wrote it.
"""
import shutil
import subprocess
import tempfile
from pathlib import Path

import openpyxl
import pandas
import xlsxwriter


def save_with_openpyxl(path, **rows_by_sheet):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in rows_by_sheet.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)


def resave_with_libreoffice(source, target):
    with tempfile.TemporaryDirectory() as directory:
        profile = f"-env:UserInstallation={Path(directory, 'profile').as_uri()}"
        subprocess.run(["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", directory, source], check=True)
        shutil.copyfile(Path(directory, source), target)


GRADES = [["a", 0, 1], ["b", 2, 2], ["c", 1, 1], ["d", 2, 0]]
HEADER = ["document", "ann", "bob"]

# XlsxWriter stores 0 as the value of each formula.
with xlsxwriter.Workbook("placeholder.xlsx") as book:
    sheet = book.add_worksheet("grades")
    sheet.write_row(0, 0, HEADER)
    for index, row in enumerate(GRADES, 1):
        sheet.write_row(index, 0, [*row[:2], f"=B{index + 1}"])

# openpyxl stores no value.
save_with_openpyxl("formulas.xlsx", grades=[HEADER] + [[*row[:2], f"=B{line}"] for line, row in enumerate(GRADES, 2)], notes=[["Second round"]])
resave_with_libreoffice("formulas.xlsx", "calculated.xlsx")
save_with_openpyxl(
    "unused.xlsx",
    grades=[HEADER + ["match"]] + [row + [f"=B{line}=C{line}"] for line, row in enumerate(GRADES, 2)] + [["Total", "=SUM(B2:B5)", "=SUM(C2:C5)"]],
    statistics=[["statistic", "value"], ["least", "=MIN(grades!B2:B5)"], ["greatest", "=MAX(grades!B2:B5)"], ["spread", "=B3-B2"]],
)
save_with_openpyxl("topics.xlsx", topics=[["id", "query", "length"], [1, "honey", "=LEN(B2)"]])
save_with_openpyxl("run.xlsx", run=[["topic", "document", "score", "check"], [1, "b", 2, "#N/A"], [1, "a", 1, "#REF!"]])
save_with_openpyxl("values.xlsx", values=[["rank", "document", "share"], [7, "a", "=A2/10"], [8, "b", "=A3/10"]])
save_with_openpyxl("unnamed.xlsx", grades=[HEADER] + [row + [row[1]] for row in GRADES])

frame = pandas.DataFrame({"document": ["a", "b"], "grade": [1, 0], "comment": ["#DIV/0!", "clear"], "label": [1, "#N/A"]})
frame.to_excel("errors.xlsx", sheet_name="grades", index=False, engine="openpyxl")

# An assessor merges the grade cells of each topic, renames the sheet, and saves.
book = openpyxl.load_workbook("judging-released.xlsx")
sheet = book["judgments"]
sheet["D2"], sheet["D5"], sheet.title = 2, 0, "done"
sheet.merge_cells("D2:D4")
sheet.merge_cells("D5:D7")
book.save("judging-merged.xlsx")
resave_with_libreoffice("judging-merged.xlsx", "judging-merged.xlsx")
