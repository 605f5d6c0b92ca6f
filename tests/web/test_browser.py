"""The pages in headless Chromium, against a real server."""

import csv
import json
import resource

from playwright.sync_api import expect

from polyseme.entries import Definition, Entry
from polyseme.export import write_entries
from polyseme.review.records import Drafted
from polyseme.review.store import Store

MARKUP = '<img src=x onerror="alert(1)"> are users\' words'


def start_review(page, url):
    page.goto(f"{url}/review")
    page.get_by_label("One on each line").fill("bat")
    page.get_by_role("button", name="Add these words").click()
    table = {"name": "Mine.CSV", "mimeType": "text/csv", "buffer": b"Term;Note\nviolin;soon\n"}
    page.get_by_label("Or a file").set_input_files(table)
    expect(page.locator(".list bdi")).to_have_text(["bat", "violin"])
    page.get_by_role("link", name="Start reviewing").click()
    statuses(page, *["machine-written"] * 3)


def statuses(page, *names):
    expect(page.locator(".senses .tag")).to_contain_text(names)
    expect(page.locator(".senses .tag")).to_have_count(len(names))
    page.wait_for_load_state()  # until which its scripts hear no keys


def write(page, key, text):
    page.keyboard.press(key)
    expect(page.get_by_label("Definition")).to_be_focused()
    page.keyboard.press("Control+a")
    page.keyboard.type(f"{text}\n")


def test_search_review_kill_export_and_judge(page, launch, study, command):
    server = launch("--study", study)
    page.goto(server.url)
    page.get_by_role("combobox").press_sequentially("vio")
    expect(page.get_by_role("option")).to_have_text(["violin"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#definitions .wording").first).to_have_text("noun first sense of violin")
    expect(page.locator("#arrival")).to_have_text("Definitions written: 3.")

    page.get_by_role("button", name="Review this word").click()
    statuses(page, *["machine-written"] * 3)
    page.keyboard.type("arru")  # faster than the server answers
    expect(page.locator("#status")).to_have_text("Undone.")
    statuses(page, "accepted", "rejected", "machine-written")
    write(page, "e", MARKUP)  # whose letters are shortcuts, when nobody is typing
    statuses(page, "accepted", "rejected", "edited")
    write(page, "s", "a fiddle")
    statuses(page, "accepted", "rejected", "edited", "added")
    expect(page.locator(".progress")).to_have_text("1 of 1 word done")

    server.process.kill()
    server.process.wait()
    page.keyboard.press("r")
    expect(page.locator("#alert")).to_contain_text("not saved")
    launch("--study", study, port=server.port)
    page.reload()
    statuses(page, "accepted", "rejected", "edited", "added")
    expect(page.locator(".wording").nth(2)).to_have_text(f"noun {MARKUP}")

    page.keyboard.press("n")
    page.get_by_label("Format", exact=True).select_option("csv")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [(row["word"], row["definition"], row["status"]) for row in rows] == [
        ("violin", "first sense of violin", "accepted"),
        ("violin", MARKUP, "edited"),
        ("violin", "a fiddle", "added"),
    ]

    page.get_by_role("link", name="Judge").click()
    page.get_by_role("link", name="Start").click()
    expect(page.locator(".references li")).to_have_text(["noun a club", "verb hit"])
    keys = {"(noun) a flier": "1jack4\n", "(noun) a small flier": "2jack4\n"}
    for done in range(3):
        expect(page.locator(".progress")).to_have_text(f"{done} of 3 rows done")
        page.wait_for_load_state()
        page.keyboard.type(keys.get(page.locator("#question .wording").inner_text(), "4"))
    expect(page.locator(".verdicts > div")).to_have_text(
        ["system-one0.80 precision", "system-two0.00 precision"]
    )
    scored = json.loads(command("study", "score", study, "--format", "json").out)["systems"]
    assert (scored["system-one"]["precision"], scored["system-one"]["senses"]) == (0.8, 1)


def test_a_second_tab_and_a_full_disk_lose_nothing(page, launch):
    server = launch()
    start_review(page, server.url)
    other = page.context.new_page()
    other.goto(page.url)
    write(page, "e", "from the first tab")
    statuses(page, "edited", "machine-written", "machine-written")

    write(other, "e", "from the second tab")
    expect(other.locator("#alert")).to_contain_text(
        "Not saved. This sense has since been edited elsewhere"
    )
    expect(other.locator(".wording").first).to_have_text("noun from the first tab")
    expect(other.get_by_label("Definition")).to_have_value("from the second tab")
    other.get_by_role("button", name="Replace the newer text").click()
    expect(other.locator(".wording").first).to_have_text("noun from the second tab")
    page.keyboard.press("u")
    expect(page.locator("#alert")).to_contain_text("edited elsewhere")
    expect(page.locator(".wording").first).to_have_text("noun from the second tab")

    limits = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
    page.keyboard.press("a")
    expect(page.locator("#alert")).to_contain_text("Not saved. Cannot write the review")
    statuses(page, "edited", "machine-written", "machine-written")
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)
    page.get_by_role("group", name="Sense 3").get_by_role("button", name="Accept").click()
    statuses(page, "edited", "machine-written", "accepted")


def test_back_and_forward_show_the_review_as_it_is(page, launch):
    start_review(page, launch().url)
    for key, word in (("]", "violin"), ("[", "bat"), ("]", "violin")):
        page.keyboard.press(key)
        expect(page.locator("h1")).to_have_text(word)
    for step, word in ((-1, "bat"), (-1, "violin"), (1, "bat")):
        page.evaluate(f"history.go({step})")
        expect(page.locator("h1")).to_have_text(word)
        page.wait_for_load_state()

    page.get_by_role("link", name="Review").first.click()
    expect(page.locator("#live")).to_have_attribute("data-waiting", "0")
    page.reload()  # a page that has fetched something is not kept
    page.get_by_role("link", name="Start reviewing").click()
    statuses(page, *["machine-written"] * 3)
    page.get_by_role("button", name="Accept").first.click()
    statuses(page, "accepted", "machine-written", "machine-written")
    page.evaluate("history.back()")
    expect(page.locator("#resume")).to_have_text("Carry on")


def test_a_sentences_draft_goes_into_the_review(page, launch):
    entry = Entry("bat", (Definition("noun", "what the sentence means", 0.5),))
    page.route(
        "**/api/define/bat?context=A%20bat*", lambda route: route.fulfill(json=entry.to_dict())
    )
    page.goto(f"{launch().url}/word/bat?context=A bat flew.")
    page.get_by_role("button", name="Review this draft").click()
    statuses(page, *["machine-written"] * 4)
    expect(page.get_by_text("what the sentence means")).to_be_visible()


def test_a_page_left_open_cannot_write_into_another_review(page, launch, tmp_path):
    other = Store(tmp_path / "other.sqlite")
    other.add_drafts([Drafted("mole", [Definition("noun", "never seen", 0.5)])])
    server = launch()
    start_review(page, server.url)
    server.process.kill()
    server.process.wait()
    launch(port=server.port, store=other.path)
    page.keyboard.press("a")
    expect(page.locator("#alert")).to_contain_text("now has another review")
    assert other.entries() == []


def test_every_page_fits_a_phone_behind_the_token(page, launch, study, odd_words):
    server = launch("--study", study, POLYSEME_TOKEN="a-token-for-the-tests")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(server.url)
    page.get_by_label("Token").fill("a-token-for-the-tests")
    page.keyboard.press("Enter")
    for word in odd_words[:-1]:
        page.get_by_role("combobox").fill(word)
        page.keyboard.press("Enter")
        expect(page.locator("#definitions .wording").first).to_have_text(
            f"noun first sense of {word}"
        )
    start_review(page, server.url)
    pages = "/ /word/bat /word/qzx /atom/0 /review /review/next /judge /judge/person-1 /api"
    for address in pages.split():
        page.goto(server.url + address)
        assert page.evaluate("document.documentElement.scrollWidth") == 320, address
    assert all(url.startswith(server.url) and "a-token" not in url for url in requests)


def test_an_exported_page_is_searched_and_its_links_lead_on(page, tmp_path):
    entries = [
        Entry("basin", (Definition(None, "water beside an écluse or a weir", 1),)),
        Entry("écluse", (Definition(None, MARKUP, 1),), variants=("pound-lock",)),
        Entry("weir", ()),
    ]
    with (tmp_path / "glossary.html").open("wb") as file:
        write_entries(entries, file, "html")
    page.goto((tmp_path / "glossary.html").as_uri())
    shown = page.locator("h3:visible")
    page.get_by_role("searchbox").fill("Pound lock")
    expect(shown).to_have_text(["écluse"])
    page.get_by_role("searchbox").fill("ecluse")
    expect(page.locator("output")).to_have_text("2 of 3 terms")
    assert shown.last.bounding_box()["y"] < shown.first.bounding_box()["y"]
    page.get_by_role("link", name="weir").click()
    expect(page.locator(":target h3:visible")).to_have_text("weir")
