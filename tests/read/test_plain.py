import textwrap

import pytest

from threatloom.model.errors import InputError
from threatloom.read import decode, looks_english, read_bytes

PARAGRAPHS = [
    "The loader’s operators — a café-themed crew — sent “invoices” to shipping clerks in March. "
    "Each one fetched hxxps://cdn.berth-plan[.]com/a/load.bin from a command-and-control server "
    "and saved it as C:\\Program Files\\Tide Tools\\run.exe on the disk of the machine.",
    "Cinder Heron then moved to the file servers of the company. It used Mimikatz there, and "
    "it stole the documents that the customs team kept in a shared folder.",
]
CLEAN = "\n\n".join(PARAGRAPHS)
HASH = "5b0e9c41d7a3f28c6e1b94d07a5c3e8f21d6b7a94c0e5f3812ab7d6c9e0f4a13"


def read(text, name="report.txt"):
    [report] = read_bytes(text.encode(), name)
    return report


def blocks(text, name="report.txt"):
    report = read(text, name)
    return [(block.kind, report.quote(block)) for block in report.blocks]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encoding_and_line_ends_do_not_matter(encoding, newline):
    [report] = read_bytes(CLEAN.replace("\n", newline).encode(encoding), "REPORT.TXT")
    assert report.text == CLEAN


@pytest.mark.parametrize(
    "text", ["It’s a RAT.", "Café owners paid.", "A “worm” ran – twice.", "ok"]
)
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_one_short_sentence_is_a_report(text, encoding):
    assert read_bytes(text.encode(encoding), "a.txt")[0].text == text


@pytest.mark.parametrize(
    "text", ["a." * 5000, "{}[]|" * 99 + "é", "x\u200b\u200by |\xa0\xa0|"], ids=range(3)
)
def test_noisy_utf8_is_never_taken_for_another_encoding(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize("width", range(50, 121, 7))
def test_hard_wraps_are_undone(width):
    assert read("\n\n".join(textwrap.fill(p, width) for p in PARAGRAPHS)).text == CLEAN


def test_typesetting_characters_are_removed():
    text = "The\xa0ﬁle was en\xadcrypted\u200b by\u202fthe \x1b[31mworm\x1b[0m\0."
    assert read(text).text == "The file was encrypted by the worm."


def test_a_sentence_on_each_line_stays_apart():
    lines = ["The group sent lures to clerks in March.", "It then stole their passwords at night."]
    assert read("\n".join(lines)).text == "\n\n".join(lines)


@pytest.mark.parametrize(
    "listing",
    [
        "berth-plan[.]com\n185.174.102[.]61\nhxxp://berth-plan[.]com/\nquay.example/a",
        f"{HASH[:32]}\n{HASH[32:]}",
        f"{HASH[:40]}\n{HASH[40:]}",
        f"{HASH} the first loader of the group\n{HASH[::-1]} the second loader of the group",
        "C:\\Windows\\Temp\\\nrun.exe",
    ],
)
def test_listings_keep_their_lines(listing):
    wrapped = textwrap.fill(PARAGRAPHS[0], 70)
    assert blocks(f"{wrapped}\n\n{listing}")[-1] == ("table", listing)


@pytest.mark.parametrize(
    ("head", "tail"),
    [
        ("hxxps://berth-", "plan[.]com/a.ps1"),
        ("hxxps://berth-plan[.]com/files/", "stage/two.ps1"),
        ("hxxps://berth-plan[.]com/get.php?", "id=4"),
        ("berth-plan[.]", "com"),
        ("C:\\Users\\", "Public\\run.exe"),
        (HASH[:44], HASH[44:]),
    ],
)
def test_a_value_wrapped_in_a_sentence_is_rejoined(head, tail):
    text = f"The second stage of the malware that we found is {head}\n{tail} and runs in memory."
    assert f" {head}{tail} " in read(text).text


def test_a_hyphen_is_dropped_only_where_the_document_spells_the_word_whole():
    text = (
        "The malware is small. It was built so that the mal-\nware would reach only a few high-\n"
        "value machines in each of the networks."
    )
    assert "the malware would reach only a few high-value machines" in read(text).text


def test_page_numbers_of_a_pdf_dump_do_not_cut_a_sentence():
    text = "The group sent its lures to the clerks of\n\n1/2\n\nseveral ports in March.\n\n2/2\n"
    assert read(text).text == "The group sent its lures to the clerks of several ports in March."


def test_markdown_structure():
    text = """\
        # Tide report

        The **Keelhook** loader is [described here](https://vendor.example/a_(b)).
        ![diagram](/img/a.png)

        - It starts at logon and then waits for a long time before it talks to
          its server.
        - It *hides*.

        Hashes
        ------

        | Name | Hash |
        |---|---|
        | `a.exe` | abc |

        ```sh
        rm *.log  # **all**

        exit
        ```
        """
    assert blocks(textwrap.dedent(text), "a.md") == [
        ("heading", "Tide report"),
        ("paragraph", "The Keelhook loader is described here."),
        (
            "list_item",
            "It starts at logon and then waits for a long time before it talks to its server.",
        ),
        ("list_item", "It hides."),
        ("heading", "Hashes"),
        ("table", "Name | Hash\na.exe | abc"),
        ("code", "rm *.log  # **all**\nexit"),
    ]


@pytest.mark.parametrize(
    "value",
    [
        "C:\\Users\\<user>\\_cache\\.hidden\\[x]\\a_b_c.exe",
        "\\\\host\\share\\*.dll and *.exe",
        "__init__.py",
        "berth[.](com) or hxxp[:]//a[.]b/?x=1&copy=2",
        "[IO.File](path)",
    ],
)
def test_markdown_leaves_indicators_alone(value):
    assert read(f"# Notes\n\nIt wrote {value} there.", "a.md").text.endswith(f" {value} there.")


def test_underscores_are_unescaped_in_a_document_that_escapes_them():
    text = "# Notes\n\nIt ran tide\\_run.exe from HKEY\\_USERS\\Run, see `a\\_b`."
    assert read(text).text.endswith("It ran tide_run.exe from HKEY_USERS\\Run, see a\\_b.")


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b"", "a.txt", "empty"),
        ("It spread.".encode("utf-16-le"), "a.txt", "byte-order mark"),
        (b" \r\n\r\n", "a.txt", "no text"),
        (b"MZ\x90\x00\x03\x00\x00\x00" + bytes(range(256)), "a.txt", "binary|not text"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "a.docx", "encrypted or old"),
        (b"<html>Access denied</html>", "a.pdf", "not the PDF"),
        (b"a" * 10_000_001, "a.txt", "limit of 10,000,000 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_names_the_file_and_the_cause(data, name, cause):
    with pytest.raises(InputError, match=f"^{name}: .*({cause})"):
        read_bytes(data, name)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CLEAN, True),
        (f"{HASH}\n" * 99, True),
        (
            "Die Gruppe hat im März viele Rechnungen an die Mitarbeiter der Häfen gesendet. " * 4,
            False,
        ),
        (
            "Группа рассылала поддельные счета сотрудникам нескольких морских портов весной. " * 4,
            False,
        ),
        ("该组织在三月向多个港口的员工发送了伪造的发票。" * 4, False),
    ],
)
def test_looks_english(text, expected):
    assert looks_english(text) is expected


def test_a_byline_is_no_heading():
    report = read(f"# Tides\n\nPublisher: Acme\n\nPublished: 4 June 2025\n\n{CLEAN}", "a.md")
    assert [block.kind for block in report.blocks[:3]] == ["heading", "paragraph", "paragraph"]
    assert (report.publisher, str(report.published)) == ("Acme", "2025-06-04")
