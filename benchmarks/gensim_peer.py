"""gensim as a peer. It has no build for our Python, so this file runs on another, from 3.11 up."""

import hashlib
import json
import subprocess
import sys
from pathlib import Path

from benchmarks.measure import ROOT, Cost, require, timed


def digest(words: list[str], values: object) -> str:
    return hashlib.sha256(repr(words).encode() + hashlib.sha256(values).digest()).hexdigest()


def read(path: str) -> Cost:
    from gensim.models import KeyedVectors

    cost = timed(lambda: KeyedVectors.load_word2vec_format(path, binary=path.endswith(".bin")))
    return cost._replace(result=digest(cost.result.index_to_key, cost.result.vectors))


def train(text: str, out: str, options: dict[str, int]) -> Cost:
    """Skip-gram on a sentence a line. Counting the words and saving the vectors are not timed."""
    from gensim.models import Word2Vec

    model = Word2Vec(sg=1, negative=10, **options)
    model.build_vocab(corpus_file=text)
    asked = {"total_words": model.corpus_total_words, "epochs": model.epochs}
    cost = timed(lambda: model.train(corpus_file=text, **asked))
    model.wv.save_word2vec_format(out, binary=True)
    return cost


def with_gensim(python: Path, function: str, *arguments: object) -> Cost:
    """Call one of the functions above on the Python that has gensim."""
    line = [python.absolute(), "-m", __name__, function, json.dumps(arguments, default=str)]
    done = subprocess.run(line, capture_output=True, text=True, cwd=ROOT)
    require(not done.returncode, f"gensim failed on {python}:\n{done.stderr[-2000:]}")
    return Cost(*json.loads(done.stdout))


if __name__ == "__main__":
    print(json.dumps({"read": read, "train": train}[sys.argv[1]](*json.loads(sys.argv[2]))))
