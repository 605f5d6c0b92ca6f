import io

import pytest

from polyseme.entries import Definition, Entry, Usage
from polyseme.export import write_entries


@pytest.fixture
def entries():
    usages = (Usage("Swing the bat.", "rules.md", 12), Usage("A bat, a | b."))
    club = Definition("noun", "a club; it is wooden", 0.912, (8,), 0.2, ("racket", "stick"), usages)
    return [
        Entry("bat", (club, Definition("verb", "hit a ball", 0.5, status="accepted"))),
        Entry("page table", (Definition(None, "a map of memory", 0.25, status="edited"),)),
        Entry("zzz", ()),
        Entry("किताबें", (Definition("noun", "पढ़ने की चीज़", 1.0, status="added"),), "किताब"),
    ]


@pytest.fixture(scope="session")
def export():
    def export(entries, format, **options):
        file = io.BytesIO()
        write_entries(iter(entries), file, format, **options)
        return file.getvalue()

    return export


@pytest.fixture
def terms():
    """Entries from documents."""
    usage = Usage("Changes go to the WAL first.", "wal.md", 3, "Reliability")
    log = Definition("noun", "a record of changes", 0.9, usages=(usage,), basis="passages")
    guess = Definition("noun", "a point in the WAL or in us", 0.4, basis="general knowledge")
    passage = Usage("See the vacuum page.", "faq.md", 9, "Upkeep")
    return [
        Entry("write-ahead log", (log,), variants=("write ahead log",), abbreviations=("WAL",)),
        Entry("checkpoint", (guess,)),
        Entry("vacuum", (), note="the documents do not explain it", usages=(passage,)),
    ]
