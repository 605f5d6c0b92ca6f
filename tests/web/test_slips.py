"""Slips of the hand and of the network, in a browser. None may cost any work."""

import json
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

import polyseme
from polyseme.entries import Definition, Entry
from polyseme.review.records import Drafted
from polyseme.review.store import Store
from polyseme.senses.usages import credited
from polyseme.web.judging import Study


@pytest.fixture
def review(page, serve):
    """A server with three drafted words, and a tab on the first."""
    server = serve()
    server.store.add_words(["bat", "jam", "violin"])
    server.bench.drafter.step()
    page.goto(f"{server.url}/review/words/1")
    return server


@contextmanager
def slow_saves(page):
    """No change reaches the server until the block ends."""
    held, holding = [], True

    def hold(route):
        held.append(route) if holding else route.continue_()

    page.route("**/api/**", hold)
    yield
    holding = False
    for route in held:
        route.continue_()


def lose_next_answer(page):
    """The route stays, since ending it can let the request that it holds go through."""
    lost = []

    def handle(route):
        if lost or route.request.method == "GET":
            return route.continue_()
        lost.append(route.fetch())
        return route.abort()

    page.route("**/api/**", handle)


def button(page, name):
    return page.get_by_role("button", name=name).first


def expect_statuses(page, *names):
    expect(page.locator(".senses .tag")).to_contain_text(names)


def senses(server, word=1):
    return [(item.status, item.text) for item in server.store.word(word).items]


def listed(server):
    return [word.word for word in server.store.words()]


def test_undo_brings_back_a_removed_word_and_spares_the_edit_before(page, review):
    page.keyboard.type("e, mine\n]")
    expect(page.locator("h1")).to_have_text("jam")
    button(page, "Remove word").click()
    expect(page.locator("h1")).to_have_text("violin")
    button(page, "Undo").click()
    expect(page.locator("h1")).to_have_text("jam")
    assert listed(review) == ["bat", "jam", "violin"]
    assert senses(review)[0] == ("edited", "first sense of bat, mine")


def test_a_second_click_is_no_second_action(page, review):
    def double_click(name, redrawn):
        button(page, name).hover()
        page.mouse.down()
        page.mouse.up()
        redrawn()
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)

    double_click("Remove word", lambda: expect(page.locator("h1")).to_have_text("jam"))
    with slow_saves(page):
        for _ in range(2):
            button(page, "Remove word").click()
    expect(page.locator("h1")).to_have_text("violin")
    double_click("Reject", lambda: expect_statuses(page, "rejected"))
    page.keyboard.press("a")
    expect_statuses(page, "rejected", "accepted", "machine-written")
    assert listed(review) == ["violin"]


def test_a_second_enter_overwrites_no_other_tabs_text(page, review):
    review.store.decide(1, 0, "edit", "theirs")
    page.keyboard.type("e, mine")
    for _ in range(2):
        with page.expect_response("**/api/review/senses/1") as answer:
            page.keyboard.press("Enter")
        assert answer.value.status == 409
        expect(page.locator("#alert")).to_contain_text("“bat”: Not saved. This sense has since")
        page.locator("#alert").click()
        page.get_by_label("Definition").focus()
    assert senses(review)[0] == ("edited", "theirs")
    expect(page.get_by_label("Definition")).to_have_value("first sense of bat, mine")


def test_cancelling_the_question_removes_nothing(page, review):
    page.keyboard.type("sa club")
    button(page, "Remove word").click()
    page.get_by_label("Definition").press("Enter")
    expect(page.locator(".senses .tag").last).to_contain_text("added")
    assert senses(review)[-1] == ("added", "a club")


def test_keys_typed_during_a_slow_save_land_where_they_were_meant(page, review):
    with slow_saves(page):
        page.keyboard.type("asa rare sorx")
        page.keyboard.press("Backspace")
        page.keyboard.type("t\n]r")
    expect_statuses(page, "rejected", "machine-written", "machine-written")
    assert [status for status, _ in senses(review)] == [
        "accepted",
        *["machine-written"] * 2,
        "added",
    ]
    assert senses(review)[-1][1] == "a rare sort"


def test_loading_gaps_says_how_many_drafts_were_new(page, review):
    gaps = Entry("bat", (Definition("noun", "a club", 0.8), Definition("verb", "blink", 0.7)))
    page.goto(f"{review.url}/review")
    for said in ("Added 2 drafts.", "All of that is already on the list."):
        page.get_by_label("One on each line").fill(json.dumps(gaps.to_dict()))
        button(page, "Add these words").click()
        expect(page.locator("#status")).to_have_text(said)
        expect(page.get_by_label("One on each line")).to_be_empty()


def test_a_refusal_gives_its_true_cause_and_its_word(page, review):
    alert, heading = page.locator("#alert"), page.locator("h1")
    page.keyboard.type("a]")
    expect(heading).to_have_text("jam")
    review.store.decide(1, review.store.word(1).items[0].revision, "reject")
    page.keyboard.press("u")
    expect(alert).to_contain_text("“bat”: Not saved. This sense has since been rejected")
    expect(heading).to_have_text("bat")

    lose_next_answer(page)
    page.keyboard.press("a")
    expect(alert).to_contain_text("“bat”: Perhaps not saved")
    page.keyboard.press("a")
    expect(alert).to_contain_text("“bat”: your last change was saved after all")
    expect_statuses(page, "rejected", "accepted", "machine-written")
    page.keyboard.press("u")
    expect_statuses(page, "rejected", "machine-written", "machine-written")

    page.keyboard.press("]")
    expect(heading).to_have_text("jam")
    review.bench.batcher.close()
    Store(review.store.path, "rebuilt").fill([Drafted("jam", [Definition(None, "new", 0.5)])])
    page.keyboard.press("a")
    expect(alert).to_contain_text("“jam”: Not saved. This draft has been replaced, since the model")


def test_judging_takes_the_keys_as_they_were_meant(page, serve, study):
    sheet = study / "sheets/person-1.csv"
    server, progress = serve(study=Study(study)), page.locator(".progress")
    page.goto(f"{server.url}/judge/person-1")
    with slow_saves(page):
        page.keyboard.type("142box, container\n")
    expect(progress).to_have_text("2 of 3 rows done")
    page.get_by_text("Correct", exact=True).click()
    page.keyboard.type("kick\n")
    expect(page.locator("h1")).to_have_text("Scores")
    assert [(row.label, row.sense) for row in Study(sheet).rows("person-1")] == [
        (4, ""),
        (2, "box / container"),
        (1, "kick"),
    ]


def test_a_sheet_with_no_key_keeps_its_own_cells_and_ends_in_done(page, serve, tmp_path):
    sheet = tmp_path / "mine.csv"
    text = "\ufeffid,word,definition,label,sense,errors,mood\n\nb,bat,a hat,{},,,-1\n"
    sheet.write_text(text.format(""), "utf-8")
    page.goto(f"{serve(study=Study(sheet)).url}/judge/mine")
    page.keyboard.press("4")
    expect(page.locator("h1")).to_have_text("Done")
    assert sheet.read_text("utf-8") == text.format(4)
    page.get_by_role("link", name="Look over the rows").click()
    expect(page.locator("#question")).to_contain_text("a hat")


def test_one_judges_broken_sheet_stops_no_other(page, serve, study):
    folder = study / "sheets"
    text = (folder / "person-1.csv").read_text("utf-8")
    sheets = {
        "person-2.csv": text.splitlines()[0],
        "person-3.csv": "id,word,definition,label,sense,errors\nb,bat,a flier,7,,\n",
        "person-4.csv": text,
        "person-5.csv": text,
    }
    for name, content in sheets.items():
        (folder / name).write_text(content, "utf-8")
    copy = shutil.copy(folder / "person-5.csv", folder / "person-5.tsv")
    server = serve(study=Study(study))
    (folder / "person-4.csv").unlink()
    page.goto(f"{server.url}/judge")
    problems = ["not a blind sheet", "unknown label '7'", "is missing", "5.csv and person-5.tsv"]
    expect(page.locator(".sheets .warning")).to_contain_text(problems)
    copy.unlink()
    page.reload()
    expect(page.get_by_role("link", name="Start")).to_contain_text(["person-1", "person-5"])


def test_sentences_are_checked_credited_and_gone_back_to(page, serve, ne_folder):
    def entries(queries, keep_all):
        [query] = queries
        draft = Definition("noun", query.usages[0].text, 0.9, (0,))
        draft = credited(model.space, query.word, draft, query.filter(model.space))
        return [Entry(query.word, (draft,))]

    model = polyseme.load(ne_folder, cache=False)
    model.pipeline.entries = entries
    server, box = serve(model), page.get_by_label("In a sentence")
    server.bench.has_language_model = True
    page.goto(f"{server.url}/word/owl?context=An owl and a fox")
    expect(page.locator("#definitions .badge")).to_have_text(["A"], ignore_case=True)
    box.fill("An owl and a violin")
    box.press("Enter")
    expect(page.locator("#definitions .wording")).to_contain_text("violin")
    expect(page.locator("#definitions .sources")).to_have_count(0)
    page.evaluate("history.back()")
    expect(page.locator("#definitions .wording")).to_contain_text("fox")
    expect(box).to_have_value("An owl and a fox")
    box.fill("A fox alone")
    box.press("Enter")
    expect(page.locator("#failure")).to_contain_text("does not use 'owl'")


def test_signing_in_leads_to_the_page_that_was_asked_for(page, serve):
    token = "a-token-for-the-tests"
    url = serve(token=token).url
    page.goto(f"{url}/word/and%2For?all=true")
    for typed in ("wrong", token):
        with page.expect_navigation():
            page.get_by_label("Token").fill(typed)
            page.keyboard.press("Enter")
    assert page.url == f"{url}/word/and%2For?all=true"
    page.goto(f"{url}/sign-in?next={url.removeprefix('http:')}/review")  # as if to another site
    expect(page.locator("form")).to_have_attribute("action", "/sign-in?next=%2F")
