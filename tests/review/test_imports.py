import re
from pathlib import Path

from polyseme import review


def test_the_review_imports_no_stage():
    """`dictionary` reads reviews, and comes before them all."""
    source = "".join(path.read_text("utf-8") for path in Path(review.__file__).parent.glob("*.py"))
    imported = set(re.findall(r"(?:from|import) polyseme(?:\.| import )(\w+)", source))
    assert imported <= {"entries", "errors", "files", "review", "text"}
