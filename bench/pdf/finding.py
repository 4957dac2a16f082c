"""How well search finds: ranked answers to questions, and phrases taken from the pages of any PDFs.

Usage: finding.py [FOLDER]...
"""

import random
import re
import sys
from pathlib import Path

from harness import Stdio, empty_cache, manuals, table

PAGES_A_FILE, PHRASES_A_PAGE = 6, 5


def pages(reply: str) -> list[int]:
    return [int(page) for page in re.findall(r"^- p\. (\d+)", reply, re.M)]


def questions(server: Stdio, name: str) -> list[object]:
    lines = [line.split("\t") for line in Path(__file__).with_name(name).read_text().splitlines() if not line.startswith("#")]
    places = []
    for file, page, question in lines:
        found = pages(server.call("search_in_pdf", file_path=manuals() / file, search_text=question, mode="ranked", max_results=5))
        if int(page) in found:
            places.append(found.index(int(page)))
        else:
            print(f"missed {file} p. {page}: {question} {found}", file=sys.stderr)
    return [name, len(lines), places.count(0), len(places)]


def phrases(server: Stdio, folder: Path) -> list[object]:
    chance, tried, missed = random.Random(1), 0, 0
    for file in sorted(folder.rglob("*.pdf")):
        info = server.attempt("get_pdf_info", file_path=file)
        if info.get("isError"):
            continue
        count = int(re.search(r"^Pages: (\d+)", info["content"][0]["text"], re.M)[1])
        for page in chance.sample(range(1, count + 1), min(count, PAGES_A_FILE)):
            text = server.call("read_pdf", file_path=file, pages=page, format="text", max_tokens=200_000)
            # Comments repeat words that are found where they stand, and padded lines are rows of tables.
            text = re.sub(r"<!-- (?!hidden|OCR|end)[^>]*-->[^\n]+|<!--.*?-->", "\n", text)
            lines = [part for line in text.splitlines() for part in line.split("  ") if len(part) > 12 and "\\" not in part]
            for line in chance.choices(lines, k=PHRASES_A_PAGE) if lines else []:
                start = chance.randrange(len(line) - 10)
                phrase = line[start : start + chance.randint(10, 60)]
                if any(map(str.isalnum, phrase)):
                    tried += 1
                    if page not in pages(server.call("search_in_pdf", file_path=file, search_text=phrase, mode="exact", pages=page, max_results=1)):
                        missed += 1
                        print(f"missed {file.name} p. {page}: {phrase!r}", file=sys.stderr)
    return [folder.name, tried, tried - missed]


with empty_cache(), Stdio("--ocr", "off") as server:
    table(["Set", "Questions", "Right page first", "In the first five"], [questions(server, name) for name in ("questions.tsv", "questions-unseen.tsv")])
    table(["Folder", "Phrases", "Found on their page"], [phrases(server, Path(folder).resolve()) for folder in sys.argv[1:]])
