"""What is kept of a chat model's drafts. A mock server writes them."""

import pytest

import polyseme
from polyseme.define.passages import prompts

SUMP = "A pit under the floor where leaked water collects."


@pytest.fixture(params=[True, False], ids=["probabilities", "none"])
def define(manual, chat_server, request):
    """Defines a term with a model that writes one text from passages, and another from memory."""
    chat_server.log_probs = request.param

    def run(term, read, recalled="A kind of frozen dessert.", **options):
        chat_server.answer = lambda _, shown: f"{term} (noun): {read if shown else recalled}"
        return polyseme.load(manual, llm=chat_server.url, cache=False).define(term, **options)

    return run


def test_a_draft_cites_the_passage_that_bears_it_out(define):
    (found,) = define("sump", SUMP, "A low pit that collects water.").definitions
    assert (found.text, found.pos, found.basis) == (SUMP, "noun", "passages")
    (usage,) = found.usages
    assert (usage.file, usage.heading) == ("terms.md", "Upkeep")
    assert "leaked water" in usage.text


def test_a_formal_definition_is_kept_whatever_the_model_writes(define):
    wrong = "A rehearsal of a play before its first night."
    (found,) = define("dry run", wrong, wrong).definitions
    assert found.text == "Any start of a pump whose casing holds no water."
    assert found.basis == "quoted"


def test_a_rewording_gives_way_to_the_documents_own(define):
    (found,) = define("flange", "A flat rim that bolts a pipe to another pipe.").definitions
    assert found.text == "A flat rim by which one pipe is bolted to another."


def test_an_invention_is_withheld_with_the_reason_and_the_passages(define):
    invented = "A brass gauge that measures steam pressure."
    entry = define("zorbet", invented)
    assert (entry.definitions, entry.note) == ((), "the documents do not say what it is")
    assert all("zorbet" in usage.text for usage in entry.usages)
    assert "due on Friday" in str(entry)
    (doubtful,) = define("zorbet", invented, keep_all=True).definitions
    assert (doubtful.text, doubtful.basis) == (invented, None)


def test_a_well_known_term_is_marked_as_general_knowledge(define):
    known = "Coordinated Universal Time, the standard by which the world sets its clocks."
    (found,) = define("UTC", known, known).definitions
    assert (found.text, found.basis) == (known, "general knowledge")


def test_a_draft_that_the_check_denies_is_withheld(define, chat_server):
    chat_server.verdict = "No"
    assert not define("sump", SUMP, SUMP).definitions


def test_a_circular_draft_has_low_confidence(define):
    circular = "A sump that the crew drains before winter."
    (found,) = define("sump", circular, circular, keep_all=True).definitions
    assert found.confidence < 0.2


@pytest.mark.parametrize("opening", ["often used", "particularly useful"])
def test_padding_goes(define, opening):
    padded = f"{SUMP[:-1]}, {opening} in many industrial settings."
    assert define("sump", padded, SUMP).definitions[0].text == SUMP


def test_each_sense_gets_a_definition_and_the_commonest_comes_first(manual, chat_server):
    entry = polyseme.load(manual, llm=chat_server.url).define("header")
    assert [definition.text for definition in entry.definitions] == [
        "A wide pipe that feeds water to all the pumps.",
        "The line of text printed at the top of every page.",
    ]
    assert [d.usages[0].file for d in entry.definitions] == ["terms.md", "reports.md"]


def test_a_term_is_shown_only_its_own_passages(manual, chat_server):
    list(polyseme.load(manual, llm=chat_server.url).define_many(["flange", "zorbet"]))
    chats = [" ".join(m["content"] for m in sent["messages"]) for sent in chat_server.requests]
    assert {("flange" in chat, "zorbet" in chat) for chat in chats} == {
        (True, False),
        (False, True),
    }


@pytest.mark.parametrize("language", prompts.LANGUAGES)
def test_each_language_is_asked_for_and_has_an_example(language):
    system, turns = prompts.opening(language)
    assert prompts.LANGUAGES[language] in system
    assert len(turns) == len(prompts.opening("und")[1]) + 2


@pytest.mark.parametrize(
    ("reply", "parsed"),
    [
        ("pin (verb): To hold.", ("verb", "To hold.")),
        ("**pin** (adverb) - Firmly.", ("adverb", "Firmly.")),
        ("pin (command): A tool (small): sharp.", ("noun", "A tool (small): sharp.")),
        ("Pin: A needle.", (None, "A needle.")),
        ("pin (verb): The point of a needle.", ("noun", "The point of a needle.")),
        ("pin (noun): A term not found in the provided manual.", (None, "")),
        ("A needle.", (None, "A needle.")),
    ],
)
def test_an_answer_is_read_in_any_usual_form(reply, parsed):
    assert prompts.parse(reply, "pin") == parsed
