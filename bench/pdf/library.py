"""Searches a library of 1,000 distinct files and 50,000 pages, cut from the manuals with qpdf.

Usage: library.py [--pdfgrep]
"""

import itertools
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from harness import BINARY, ROOT, Stdio, empty_cache, manuals, run, table, timed

FILES, PAGES = 1000, 50
PHRASE, QUESTION = "standard error", "how do I install a package from source?"


def library() -> Path:
    """Windows of 50 pages, no two alike, in ten folders of a hundred."""
    folder = ROOT / "target/library"
    if not folder.exists():
        partial = folder.with_suffix(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        counts = {path: int(subprocess.check_output(["qpdf", "--show-npages", path])) for path in sorted(manuals().glob("*.pdf"))}
        places = itertools.count()
        for offset in itertools.count(1, 3):
            for path, count in counts.items():
                if (last := count - (count - offset + 1) % PAGES) >= offset:
                    (partial / "cut").mkdir(parents=True, exist_ok=True)
                    run("qpdf", "--no-warn", "--warning-exit-0", "--empty", "--pages", path, f"{offset}-{last}", "--", f"--split-pages={PAGES}", partial / f"cut/{path.stem}-{offset}.pdf")
                for part in sorted(partial.glob("cut/*")):
                    if (place := next(places)) == FILES:
                        shutil.rmtree(partial / "cut")
                        return partial.rename(folder)
                    (partial / str(place % 10)).mkdir(exist_ok=True)
                    part.rename(partial / str(place % 10) / part.name)
    return folder


def measure(folder: Path) -> list[object]:
    with empty_cache() as cache:
        search = lambda server, text, mode: server.call("search_in_pdf", file_path=folder, search_text=text, mode=mode)
        with Stdio() as server:
            replies, start = [], time.perf_counter()

            def first_pass() -> None:
                while not replies or replies[-1].startswith("At least"):
                    replies.append(search(server, PHRASE, "exact"))

            peak = server.peak(first_pass)
            seconds = time.perf_counter() - start
        again = []
        for text, mode in ((PHRASE, "exact"), (QUESTION, "ranked")):
            times = []
            for _ in range(3):
                with Stdio() as server:
                    times.append(timed(lambda: search(server, text, mode)))
                    peak = max(peak, server.peak(lambda: search(server, text, mode)))
            again.append(median(times))
        size = sum(path.stat().st_size for path in cache.glob("pages.*"))
        out = cache / "text"
        subprocess.run([BINARY, "read", folder, "--format", "text", "--out-dir", out], stderr=subprocess.DEVNULL)
        text = sum(len(b" ".join(path.read_bytes().split())) for path in out.rglob("*.txt"))
    pages = len(list(folder.rglob("*.pdf"))) * PAGES
    return [f"{pages:,}", pages / seconds, *again, peak, size / text]


def pdfgrep(folder: Path) -> list[object]:
    with empty_cache() as cache:
        os.environ["XDG_CACHE_HOME"] = str(cache)
        first, second = (timed(lambda: run("pdfgrep", "--cache", "-ri", PHRASE, folder)) for _ in range(2))
    pages = len(list(folder.rglob("*.pdf"))) * PAGES
    return [f"{pages:,}, by pdfgrep --cache", pages / first * 1000, second, "", "", ""]


head = ["Pages", "First pass, pages a second", "Exact after a restart, ms", "Ranked, ms", "Peak MB", "Cache over text"]
ways = [(measure, library() / "0"), (measure, library())]
if "--pdfgrep" in sys.argv:
    ways.append((pdfgrep, library() / "0"))
table(head, (way(folder) for way, folder in ways))
