"""The workbench as an analyst uses it, in Chromium."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.builders import clusters, graph

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")
expect.set_options(timeout=20_000)

DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""
SELECT = """(words) => window.find(words)"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, site):
    """Fails its test on a script error, a dialogue, a breach of policy or a request elsewhere."""
    faults = []
    with browser.new_context(base_url=site) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        context.route(
            lambda url: not url.startswith((site, "blob:")),
            lambda route: (faults.append(route.request.url), route.abort()),
        )
        yield page
    assert faults == []


def settle(page):
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")


def press(page, key):
    page.keyboard.press(key)
    settle(page)


def click(page, selector):
    page.locator(selector).first.click()
    settle(page)


def test_dropped_files_are_ingested_and_a_bad_one_is_explained(page, loom):
    page.goto("/")
    page.evaluate(DROP, ["broken.pdf", "not a PDF"])
    page.evaluate(DROP, ["note.md", "# A short note\n\nThe implant beacons to bad-host[.]org."])
    expect(page.locator("#uploads .failed")).to_contain_text("corrupt")
    expect(page.locator("#uploads .done")).to_contain_text("Indicators 1")
    page.get_by_role("link", name="A short note").click()
    expect(page.locator("mark.indicator")).to_have_text("bad-host[.]org")


def test_a_fact_is_read_accepted_corrected_rejected_and_restored(page, loom, moths):
    page.goto(f"/reports/{moths.acme}")
    click(page, "mark:text('Norway')")
    page.reload()
    expect(page.locator("[data-span].lit")).to_have_text("Velvet Moth targets Norway.")
    press(page, "a")
    expect(page.locator(".chosen .badge")).to_have_text("accepted")

    press(page, "k")
    press(page, "c")
    page.get_by_label("Type").select_option("tool")
    click(page, "text=Save")
    assert loom.show("Wickfire", loom.scope([moths.acme]))[0].node.members[0].decision == "correct"
    assert loom.report_graph(moths.acme).nodes()["Wickfire"].type == "tool"

    click(page, "mark.indicator")
    press(page, "r")
    expect(page.locator("mark.indicator")).to_have_count(0)
    expect(page.locator(".tabs [aria-current]")).to_contain_text("Indicators")
    click(page, ".tabs >> text=Rejected")
    expect(page.locator(".record").first).to_contain_text("rejected in decision")
    click(page, "text=Restore")
    expect(page.locator("mark.indicator")).to_have_text("lamp-relay[.]net")


def test_missed_facts_are_added_from_a_selection(page, loom, moths):
    def add(words, kind):
        page.evaluate(SELECT, words)
        click(page, "#add-selection")
        if kind != "Entity":
            page.locator(".additions summary", has_text=kind).first.click()
        return page.locator(".additions details[open]")

    page.goto(f"/reports/{moths.acme}")
    add("Rclone", "Entity").get_by_label("Type").select_option("tool")
    click(page, "text=Add entity")
    expect(page.locator("mark.malware").last).to_have_text("Rclone")

    add("also ran", "Relation").locator("[name='fact.object']").select_option(label="Rclone (tool)")
    page.locator("[name='fact.subject']").select_option("Velvet Moth")
    click(page, "text=Add relation")
    (edge,) = loom.show("Rclone")[0].graph.relations
    assert edge.support[0].evidence[0].text.startswith("Its operators also ran")

    add("also ran", "Technique").get_by_label("ATT&CK id").fill("T9999")
    click(page, "text=Add technique")
    expect(page.locator("#toast.failed")).to_contain_text("cannot stand")


def test_the_queue_is_worked_by_keyboard_with_undo(page, loom, moths):
    before = clusters(loom)
    page.goto("/queue")
    expect(page.locator(".sides")).to_contain_text("Ashen Stoat uses Wickfyre")
    press(page, "m")
    assert ["Wickfire", "Wickfyre"] in clusters(loom)
    press(page, "u")
    assert clusters(loom) == before
    press(page, "d")
    expect(page.get_by_text("Nothing waits")).to_be_visible()
    click(page, "#toast button")
    assert not loom.decisions()


def test_the_graph_is_explored_and_filtered(page, moths):
    page.goto("/graph")
    click(page, ".caption:has-text('2 sources')")
    expect(page.locator("#panel .author").first).to_have_text("Acme Labs")
    expect(page.locator("#panel .author").last).to_have_text("Borealis")
    press(page, "Escape")
    click(page, ".node:has-text('Wickfire') circle >> nth=1")
    click(page, "#type-indicator")
    page.reload()
    expect(page.locator("[data-open]")).to_have_count(1)
    expect(page.locator("[data-open]")).to_contain_text("lamp-relay[.]net")
    page.go_back()
    expect(page.locator("[data-open]", has_text="Norway")).to_be_visible()


def test_a_blocklist_is_downloaded(page, moths):
    page.goto("/export")
    click(page, "text=Blocklist")
    with page.expect_download() as download:
        click(page, "text=Download")
    assert "lamp-relay.net" in Path(download.value.path()).read_text().split()


def test_a_server_that_has_gone_is_reported(page, moths):
    page.goto(f"/reports/{moths.acme}")
    page.context.set_offline(True)
    click(page, "mark")
    expect(page.locator("#toast.failed")).to_contain_text("does not answer")


def test_a_pasted_report_is_coloured_by_verdict(page, loom, moths):
    page.goto("/verify")
    page.get_by_label("The report's text").fill(
        "Velvet Moth targets Norway. Velvet Moth uses a wiper named Snuffer."
    )
    page.get_by_text("Verify the report").click()
    expect(page.locator("[data-verdict=unverified]")).to_contain_text("Snuffer")
    page.reload()
    page.locator("[data-verdict=supported]").click()
    expect(page.locator(".point:target .author").first).to_have_text("Acme Labs")
    assert len(loom.reports()) == 3


def test_planted_markup_stays_text_and_no_address_is_live(page, loom):
    plant = """"'><img src=/planted class=planted onerror=alert(1)></script>{{7*7}}"""
    actor, link = f"Moth{plant}", "https://bad-host.org/a"
    text = f"{actor} uses {link} and Wickfire{plant}. <script>alert(2)</script> See bad-host.org."
    planted = graph(
        text,
        title=f"{link} {plant}",
        publisher=plant,
        source=f"javascript:alert(3)//{plant}",
        threat_actor=actor,
        malware=f"Wickfire{plant}",
        url=link,
        relations=[(actor, "uses", link, plant), (actor, "uses", f"Wickfire{plant}")],
        attachments=[(actor, "T1105")],
    )
    report = loom.add(planted).report.id
    loom.reject(report, f"Wickfire{plant}", note=plant)
    profile = loom.show(actor)[0]
    node, edge = profile.node.id, profile.graph.relations[0].id
    paths = [
        *"/ /entities?type= /decisions /sources /search?q=uses".split(),
        *(f"/reports/{report}?{query}" for query in (f"fact={actor}", "tab=rejected", "tab=add")),
        *(f"/{view}={node}" for view in ("matrix?entity", "export?entity", "graph?node")),
        *(f"/{view}={actor} uses {link}" for view in ("verify?claim", "ask?q")),
        f"/entities/{node}",
        f"/graph?node={node}&edge={edge}",
        f"/entities/unknown{plant}",
    ]
    for path in paths:
        page.goto(path)
        shown = page.locator("main").text_content()
        assert "<img src=/planted" in shown, path
        assert "bad-host.org" not in shown, path
        assert not page.locator(".planted, main script, a[href*=':']").count(), path
        links = page.locator("main a:not(.edge)").all_text_contents()
        assert not any("bad-host" in words for words in links), path
