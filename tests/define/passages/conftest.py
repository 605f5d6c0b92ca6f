import pytest

import polyseme

DOCUMENTS = {
    "terms.md": """\
# Pump House Manual

## Words

"Dry run" means any start of a pump whose casing holds no water. A dry run harms the seals.

A flange is a flat rim by which one pipe is bolted to another.

## Upkeep

Before winter, the crew drains each sump, the pit where leaked water collects under the floor.
Ask the foreman about the zorbet. The zorbet is due on Friday. Every log entry has its time in UTC.

The header is a wide pipe that feeds water to all the pumps. Water leaves the header through valves.
The header pipe carries water at high pressure. Each pump draws water from the header.
""",
    "reports.md": """\
# Writing reports

A header is the line of text printed at the top of every page. Print the page title in the header.
""",
}


@pytest.fixture(scope="session")
def documents(tmp_path_factory):
    folder = tmp_path_factory.mktemp("documents")
    for name, text in DOCUMENTS.items():
        (folder / name).write_text(text, "utf-8")
    return folder


@pytest.fixture(scope="session")
def manual(documents, tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual") / "model"
    polyseme.build(corpus=documents, field="plumbing").save(folder)
    return folder
