"""A word's page can ask the large model for more senses."""

import pytest
from playwright.sync_api import expect

import polyseme
from polyseme.entries import Definition, Entry


@pytest.fixture
def english(monkeypatch):
    def entries(pipeline, queries, keep_all=False):
        draft = Definition("noun", f"as {pipeline.backend.name} writes it", 0.9)
        return [Entry(query.word, (draft,)) for query in queries]

    monkeypatch.setattr("polyseme.pipeline.Pipeline.entries", entries)
    return polyseme.load()


def test_the_switch_changes_the_writer_and_its_drafts_reach_the_review(english, serve, page):
    page.goto(f"{serve(english).url}/word/mole")
    expect(page.locator("#definitions")).to_contain_text("as lm writes it")
    expect(page.locator("article")).to_contain_text("6.2 GB")
    page.click("#best")
    expect(page.locator("#definitions")).to_contain_text("as best writes it")
    page.click("#review")
    page.wait_for_url("**/review/**")
    expect(page.locator("main")).to_contain_text("as best writes it")


def test_a_model_with_another_definer_has_no_switch(client):
    assert 'id="best"' not in client.get("/word/bat").text
    assert "pass --best" in client.get("/api/define/bat?best=true").json()["error"]
