"""A batch of glossary terms on the large model, beside llama.cpp's server with the same prompts."""

import random
from concurrent.futures import ThreadPoolExecutor

import httpx2

import polyseme
from benchmarks.inputs import Run
from benchmarks.llama_cpp import SLOTS
from benchmarks.measure import Cost, apart, command, server, timed
from benchmarks.report import at_least, at_most, comparisons, memory, row

type Request = tuple[tuple[int, ...], int]
"""A prompt's tokens, and how many are written after it."""


def _ours(folder: str, terms: list[str]) -> tuple[Cost, int, list[Request], list[list[Request]]]:
    """The cost, the tokens, the opening, and for each sense its requests in order."""
    model = polyseme.load(folder, cache=False)
    model.define(terms.pop())  # which loads the model, and reads the opening
    chat, senses = model.definer.large.chat, {}
    reply, agree, before = chat.reply, chat.agree, chat.tokens
    asked = []

    def replying(chats, max_tokens):
        replies = reply(chats, max_tokens)
        asked.extend(zip(chats, replies, strict=True))
        return replies

    chat.reply = replying
    chat.agree = lambda chats: asked.extend((each, None) for each in chats) or agree(chats)
    cost = timed(lambda: len(list(model.define_many(terms))))
    system, turns = asked[0][0]
    for each, written in asked:
        count = len(chat.tokenize(written.text)) + 1 if written else 1
        senses.setdefault(each.turns[len(turns) - 1], []).append((chat.encode(each), count))
    opening = chat.encode(asked[0][0]._replace(system=system, turns=turns[:-1]))
    return cost, chat.tokens - before, [(opening, 1)], list(senses.values())


def _theirs(url: str, chains: list[list[Request]], slots: int) -> None:
    """Each sense stays in one slot, so that its check reuses what was read for its draft."""
    waiting = iter(chains)

    def work(slot: int) -> None:
        for chain in waiting:
            for prompt, count in chain:
                body = {"prompt": prompt, "n_predict": count, "temperature": 0, "id_slot": slot}
                body |= {"cache_prompt": True, "ignore_eos": True}
                httpx2.post(
                    f"{url}/completion", json=body, timeout=None, trust_env=False
                ).raise_for_status()

    with ThreadPoolExecutor(slots) as pool:
        list(pool.map(work, range(slots)))


def main(run: Run) -> None:
    folder, count = str(run.path("model")), run.size(32, 2)
    command("build", "--corpus", run.html, "--out", folder)
    terms = random.Random(run.seed).sample(polyseme.load(folder).terms(200), count + 1)
    ours, tokens, opening, chains = apart(_ours, folder, terms)
    slots = min(run.slots, SLOTS)
    with server("benchmarks.llama_cpp", "serve", run.gguf, ready=r"listening at (\S+)") as (_, url):
        _warm(url, opening[0], slots)
        theirs = timed(_theirs, url, chains, slots)
    comparisons()
    work = f"{count} terms; beside llama.cpp's server with {slots} slots"
    row(
        work,
        f"{ours.seconds:.1f} s",
        f"{theirs.seconds:.1f} s",
        *at_least(theirs.seconds / ours.seconds, 2),
    )
    row("tokens a term", "", "", *at_most(tokens / count, 450, "{:.0f}".format))
    row("peak memory", "", "", *at_most(ours.megabytes, 5000, memory))


def _warm(url: str, opening: Request, slots: int) -> None:
    """Give every slot the opening before the clock starts, as ours has it."""
    for slot in range(slots):
        body = {"prompt": opening[0], "n_predict": 1, "id_slot": slot, "cache_prompt": True}
        httpx2.post(
            f"{url}/completion", json=body, timeout=None, trust_env=False
        ).raise_for_status()
