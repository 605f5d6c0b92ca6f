"""A program that reads a PDF from standard input, and prints its pages' texts as a JSON list.

It has a process of its own because PDFium unpacks without bound, and aborts when memory runs out.
It imports nothing of polyseme, so that it starts quickly.
"""

import json
import sys


def main(most_bytes: int) -> None:
    from pypdfium2 import PdfDocument

    if sys.platform == "linux":
        import resource

        inherited, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if inherited == resource.RLIM_INFINITY or inherited > most_bytes:
            resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    texts = []
    for page in PdfDocument(sys.stdin.buffer.read()):
        texts.append(page.get_textpage().get_text_range())
        page.close()
    print(json.dumps(texts))


if __name__ == "__main__":
    main(int(sys.argv[1]))
