"""Drafting the glossaries of real manuals, for a blind judge to grade beside the authors' own.

A manual is a folder with `docs/` (HTML, without its glossary) and `gold.tsv` (term, definition).

    python -m benchmarks.manuals draw MANUAL CASE [--condition renamed|merged] [--seed N]
    polyseme glossary CASE/docs --input CASE/terms.txt --output CASE/NAME.jsonl
    python -m benchmarks.manuals sheet SHEET.md CASE/NAME.jsonl ...
    python -m benchmarks.manuals score SHEET.md GRADES.txt ...

A line of GRADES.txt is a draft's number and its grade, from A to D.
"""

import csv
import json
import random
import re
from collections import defaultdict
from pathlib import Path
from typing import Literal

import numpy as np
from cyclopts import App
from lxml import html

app = App()
USABLE = "AB"


@app.command
def draw(
    manual: Path,
    case: Path,
    condition: Literal["plain", "renamed", "merged"] = "plain",
    count: int = 30,
    seed: int = 0,
) -> None:
    """Draw terms that occur in a manual. Renaming and merging put invented words in their place."""
    pages = {path: html.parse(path) for path in sorted((manual / "docs").rglob("*.html"))}
    text = " ".join(" ".join(page.xpath("//body//text()")) for page in pages.values())
    with (manual / "gold.tsv").open(encoding="utf-8") as file:
        rows = list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]
    chance, gold, lowered = random.Random(seed), {}, " ".join(text.lower().split())
    for term, definition in chance.sample(rows, len(rows)):
        term = re.sub(r"\s*\(.*?\)", "", term)
        new = definition not in gold.values() and term.lower() not in map(str.lower, gold)
        if condition == "merged":  # neither may be part of the other
            new &= not {*term.lower().split()} & {*" ".join(gold).lower().split()}
        if len(gold) < count and new and re.search(_pattern(term.lower()), lowered):
            gold[term] = definition
    terms, size = list(gold), 2 if condition == "merged" else 1
    groups = [terms[at : at + size] for at in range(0, len(terms) - size + 1, size)]
    asked = {group[0] if condition == "plain" else _invent(chance): group for group in groups}
    case.mkdir(parents=True)
    if condition == "plain":
        (case / "docs").symlink_to((manual / "docs").resolve())
    else:
        names = {term.lower(): name for name, group in asked.items() for term in group}
        for path, page in pages.items():
            target = case / path.relative_to(manual)
            target.parent.mkdir(parents=True, exist_ok=True)
            _rename(page, names).write(target, method="html")
    (case / "terms.txt").write_text("".join(f"{name}\n" for name in asked), "utf-8")
    key = {name: {term: gold[term] for term in group} for name, group in asked.items()}
    (case / "key.json").write_text(json.dumps(key, indent=1), "utf-8")


def _pattern(*terms: str) -> str:
    options = (re.escape(term).replace(r"\ ", r"\s+") for term in sorted(terms, key=len)[::-1])
    return rf"(?<!\w)({'|'.join(options)})(e?s)?(?!\w)"


def _invent(chance: random.Random) -> str:
    syllables = (chance.choice("bdfgklmnprtvz") + chance.choice("aeiou") for _ in range(3))
    return "".join(syllables) + chance.choice("klmnrt")


def _rename(page, names: dict[str, str]):
    pattern = re.compile(_pattern(*names), re.IGNORECASE)

    def invented(match: re.Match[str]) -> str:
        name = names[" ".join(match[1].lower().split())] + "s" * bool(match[2])
        return name.capitalize() if match[1][0].isupper() and not match[1].isupper() else name

    for element in page.iter("*"):
        element.text = element.text and pattern.sub(invented, element.text)
        element.tail = element.tail and pattern.sub(invented, element.tail)
    return page


def entries_of(output: Path) -> dict[str, list[dict]]:
    """The definitions in a case's output, under the names that were asked for."""

    def key(name: str) -> str:
        return re.sub(r"[\W_]+", "", name.lower()).removesuffix("s")

    found = {}
    for entry in map(json.loads, output.read_text("utf-8").splitlines()):
        for name in (entry["word"], *entry.get("variants", ()), *entry.get("abbreviations", ())):
            found.setdefault(key(name), entry["definitions"])
    asked = json.loads(output.with_name("key.json").read_bytes())
    return {name: found.get(key(name), []) for name in asked}


@app.command
def sheet(path: Path, *outputs: Path) -> None:
    """Shuffle the first definitions under their terms. Of a merged word, all go under both."""
    drafts, records = defaultdict(dict), []
    for output in outputs:
        asked = json.loads(output.with_name("key.json").read_bytes())
        originals = {name: next(iter(gold)) for name, gold in asked.items()}
        for name, definitions in entries_of(output).items():
            for term, gold in asked[name].items():
                shown = definitions if len(asked[name]) > 1 else definitions[:1]
                texts = [_put_back(d["text"], originals | {name: term}) for d in shown]
                drafts[term, gold] |= dict.fromkeys(texts)
                confidence = definitions[0]["confidence"] if definitions else None
                system = f"{output.parent.name}/{output.stem}"
                records.append((system, name, (term, gold), texts, confidence))
    lines, chance, number = [], random.Random(0), 0
    for (term, gold), texts in drafts.items():
        lines += [f"\n## {term}", f"Authors: {gold}"] if texts else []
        for text in chance.sample(list(texts), len(texts)):
            texts[text] = number = number + 1
            lines.append(f"{number}. {text}")
    path.write_text("\n".join(lines) + "\n", "utf-8")
    key = [(s, name, [drafts[at][t] for t in texts], c) for s, name, at, texts, c in records]
    path.with_suffix(".key.json").write_text(json.dumps(key), "utf-8")


def _put_back(text: str, originals: dict[str, str]) -> str:
    for name, term in originals.items():
        if name != term:
            text = re.sub(name, term.replace("\\", ""), text, flags=re.IGNORECASE)
    return text[:1].upper() + text[1:].rstrip(".")


@app.command
def score(path: Path, *grades: Path) -> None:
    """Each system's share of each grade. A merged word is usable if both of its terms are."""
    marks = {
        int(number): grade
        for file in grades
        for number, grade in re.findall(r"(?m)^(\d+)\W+([A-D])\b", file.read_text("utf-8"))
    }
    systems, pairs = defaultdict(lambda: defaultdict(list)), defaultdict(list)
    for system, name, numbers, confidence in json.loads(path.with_suffix(".key.json").read_bytes()):
        systems[system][name].append(min((marks[n] for n in numbers), default="withheld"))
        if len(numbers) == 1:
            pairs[system.partition("/")[2]].append((confidence, marks[numbers[0]] in USABLE))
    for system, words in systems.items():
        worst = [max(found) for found in words.values()]
        shares = (f"{grade} {worst.count(grade):2}" for grade in (*"ABCD", "withheld"))
        usable = sum(grade in USABLE for grade in worst) / len(worst)
        print(f"{system:32} {len(worst)} terms  usable {usable:4.0%}  {'  '.join(shares)}")
    for name, found in pairs.items():
        print(f"{name}: calibration error {calibration_error(found):.3f} on {len(found)} drafts")


def calibration_error(pairs: list[tuple[float, bool]]) -> float:
    """The mean gap between confidence and the share that is usable, over five bins of like size."""
    bins = np.array_split(np.array(sorted(pairs, key=lambda pair: pair[0]), float), 5)
    return float(np.mean([abs(np.subtract(*part.mean(axis=0))) for part in bins if len(part)]))


if __name__ == "__main__":
    app()
