"""A wider search for senses than a word's few atoms give, for a definer that can verify them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from polyseme.atoms.screen import UNFILTERED, Filter
from polyseme.atoms.space import Space
from polyseme.engine.linalg import unit
from polyseme.entries import Floats, Sense
from polyseme.senses.neighbors import ATOM_PULL, Neighborhood

DEPTH = 12
FORMS, FORM_DEPTH, FORM_LEADS = 4, 5, 10
FAINT_PULL = 1.3
"""A faint atom must pull harder, or the near words of the main sense crowd out its own."""
FAINT_WEIGHT = 0.17
SHARED_NEIGHBORS = 4
"""Leads that share this many near words are one lead."""

Source = Literal["atom", "inflection", "usage"]


@dataclass(frozen=True)
class Lead:
    """Evidence that may point to a sense."""

    sense: Sense
    source: Source
    direction: Floats
    """The mean of its near words, of length 1."""
    stand_in: str | None = None
    """A near word to define in place of a hidden headword."""


def find_leads(
    space: Space,
    word: str | None,
    vector: Floats,
    allowed: Filter = UNFILTERED,
    inflect: bool = True,
) -> list[Lead]:
    """Leads from a deeper decomposition of a vector, and of those of the word's inflections."""
    row = space.find(word) if word is not None and inflect else None
    forms = (
        [] if row is None else [r for r in np.flatnonzero(space.bases == row).tolist() if r != row]
    )
    centres = np.vstack([vector, space.vectors[forms[:FORMS]]])
    around = Neighborhood(space, word, centres, allowed)
    leads: list[Lead] = []

    def add(source: Source, atom: int, weight: float, direction: Floats) -> None:
        if not allowed.allows_atom(atom):
            return
        sense = around.sense(atom, weight, direction)
        near = set(sense.neighbors)
        if near and all(len(near & set(o.sense.neighbors)) < SHARED_NEIGHBORS for o in leads):
            mean = space.vectors[[space.rows[other] for other in sense.neighbors]].mean(axis=0)
            leads.append(Lead(sense, source, unit(mean)))
            around.avoid(leads[-1].direction)

    for atom, weight in _peel(space, vector, DEPTH):
        add("atom", atom, weight, vector + _pull(weight) * space.atoms[atom])
    inflected = [(*found, form) for form in centres[1:] for found in _peel(space, form, FORM_DEPTH)]
    room = len(leads) + FORM_LEADS
    for atom, weight, form in sorted(inflected, key=lambda found: -found[1]):
        if len(leads) < room and all(atom != lead.sense.atom for lead in leads):
            add("inflection", atom, weight, form + _pull(weight) * space.atoms[atom])
    return leads


def nameless_leads(space: Space, word: str | None, vector: Floats, allowed: Filter) -> list[Lead]:
    """Leads for a definer that may know nothing of a word but its vector.

    Each lead is also tried as a sense of its closest word, which is often a synonym.
    """
    leads = find_leads(space, word, vector, allowed, inflect=False)
    leads = sorted(leads, key=lambda lead: -lead.direction @ vector)
    named = []
    for lead in leads:
        near = lead.sense.neighbors
        for _ in range(2 if lead.sense.weight > FAINT_WEIGHT else 1):
            if len(near) > 1:
                stand_in = closest(space, vector, near)
                near = tuple(other for other in near if other != stand_in)
                others = tuple(other for other in lead.sense.neighbors if other != stand_in)
                named.append(
                    replace(lead, sense=replace(lead.sense, neighbors=others), stand_in=stand_in)
                )
    return leads + named


def closest(space: Space, vector: Floats, words: Sequence[str]) -> str:
    """Of some words of the space, the one nearest to a vector."""
    return max(words, key=lambda word: space.vectors[space.rows[word]] @ vector)


def _pull(weight: float) -> float:
    return ATOM_PULL if weight > FAINT_WEIGHT else FAINT_PULL


def _peel(space: Space, vector: Floats, depth: int) -> Iterator[tuple[int, float]]:
    """Coherent atoms in the order that they explain a vector, with positive weights only."""
    left = vector
    basis = np.empty((0, len(vector)), np.float32)
    for _ in range(depth):
        weights = (space.atoms @ left) * space.coherent
        atom = int(weights.argmax())
        if weights[atom] < 1e-3:
            return
        yield atom, float(weights[atom])
        new = unit(space.atoms[atom] - (basis @ space.atoms[atom]) @ basis)
        basis = np.vstack([basis, new])
        left = left - (left @ new) * new
