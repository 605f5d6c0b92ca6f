"""The large adapter's tasks, beside the small one's `define`.

    judge   mole means noun: a spy?[yes] noun: a secret agent?[same] noun: a fox?[no]
    guess   gopher rodent; spy covert; wart skin; all near: mole⏎

The answers in brackets are not read, so one pass judges all of a word's drafts.
"""

from collections.abc import Sequence

from polyseme.define.lm import prompts

RIGHT, RIGHT_AGAIN, CLOSE, CLOSE_AGAIN, WRONG = " yes", " same", " almost", " similar", " no"
VERDICTS = RIGHT, RIGHT_AGAIN, CLOSE, CLOSE_AGAIN, WRONG
AGAIN = RIGHT_AGAIN, CLOSE_AGAIN
"""An earlier draft defines the same sense. The verify task tells right from wrong far better."""
GUESS_LEADS, GUESS_WORDS = 10, 4


def judging(word: str, usages: Sequence[str] = ()) -> str:
    """The judge task, up to its first draft."""
    quoted = "".join(f' In "{prompts.plain(usage)}"' for usage in usages)
    return f"{quoted} {prompts.plain(word)} means"


def draft(pos: str | None, text: str) -> str:
    return f"{prompts.label(pos)}{prompts.SEPARATOR}{prompts.meaning(text)}?"


def guessing(leads: Sequence[Sequence[str]]) -> str:
    """The guess task, up to the word. Each lead is its near words."""
    shown = (" ".join(near[:GUESS_WORDS]) for near in leads[:GUESS_LEADS])
    return f" {prompts.plain('; '.join(shown))}; all near:"
