"""Many glossary terms on the large model, beside llama.cpp's server with the same prompts.

Our side is all of `define_many`; the server gets only the language model's requests. Both have
read the instructions before the clock starts. Each sense stays in one slot, so that its check
reuses what was read and written for its draft.
"""

import random
from collections import defaultdict
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import polyseme
from benchmarks.inputs import Run
from benchmarks.measure import Cost, apart, command, require, timed
from benchmarks.replay import Chain, Request, llama_server
from benchmarks.report import at_least, at_most, comparisons, duration, memory, row
from polyseme.engine.chat import Chat
from polyseme.engine.tree import Text


class Recording(NamedTuple):
    cost: Cost
    tokens: int
    opening: Text
    """The instructions and examples, with which every prompt starts."""
    chains: list[Chain]


@cache
def manual_model(run: Run) -> Path:
    folder = run.path("model")
    command("build", "--corpus", run.html, "--out", folder)
    return folder


def draw_terms(run: Run, count: int) -> list[str]:
    terms = polyseme.load(manual_model(run)).terms(max(200, count))
    require(len(terms) >= count, f"{run.html} has only {len(terms)} terms")
    return random.Random(run.seed).sample(terms, count)


def record(folder: Path, terms: list[str], warm: str | None = None) -> Recording:
    """Define terms, and note what the large model is asked. The term `warm` goes first, unnoted."""
    model = polyseme.load(folder, cache=False)
    if warm:
        model.define(warm)
    chat, asked = model.definer.large.chat, []
    reply, agree = chat.reply, chat.agree

    def replying(chats: list[Chat], max_tokens: int):
        replies = reply(chats, max_tokens)
        asked.extend(zip(chats, replies, strict=True))
        return replies

    def agreeing(chats: list[Chat]):
        asked.extend((each, None) for each in chats)
        return agree(chats)

    chat.reply, chat.agree, before = replying, agreeing, chat.tokens
    cost = timed(lambda: len(list(model.define_many(terms))))
    senses = defaultdict(dict)
    for each, written in asked:
        count = len(chat.tokenize(written.text)) + 1 if written else 1
        question = each.turns[-1 if written else -3]  # a check comes two turns after it
        senses[question][Request(chat.encode(each), count)] = None
    chains = [list(requests) for requests in senses.values()]
    columns = zip(*(chain[0].prompt for chain in chains), strict=False)
    opening = tuple(column[0] for column in takewhile(lambda c: len(set(c)) == 1, columns))
    return Recording(cost, chat.tokens - before, opening, chains)


def main(run: Run) -> None:
    count, gguf = run.size(run.terms, 1), run.large_gguf[0]
    warm, *terms = draw_terms(run, count + 1)
    ours, tokens, opening, chains = apart(record, manual_model(run), terms, warm)
    with llama_server(gguf, run.slots) as server:
        server.share(opening)
        theirs = timed(server.replay, chains)
    comparisons()
    row(
        f"{count} terms; beside llama.cpp's server, {gguf.name}, {run.slots} slots",
        *(duration(side.seconds) for side in (ours, theirs)),
        *at_least(theirs.seconds / ours.seconds, 2.5),
    )
    shown, verdict = at_most(tokens / count, 450, "{:.0f}".format)
    row("tokens a term", shown, f"{theirs.result / count:.0f}", "", verdict)
    shown, verdict = at_most(ours.megabytes, 5000, memory)
    row("peak memory", shown, "", "", verdict)
