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
