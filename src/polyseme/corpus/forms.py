"""Which English words are the plurals of which."""

from collections import Counter

from polyseme.atoms.space import Space
from polyseme.entries import PARTS_OF_SPEECH
from polyseme.text.words import FUNCTION_WORDS, lemma


def usual_pos(word: str, english: Space) -> str | None:
    """A word's part of speech in general English. Jargon has none."""
    row = english.rows.get(word)
    code = -1 if row is None else int(english.word_pos[row])
    return PARTS_OF_SPEECH[code] if code >= 0 else None


def regular_singulars(word: str) -> list[str]:
    """What a word would be the plural of, if it were one."""
    if not word.endswith("s") or word.endswith("ss"):
        return []
    found = [word[:-1]]
    if word.endswith(("ses", "xes", "zes", "ches", "shes", "oes")):
        found.append(word[:-2])
    if word.endswith("ies"):
        found.append(word[:-3] + "y")
    return [singular for singular in found if len(singular) > 2]


def find_singulars(counts: Counter[str], english: Space) -> dict[str, str]:
    """The singular of each plural in a corpus."""
    from simplemma import is_known

    singulars = {}
    for word, count in counts.items():
        regular = regular_singulars(word)
        if word in FUNCTION_WORDS or not (regular or usual_pos(word, english) == "noun"):
            continue
        if lemma(word) in regular:  # the corpus knows best: simplemma has `fixe` for `fixes`
            singulars[word] = max(regular, key=lambda form: (counts[form], form == lemma(word)))
            continue
        if not is_known(word, lang="en"):  # jargon: `hugepages`
            options = regular
        elif lemma(word) != word and not word.endswith(("ing", "ed", "er", "est", "n", "t")):
            options = [lemma(word)]  # `indices`, `mice`
        else:
            continue
        # The singular must be in use, or `data` would be filed under `datum`.
        if used := [option for option in options if 20 * counts[option] >= count]:
            singulars[word] = used[0]
    return {word: singular for word, singular in singulars.items() if singular not in singulars}
