import io
import json
import random
import zipfile

import pytest

from explorer.data.errors import InputError
from explorer.data.tables.choose import guess_choice, to_dataset
from explorer.data.tables.read import read_table, read_text
from explorer.data.tables.summary import summary
from explorer.data.tables.table import ReadOptions

CLEAN = "x,y,label\n1.5,-2000,a\n2.25,3,b\n4,5,a\n"
ROWS = CLEAN.partition("\n")[2]
SAVED_OTHERWISE = {
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "blanks": CLEAN.replace(",", "   "),
    "stray spaces": CLEAN.replace(",", " , "),
    "old line ends": CLEAN.replace("\n", "\r"),
    "empty rows and columns": CLEAN.replace("\n", ",,\r\n,,,,\r\n"),
    "titles": "Lab 3,,\nYear,2024,\n\n" + CLEAN,
    "comments": '# 5" nails\n' + CLEAN + "# the end\n",
    "a header in a comment": "# " + CLEAN,
    "units row": "x,y,label\ncm,(kg),\n" + ROWS,
    "units in cells": "x,y,label\n1.5 kg,-$2000,a\n2.25 kg,$3,b\n4 kg,$5,a\n",
    "thousands": CLEAN.replace("-2000", '"-2,000"'),
    "an accountant's minus": CLEAN.replace("-2000", "(2000)"),
    "a total": CLEAN + "Total,-1992,\n",
    "a code fence": f"```csv\n{CLEAN}```\n",
    "Excel's hint": "sep=:\n" + CLEAN.replace(",", ":"),
    "Orange": "x,y,label\nc,c,d\n,,class\n" + ROWS,
    "Weka": "@relation r\n@attribute x real\n@attribute 'y' real\n@attribute label {a,b}\n@data\n"
    + ROWS,
}


def workbook(*rows, far_cell=""):
    def cell(value, place):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
        return f'<c r="{place}"><v>{value}</v></c>'

    cells = "".join(
        f"<row>{''.join(cell(value, 'ABC'[n] + str(line)) for n, value in enumerate(row))}</row>"
        for line, row in enumerate(rows, 1)
    )
    cells += f"<row>{cell(1, far_cell)}</row>" if far_cell else ""
    link = '<Relationships><Relationship Id="a" Type="{}" Target="{}"/></Relationships>'
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    parts = {
        "_rels/.rels": link.format(f"{kinds}/officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": link.format(f"{kinds}/worksheet", "worksheets/sheet1.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{kinds}"><sheets><sheet name="Data" r:id="a"/>'
        "</sheets></workbook>",
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{cells}</sheetData></worksheet>",
    }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(zipfile.ZipInfo(name), xml)
    return content.getvalue()


BOOK = workbook(["x", "y", "label"], [1.5, -2000, "a"], [2.25, 3, "b"], [4, 5, "a"])


@pytest.fixture
def read_bytes(tmp_path):
    def read(content, **options):
        (tmp_path / "a.csv").write_bytes(content)
        return read_table(tmp_path / "a.csv", ReadOptions(**options))

    return read


def columns(table):
    return summary(table)["columns"]


@pytest.mark.parametrize("way", SAVED_OTHERWISE)
def test_a_file_saved_otherwise_reads_like_a_clean_one(way):
    assert columns(read_text(SAVED_OTHERWISE[way])) == columns(read_text(CLEAN))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings(read_bytes, encoding):
    text = CLEAN.replace("label", "Größe")
    assert columns(read_bytes(text.encode(encoding))) == columns(read_text(text))


def test_typeset_minus_signs(read_bytes):
    table = read_bytes(("x,y\n" + "Item A,−1.25\n" * 9).encode())
    assert table.columns[1].numbers[0] == -1.25


def test_a_workbook(read_bytes):
    assert columns(read_bytes(BOOK, sheet="data")) == columns(read_text(CLEAN))
    with pytest.raises(InputError, match="Data"):
        read_bytes(BOOK, sheet="other")
    with pytest.raises(InputError, match="past the limit"):
        read_bytes(workbook(["x"], far_cell="AZ1000000"))


def test_an_ambiguous_comma_needs_the_option():
    text = "x;y\n1,234;5\n2,345;6\n"
    with pytest.raises(InputError, match=r"1,234.*line 2.*--decimal"):
        read_text(text)
    assert read_text(text, "a", ReadOptions(decimal="comma")).columns[0].numbers[0] == 1.234
    assert read_text(text, "a", ReadOptions(decimal="point")).columns[0].numbers[0] == 1234


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("x,y\n", "no rows"),
        (CLEAN + "1,2,a,b\n", "Line 5"),
        (CLEAN + '1,2,"a\n3,4,b\n', "Line 5 opens a quotation"),
        ("1,2\n" * 250_001, "250,000"),
        ("1," * 1001 + "\n", "1,000"),
    ],
    ids=range(6),
)
def test_a_refusal_names_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_text(text)


def test_a_path_that_is_no_file(tmp_path):
    for path in (tmp_path, tmp_path / "absent.csv"):
        with pytest.raises(InputError):
            read_table(path)


def test_progress_can_cancel(tmp_path):
    def cancel(done):
        if done > 0.4:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        read_text(CLEAN, progress=cancel)


def test_damaged_files_are_read_or_refused(read_bytes):
    chance = random.Random(0)
    originals = [BOOK, *(text.encode() for text in SAVED_OTHERWISE.values())]
    scraps = [
        *(bytes([code]) for code in b",;\t \n\r\"'#%-.e0\0\xff{"),
        b"1e999",
        "²".encode(),
        b"",
    ]
    for _ in range(1000):
        content = bytearray(chance.choice(originals))
        for _ in range(chance.randint(1, 6)):
            at = chance.randrange(len(content) + 1)
            content[at : at + chance.choice([0, 1, 1, 20])] = chance.choice(scraps)
        try:
            table = read_bytes(bytes(content), header_row=chance.choice([None, None, None, 0, 2]))
            json.dumps(summary(table), allow_nan=False)
            data = to_dataset(table, guess_choice(table))
            assert len(data) + data.skipped_rows == table.rows
        except InputError as refusal:
            assert "\n" not in str(refusal)
