import io
import zipfile

import docx
import pytest

from threatloom.model.errors import InputError
from threatloom.read import limits, read_bytes

NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def archive(**members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        for name, body in members.items():
            file.writestr(f"word/{name}.xml", f"<w:root {NAMESPACE}>{body}</w:root>")
    return out.getvalue()


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def test_structure_and_the_marking_in_the_header():
    document, out = docx.Document(), io.BytesIO()
    document.sections[0].header.paragraphs[0].text = "TLP:AMBER+STRICT"
    document.add_heading("Trouble at the port")
    document.add_paragraph("It logs keys.", style="List Bullet")
    host, note = document.add_table(1, 2).rows[0].cells
    host.text, note.text = "a[.]com", "C2\nserver"
    document.save(out)
    [report] = read_bytes(out.getvalue(), "a.docx")
    assert [(block.kind, report.quote(block)) for block in report.blocks] == [
        ("heading", "Trouble at the port"),
        ("list_item", "It logs keys."),
        ("table", "a[.]com | C2 server"),
    ]
    assert (report.title, report.publisher) == ("Trouble at the port", None)
    assert report.tlp == "amber+strict"


def test_tracked_changes_text_boxes_and_footnotes():
    box = f"<w:txbxContent><w:p>{run('Boxed.')}</w:p></w:txbxContent>"
    body = (
        f"<w:p>{run('It used ')}<w:del>{run('Old')}</w:del><w:ins>{run('New.')}</w:ins>"
        f"<w:Choice>{box}</w:Choice><w:Fallback>{box}</w:Fallback></w:p>"
    )
    data = archive(document=body, footnotes=f"<w:p>{run('Noted.')}</w:p>", comments=run("Hm"))
    assert read_bytes(data, "a.docx")[0].text == "It used New.\n\nBoxed.\n\nNoted."


def test_a_table_converted_from_pdf_gets_its_rows_back():
    def row(*texts, rule=""):
        borders = f"<w:tcPr><w:tcBorders><w:right/>{rule}</w:tcBorders></w:tcPr>"
        cells = (f"<w:tc>{borders}<w:p>{run(text)}</w:p></w:tc>" for text in texts)
        return f"<w:tr>{''.join(cells)}</w:tr>"

    rows = row("Run", "HKCU\\Software") + row("key", "\\Tide") + row("", "", rule="<w:bottom/>")
    data = archive(document=f"<w:tbl>{rows}{row('Task', 'Daily')}</w:tbl>")
    assert read_bytes(data, "a.docx")[0].text == "Run key | HKCU\\Software\\Tide\nTask | Daily"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: archive(document=" " * limits.MARKUP_BYTES), "unpacked"),
        (lambda: archive(document="<w:tbl>" * 999 + "</w:tbl>" * 999), "nesting"),
        (lambda: archive(document='<!DOCTYPE a [<!ENTITY b "c">]>'), "entities"),
        (lambda: archive(document="<w:p>"), "corrupt"),
        (lambda: archive(document=run("a"))[:60], "corrupt"),
        (lambda: archive(sheet=""), "not a Word document"),
    ],
)
def test_unreadable_files_name_their_cause(make, cause):
    with pytest.raises(InputError, match=cause):
        read_bytes(make(), "a.docx")
