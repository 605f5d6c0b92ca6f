"""For the part `known`, under this polyseme or release 0.1.0: `known_words.py WORK INPUTS`.

It prints the seconds that the work took, on a model that had done it to one word.
"""

import json
import sys
import time
from dataclasses import fields
from importlib import import_module
from pathlib import Path

import polyseme
from polyseme.dictionary import read_dictionary

work, given = sys.argv[1], json.loads(Path(sys.argv[2]).read_bytes())
model = polyseme.load()
released = not hasattr(model, "pipeline")
stages = model if released else model.pipeline
words = [entry["word"] for entry in given["entries"][0]]


def fill(words):
    queries, keep = list(stages.queries(words)), model.keep if released else stages.cache.put
    known = {field.name for field in fields(polyseme.Definition)}  # the release has fewer
    for keep_all, own in zip((False, True), given["entries"], strict=True):
        entries = [
            {
                "word": entry["word"],
                "base_form": entry["base_form"],
                "definitions": [{name: d[name] for name in known} for d in entry["definitions"]],
            }
            for entry in own
        ]
        keep(queries, keep_all, list(map(polyseme.Entry.from_dict, entries)))
        if not released:  # as defining them would have
            list(model.define_many(words, keep_all=keep_all))


def define(words):
    return list(model.define_many(words))


def define_each(words):
    return [model.define(word) for word in words]


def senses(words):
    return [model.senses(word) for word in words]


def gaps(words):
    find_gaps = import_module("polyseme.gaps" if released else "polyseme.select.gaps").find_gaps
    glosses = read_dictionary(Path(given["dictionary"]))
    return find_gaps(model.define_many(words, keep_all=True), glosses)


function = globals()[work]
if function is not fill:
    function([given["warm"]] if function is senses else words[:1])
start = time.perf_counter()
function(words)
print(time.perf_counter() - start)
if "definer" in vars(stages):
    sys.exit("the result cache was missed")
