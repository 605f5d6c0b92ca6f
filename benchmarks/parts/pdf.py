"""Reading PDFs into paragraphs, beside taking their bare text with PDFium."""

from pathlib import Path

from pypdfium2 import PdfDocument

from benchmarks.inputs import Run
from benchmarks.measure import require, timed
from benchmarks.report import comparisons, row
from polyseme.corpus.readers import Source, read_blocks
from polyseme.corpus.readers.source import MAX_OFFICE


def paragraphs(files: list[Path]) -> int:
    return sum(1 for file in files for _ in read_blocks(Source(file)))


def bare_pages(files: list[Path]) -> int:
    documents = (PdfDocument(Source(file).data(MAX_OFFICE)) for file in files)
    return len([page.get_textpage().get_text_range() for pages in documents for page in pages])


def main(run: Run) -> None:
    files = sorted(p for p in run.pdfs.rglob("*.pdf*") if Source(p).unpacked_name.endswith(".pdf"))
    files = files[: run.size(len(files), 1)]
    ours, bare = timed(paragraphs, files), timed(bare_pages, files)
    require(ours.result, f"{run.pdfs} has no PDF with text")
    comparisons()
    work = f"pages a second, {bare.result:,} pages in {len(files)} PDFs; beside PDFium's bare text"
    rates = (f"{bare.result / cost.seconds:,.0f}" for cost in (ours, bare))
    row(work, *rates, f"{bare.seconds / ours.seconds:.2f}", "")
