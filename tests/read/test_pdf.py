import io
import zlib

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from threatloom.model.errors import InputError
from threatloom.read import limits, read_bytes

HASH = "5b0e9c41d7a3f28c6e1b94d07a5c3e8f21d6b7a94c0e5f3812ab7d6c9e0f4a13"


def pdf(*pages, **options):
    """A page is a list of drawing functions and (x, y, text[, font, size]) entries."""
    out = io.BytesIO()
    canvas = Canvas(out, **options)
    for page in pages:
        for entry in page:
            if callable(entry):
                entry(canvas)
            else:
                canvas.setFont(*(entry[3:] or ("Helvetica", 10)))
                canvas.drawString(*entry[:3])
        canvas.showPage()
    canvas.save()
    return out.getvalue()


def column(x, top, *lines):
    return [(x, top - 12 * number, line) for number, line in enumerate(lines)]


def blocks(data):
    [report] = read_bytes(data, "a.pdf")
    return [(block.kind, block.page, report.quote(block)) for block in report.blocks]


def test_paragraphs_run_across_lines_and_pages_without_the_running_text():
    def frame(number):
        return [(72, 810, "Harbour bulletin TLP:AMBER"), (280, 30, f"Page {number} of 2")]

    first = column(
        72,
        130,
        "The malware reached the port in March, and the same mal-",
        "ware soon spread to the machines of the clerks and to the",
    )
    second = column(72, 700, "servers that they use.", "• It logs keys.", "• It takes pictures.")
    title = (72, 700, "Trouble at the port", "Helvetica", 20)
    data = pdf([*frame(1), title, *first], frame(2) + second)
    assert blocks(data) == [
        ("heading", 1, "Trouble at the port"),
        (
            "paragraph",
            1,
            "The malware reached the port in March, and the same malware soon spread to the "
            "machines of the clerks and to the servers that they use.",
        ),
        ("list_item", 2, "It logs keys."),
        ("list_item", 2, "It takes pictures."),
    ]
    [report] = read_bytes(data, "a.pdf")
    assert (report.title, report.tlp) == ("Trouble at the port", "amber")


def test_cells_are_rejoined_within_their_row():
    page = [
        (72, 700, "Hash"),
        (250, 700, "Note"),
        *column(72, 680, HASH[:24], HASH[24:48], HASH[48:]),
        *column(250, 680, "Loader, first", "version"),
    ]
    assert blocks(pdf(page)) == [("table", 1, f"Hash | Note\n{HASH} | Loader, first version")]


def test_two_columns_are_read_one_after_the_other():
    left, right = ["the group sent lures to the"] * 6, ["clerks who work at the port"] * 6
    [(_, _, text)] = blocks(pdf(column(72, 700, *left) + column(320, 700, *right)))
    assert text == " ".join(left + right)


def test_addresses_at_the_top_of_each_page_are_not_running_headers():
    pages = [[(72, 800, f"185.174.102.{number}")] for number in range(1, 7)]
    assert len(blocks(pdf(*pages))) == 6


def test_annotations_links_and_watermarks_are_not_text():
    def extras(canvas):
        canvas.textAnnotation("reviewer's note", Rect=(72, 600, 200, 620))
        canvas.linkURL("https://vendor.example/", (72, 700, 200, 712))
        canvas.rotate(45)
        canvas.drawString(400, 100, "TLP:RED")

    [report] = read_bytes(pdf([(72, 700, "The worm spread."), extras]), "a.pdf")
    assert (report.text, report.tlp) == ("The worm spread.", "red")


def test_a_link_drawn_apart_returns_to_its_line_and_code_keeps_its_lines():
    page = [
        (119, 700, "a.exe"),
        (72, 600, "if (a) {", "Courier", 10),
        (72, 588, "}", "Courier", 10),
    ]
    page += [(72, 700, "It dropped"), (147, 700, "on the disk.")]
    assert blocks(pdf(page)) == [
        ("code", 1, "if (a) {\n}"),
        ("paragraph", 1, "It dropped a.exe on the disk."),
    ]


def picture(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (9, 9))), 0, 0, 500, 800)


def bomb():
    packed = zlib.compress(b" " * (limits.MARKUP_BYTES + 1), 1)
    return b"%PDF-1.4\n1 0 obj\n<</Filter/FlateDecode>>stream\n" + packed + b"\nendstream"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: pdf([picture, (72, 30, "Scanned copy")]), "scanned"),
        (lambda: pdf([(72, 700, "Secret")], encrypt="password"), "encrypted"),
        (lambda: pdf([(72, 700, "Cut short")])[:300], "corrupt"),
        (lambda: pdf([]), "no text"),
        (lambda: pdf(*[[]] * (limits.PAGES + 1)), "2,000 pages"),
        (bomb, "unpacked bytes"),
    ],
)
def test_unreadable_files_name_their_cause(make, cause):
    with pytest.raises(InputError, match=cause):
        read_bytes(make(), "a.pdf")


def test_a_scanned_page_among_others_is_reported(run, tmp_path):
    page = [(72, 700, "The group sent a loader to the clerks of the port.")]
    (path := tmp_path / "a.pdf").write_bytes(pdf(page, [picture], page))
    assert "only pictures were not read (2)" in run("extract", path).err
