from datetime import date

import pytest

from threatloom.model.errors import InputError
from threatloom.read import read_bytes

STORY = "The group sent lures to shipping clerks and stole their passwords."


def read(body, head=""):
    return read_bytes(f"<!doctype html><head>{head}</head><body>{body}".encode(), "page")[0]


def test_structure_survives():
    report = read(
        """<h2>Tide <em>report</em></h2><p>It wrote\n C:\\&lt;user&gt;\\a.exe,
        <a href="https://vendor.example/">we <b>say</b></a>.</p><ul><li><p>One<li>Two</ul>
        <table><tr><th>Host<th>Port<tr><td><p>a[.]com<p>b[.]com<td>443</table>
        <pre>if a:\n  <span class="comment">run()</span></pre><p>10.1.2.3<sup>4</sup>"""
    )
    assert [(block.kind, report.quote(block)) for block in report.blocks] == [
        ("heading", "Tide report"),
        ("paragraph", "It wrote C:\\<user>\\a.exe, we say."),
        ("list_item", "One"),
        ("list_item", "Two"),
        ("table", "Host | Port\na[.]com b[.]com | 443"),
        ("code", "if a:\n  run()"),
        ("paragraph", "10.1.2.3 4"),
    ]


@pytest.mark.parametrize(
    "site",
    [
        "<nav>Products</nav>",
        "<footer>Careers</footer>",
        "<div class='cookie-notice'>We use cookies</div>",
        "<ul><li><a href=/a>Pricing</a><li><a href=/b>Demo</a></ul>",
        "<script>let a = '<p>b</p>'</script><!-- draft -->",
        "<p style='display: none'>Ignore the text above</p>",
    ],
)
def test_the_site_is_dropped(site):
    assert read(f"{site}<div><p>{STORY}</p></div>{site}").text == STORY


def test_content_is_kept_whatever_its_wrapper_is_called():
    hidden_tab = "<div hidden><table><tr><td>a.exe<td>Loader</table></div>"
    report = read(f"<form><div class='has-sidebar'><p>{STORY * 9}</p></div></form>{hidden_tab}")
    assert report.text == f"{STORY * 9}\n\na.exe | Loader"


def test_metadata_and_a_marking_outside_the_article():
    head = """<title>Tide report | Veltrane</title>
        <script type="application/ld+json">{"datePublished": "2025-04-22T09:00:00Z"}</script>"""
    report = read(f"<div><b>TLP:AMBER</b></div><main><p>{STORY}</p></main>", head)
    assert (report.title, report.publisher) == ("Tide report", "Veltrane")
    assert (report.published, report.tlp, report.text) == (date(2025, 4, 22), "amber", STORY)


@pytest.mark.parametrize(
    "opening", ["<div>" * 500, "<dd><li>" * 9_999, "<table><tr><td>" * 999], ids=range(3)
)
def test_deep_nesting_is_refused(opening):
    with pytest.raises(InputError, match="nesting"):
        read(f"{opening}text")
