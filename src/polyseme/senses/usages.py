"""Usage sentences as evidence: which sense each one shows, and the leads that they give."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from polyseme.atoms.screen import Filter
from polyseme.atoms.space import Space
from polyseme.engine.linalg import unit
from polyseme.entries import Definition, Floats, Sense, Usage
from polyseme.senses.leads import FAINT_PULL, Lead
from polyseme.senses.neighbors import Neighborhood
from polyseme.text.words import clean, content_words, stem

SHOWN = 3
"""How many sentences a sense keeps, and a prompt holds."""
COMMONPLACE = 0.05
"""A word this far down the vocabulary counts half. Commoner ones say little about a topic."""
MIN_ATOM_COSINE = 0.3
"""A definition any farther from each of its word's atoms is of a sense that the vector lacks."""
_ROOT = 4  # letters


def uses(sentence: str, spellings: Iterable[str], language: str) -> bool:
    """Whether a sentence has a word, in any inflection. A phrase's words may stand apart."""
    text = clean(sentence).casefold()
    tokens = set(_tokens(text))

    def has(word: str) -> bool:
        if word in tokens or stem(word) in map(stem, tokens):
            return True
        # Other languages compound, inflect in ways that we may not know, or write no spaces.
        if not language.startswith("en") and word[: max(_ROOT, len(word) - 3)] in text:
            return True
        from polyseme.corpus.languages import language_of

        lemma = language_of(language).lemma
        return lemma(word) in map(lemma, tokens)

    names = [clean(spelling).casefold() for spelling in spellings]
    return any(all(map(has, _tokens(name))) if _tokens(name) else name in text for name in names)


def _tokens(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text)


def contexts(space: Space, word: str, usages: Sequence[Usage]) -> Floats:
    """[usage, dimension]: the mean vector of the other words of each sentence, of length 1."""
    own = set(map(stem, content_words(word.replace("_", " "))))
    others = ([w for w in content_words(usage.text) if stem(w) not in own] for usage in usages)
    rows = [np.array([r for r in map(space.find, words) if r is not None], int) for words in others]
    weights = [(at + 1) / (at + COMMONPLACE * len(space.words)) for at in rows]
    sums = [weight @ space.vectors[at] for at, weight in zip(rows, weights, strict=True)]
    return unit(np.array(sums, np.float32))


def with_usages(
    space: Space, word: str, senses: Sequence[Sense], usages: Sequence[Usage]
) -> tuple[Sense, ...]:
    """The senses, each with the first of the sentences that lie nearest to its atom."""
    if not senses or not usages:
        return tuple(senses)
    atoms = space.atoms[[sense.atom for sense in senses]]
    owners = (contexts(space, word, usages) @ atoms.T).argmax(axis=1)
    return tuple(
        replace(sense, usages=tuple(usages[i] for i in np.flatnonzero(owners == place)[:SHOWN]))
        for place, sense in enumerate(senses)
    )


def credited(space: Space, word: str, definition: Definition, allowed: Filter) -> Definition:
    """A definition from one sentence, with that atom of the word that its text lies near, if any.

    A single sentence says too little about the atom: it mostly points to the commonest sense.
    """
    if (row := space.find(word)) is None:
        return definition
    atoms, weights = space.sense_atoms(row)
    if not (kept := [place for place, atom in enumerate(atoms) if allowed.allows_atom(atom)]):
        return definition
    atoms, weights = atoms[kept], weights[kept]
    cosines = space.atoms[atoms] @ contexts(space, word, [Usage(definition.text)])[0]
    if cosines[best := cosines.argmax()] < MIN_ATOM_COSINE:
        return replace(definition, atoms=(), weight=0.0)
    return replace(definition, atoms=(int(atoms[best]),), weight=round(float(weights[best]), 4))


def usage_leads(
    space: Space,
    word: str,
    vector: Floats,
    senses: Sequence[Sense],
    usages: Sequence[Usage],
    allowed: Filter,
) -> list[Lead]:
    """Leads to what a word means in some sentences, best first. The vector may be all zeros."""
    topic = unit(contexts(space, word, usages).sum(axis=0))
    direction = unit(vector + FAINT_PULL * topic)
    around = Neighborhood(space, word, direction[None], allowed)
    ranked = np.argsort(np.where(space.coherent, space.atoms @ -direction, np.inf), kind="stable")
    nearest = next(filter(allowed.allows_atom, ranked.tolist()))
    main = around.sense(nearest, 1.0, direction)
    # The main sense is tried from several views, so that selection can see where they agree.
    views = [replace(main, usages=tuple(usages[:SHOWN])), replace(main, usages=(usages[0],))]
    views += [replace(main, usages=(usage,), neighbors=()) for usage in usages[:SHOWN]]
    if len(usages) > 1:  # a corpus, whose field and near words can speak for themselves
        views += [main, replace(main, neighbors=())]
    leads = [Lead(view, "usage", direction) for view in dict.fromkeys(views)]
    return leads + [
        Lead(sense, "atom", space.atoms[sense.atom]) for sense in senses if len(sense.usages) > 1
    ]
