"""Many unseen words, beside the same model and prompts through `transformers.generate`."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import polyseme
from benchmarks.inputs import WARM, Run
from benchmarks.measure import Cost, apart, process, require, timed
from benchmarks.report import at_least, comparisons, duration, memory, row, say, table

BLOCK = 32  # words that one side defines before the other has its turn


class Peer(NamedTuple):
    precision: str
    batch: int
    """Texts in one call of the network."""
    folder: Path


def _save(peer: Peer) -> None:
    from benchmarks.peer import save

    save(peer.folder, peer.precision)


@cache
def _model(peer: Peer | None) -> polyseme.Model:
    if peer is None:
        model = polyseme.load(cache=False)
    else:
        from benchmarks.peer import load

        model = load(peer.folder, peer.batch)
    model.define(WARM)
    return model


def _define(peer: Peer | None, words: list[str]) -> Cost:
    model = _model(peer)
    if peer is None:
        return timed(lambda: list(model.define_many(words)))
    # With all of the block's prompts to sort, its batches need less padding.
    return timed(lambda: model.pipeline.entries(list(model.pipeline.queries(words))))


@cache
def best_peer(run: Run) -> Peer:
    """The faster precision and then the fastest batch size, on a few words."""
    words, seconds = run.draw(run.size(12, 1)), {}
    say("The peer's settings:")
    table("precision", "batch", "words", "a word")

    def attempt(peer: Peer, some: list[str]) -> None:
        seconds[peer] = apart(_define, peer, some).seconds / len(some)
        row(peer.precision, peer.batch, len(some), duration(seconds[peer]))

    for precision in ("float32", "bfloat16"):
        peer = Peer(precision, 32, run.path(precision))
        apart(_save, peer)
        attempt(peer, words[:3])
    faster = min(seconds, key=seconds.get)
    seconds.clear()
    for batch in run.size((16, 32, 64, 128), (16,)):
        attempt(faster._replace(batch=batch), words)
    best = min(seconds, key=seconds.get)
    say(f"The peer runs in {best.precision}, with batches of up to {best.batch} texts.")
    return best


def _agreement(peer: Peer, word: str) -> tuple[int, int]:
    """How many candidates the peer shares with our own search over the same torch network."""
    from polyseme.engine.cuda import TorchLlama
    from polyseme.engine.generator import Generator

    model = _model(peer)
    network, tokenizer = (
        model.definer.generator.model.float(),
        model.definer.generator.tokenizer,
    )
    config = network.requires_grad_(False).config
    own = Generator(TorchLlama(network), tokenizer, config.bos_token_id, config.vocab_size)
    theirs, ours = (
        {
            (found.sense, found.pos, found.text)
            for found in definer.propose([model.pipeline.query(word)])[0]
        }
        for definer in (model.definer, replace(model.definer, generator=own))
    )
    return len(ours & theirs), len(ours | theirs)


def _total(costs: list[Cost]) -> Cost:
    seconds, processor, megabytes, entries = zip(*costs, strict=True)
    return Cost(sum(seconds), sum(processor), max(megabytes), [e for own in entries for e in own])


def _firsts(cost: Cost) -> list[list[str]]:
    return [[first.text for first in entry.definitions[:1]] for entry in cost.result]


def main(run: Run) -> None:
    peer, words = best_peer(run), run.draw(run.size(run.words, 2))
    shared, written = apart(_agreement, peer, words[0])
    say(f"In float32, it and polyseme's search agree on {shared} of {written} candidates.")
    require(written and shared >= 0.9 * written, "the peer does not do the same job")
    our_blocks, their_blocks = [], []
    table("words", "polyseme", "transformers", "ratio")
    with process() as one, process() as other:
        for at in range(0, len(words), BLOCK):
            block = words[at : at + BLOCK]
            our_blocks.append(ours := one(_define, None, block))
            their_blocks.append(theirs := other(_define, peer, block))
            times = duration(ours.seconds), duration(theirs.seconds)
            row(f"{at + 1} to {at + len(block)}", *times, f"{theirs.seconds / ours.seconds:.2f}")
    sides = ours, theirs = _total(our_blocks), _total(their_blocks)
    require(all(any(_firsts(side)) for side in sides), "a side defined nothing")
    comparisons()
    row(
        f"defining {len(words)} unseen words, words a second; beside transformers",
        *(f"{len(words) / side.seconds:.2f}" for side in sides),
        *at_least(theirs.seconds / ours.seconds, 6),
    )
    used = (duration(side.processor / len(words)) for side in sides)
    row("processor time a word", *used, f"{theirs.processor / ours.processor:.2f}", "")
    row("peak memory", *(memory(side.megabytes) for side in sides), "", "")
    counts = (sum(len(entry.definitions) for entry in side.result) for side in sides)
    row("definitions a word", *(f"{count / len(words):.2f}" for count in counts), "", "")
    pairs = zip(_firsts(ours), _firsts(theirs), strict=True)
    same = sum(one == other for one, other in pairs)
    say(
        f"The first definition is the same on both sides for {same / len(words):.0%} of the words; "
        "each side rounds in its own way, and so breaks near ties differently."
    )
