"""Train the large model's adapters for `--best`. docs/code.md has the steps."""

import logging
import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import cyclopts
from labelled import DATA, contexts, listed, read_drafts, trainable

import polyseme
from polyseme.define.best import ADAPTER, VERIFIER, prompts
from polyseme.define.large import LARGE
from polyseme.define.lm import prompts as defining
from polyseme.define.lm.examples import DECISION, Example, Unread, definition
from polyseme.define.lm.settings import AdapterSettings
from polyseme.define.lm.training import train_adapter
from polyseme.define.settings import TrainSettings
from polyseme.dictionary import read_dictionary
from polyseme.dictionary.splits import split
from polyseme.engine.adapter import Adapter
from polyseme.engine.hub import fetch
from polyseme.entries import Gloss
from polyseme.files.tables import Record, read_records
from polyseme.senses.leads import find_leads
from polyseme.text.words import mentions

SENSES, NO_SENSES, SENTENCES, GUESSES = 780, 130, 130, 100
WRITTEN, PROPOSED, IN_CONTEXT = 11, 6, 6  # drafts in a list to judge, by where they come from
MAX_TOKENS = 28
CLOSE_IS_RIGHT = 0.35
"""The share of label 2 that is taught as right, so that such drafts fall between the others."""
app = cyclopts.App()


def senses(draw: random.Random) -> Iterator[Example]:
    """Senses with one of their leads each, and leads that point to none."""
    rows = read_records(DATA / "written-senses.tsv", ("word", "pos", "definition", "leads"))
    rows = [row for row in rows if trainable(row["word"]) and row["leads"]]
    for none, count in ((False, SENSES), (True, NO_SENSES)):
        for row in draw.sample([r for r in rows if (r["pos"] == "none") == none], count):
            prompt = defining.evidence(row["word"], draw.choice(row["leads"].split("; ")).split())
            gloss = Gloss(row["word"], row["definition"], row["pos"])
            refusal = [(prompt, 0), (defining.NO_SENSE, DECISION / 2)]
            yield refusal if none else definition(prompt, gloss)


def sentences(glosses: list[Gloss], words: set[str], draw: random.Random) -> Iterator[Example]:
    usable = [
        (gloss, example)
        for gloss in glosses
        if gloss.word in words and 4 <= len(gloss.text.split()) <= 14 and "(" not in gloss.text
        for example in gloss.examples
        if mentions(example, gloss.word) and not mentions(gloss.text, gloss.word)
    ]
    for gloss, example in draw.sample(usable, SENTENCES):
        yield definition(defining.evidence(gloss.word, (), [example]), gloss)


def guesses(words: set[str], draw: random.Random) -> Iterator[Example]:
    """Words of many senses and, one in four, any common word."""
    pipeline = polyseme.load().pipeline
    common = [word for word in pipeline.space.words[500:20_000] if trainable(word)]
    for word in draw.sample(sorted(words), GUESSES * 3 // 4) + draw.sample(common, GUESSES // 4):
        query = pipeline.query(word)
        leads = find_leads(pipeline.space, word, query.vector, query.filter(pipeline.space), False)
        prompt = prompts.guessing([lead.sense.neighbors for lead in leads])
        yield [(prompt, 0), (defining.meaning(word) + defining.END, 1)]


def judgements(draw: random.Random) -> Iterator[Example]:
    """Lists that mix both models' manners, as the pooled drafts do."""
    proposed, written = read_drafts("ranker-labels.tsv"), read_drafts("written-drafts.tsv")
    for (_, word), own in written.items():
        drafts = draw.sample(own, min(WRITTEN, len(own)))
        drafts += draw.sample(proposed["english", word], PROPOSED)
        yield judged(prompts.judging(word), draw.sample(drafts, len(drafts)))
    for word, sentence in islice(contexts().items(), 35):
        if own := proposed["context", word]:
            drafts = draw.sample(own, min(IN_CONTEXT, len(own)))
            yield judged(prompts.judging(word, [sentence]), drafts)


def judged(opening: str, drafts: list[Record]) -> Example:
    example, seen = [(opening, 0.0)], defaultdict(bool)
    for row in drafts:
        answers = {"1": prompts.VERDICTS[:2], "2": prompts.VERDICTS[2:4]}.get(row["label"])
        verdict = answers[seen[row["sense"]]] if answers else prompts.WRONG
        seen[row["sense"]] |= bool(answers)
        example += [(prompts.draft(row["pos"] or None, row["definition"]), 0), (Unread(verdict), 1)]
    return example


def verifications(draw: random.Random) -> Iterator[Example]:
    for name, count in (("written-drafts.tsv", 5), ("ranker-labels.tsv", 2)):
        drafts = read_drafts(name)
        for word in listed("ranker-words.txt")[:100]:
            own = drafts["english", word]
            for row in draw.sample(own, min(count, len(own))):
                right = draw.random() < {"1": 1, "2": CLOSE_IS_RIGHT}.get(row["label"], 0)
                yield [
                    (defining.verification_prompt(row["pos"] or None, row["definition"]), 0),
                    (defining.answer(word), 0.5 * right),  # whose likelihood is a signal too
                    (Unread(defining.YES if right else defining.NO), DECISION),
                ]


def train(examples: list[Example], lm: AdapterSettings, work: Path, out: Path) -> None:
    start = Adapter.load(LARGE)
    work.mkdir(parents=True, exist_ok=True)
    base = fetch(start.base, start.revision)
    trained = train_adapter(base, start, examples, [], TrainSettings(lm=lm), work, on_top=True)
    out.mkdir(parents=True, exist_ok=True)
    replace(trained, max_tokens=MAX_TOKENS).save(out)


@app.command
def writer(work: Path) -> None:
    """The adapter that defines, guesses and finds repeats. It resumes from WORK."""
    draw = random.Random(0)
    words = {row["word"] for row in read_records(DATA / "written-senses.tsv", ("word",))}
    words = set(filter(trainable, words))
    glosses = split(read_dictionary(), listed("held-out-words.txt")).train
    examples = [*senses(draw), *sentences(glosses, words, draw), *guesses(words, draw)]
    examples += judgements(draw)
    lm = AdapterSettings(rank=4, layers=20, learning_rate=1.5e-3, batch_tokens=300)
    train(examples, lm, work, ADAPTER)


@app.command
def verifier(work: Path) -> None:
    """The adapter that verifies. It resumes from WORK."""
    lm = AdapterSettings(rank=4, layers=8, learning_rate=2e-3, batch_tokens=200)
    train(list(verifications(random.Random(0))), lm, work, VERIFIER)


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    app()
