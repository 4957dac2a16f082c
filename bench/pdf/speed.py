"""Times each tool through each interface, and conversion, beside the peers.

Usage: speed.py [tools] [start] [convert]
"""

import os
import sys
from contextlib import nullcontext
from json import JSONDecodeError
from pathlib import Path
from statistics import median
from threading import Timer

from harness import BINARY, Http, Stdio, cpu, empty_cache, manuals, run, table, timed

PEER = str(Path(sys.executable).with_name("pdf-mcp"))
RUNS = 3
# Seconds; most clients give up on a call after as many.
PATIENCE = 60

# The peer would otherwise look for updates, programs and models on the internet.
os.environ |= {"PDF_MCP_UPDATE_CHECK": "0", "PDF_MCP_OCR_AUTO_INSTALL": "0", "FASTMCP_CHECK_FOR_UPDATES": "off", "HF_HUB_OFFLINE": "1"}


def calls(file: Path) -> dict[str, tuple[dict, list, str, dict]]:
    """For each tool: its arguments, its command line, and the peer's tool and arguments."""
    return {
        "get_pdf_info": ({}, ["info", file], "pdf_info", {}),
        "read_pdf": ({"pages": "21-30", "max_tokens": 50_000}, ["read", file, "-p", "21-30"], "pdf_read_pages", {"pages": "21-30"}),
        "search_in_pdf": ({"search_text": "data frame"}, ["search", file, "data frame", "-n", 20], "pdf_search", {"query": "data frame", "mode": "keyword"}),
        "view_pdf_page": ({"page": 25}, ["view", file, "-p", 25, "-o", os.devnull, "--force"], "pdf_render_pages", {"pages": "25"}),
    }


def cold_and_warm(start, call) -> list[float]:
    """The median of a first call on an empty cache, and of the same call again."""
    cold, warm = [], []
    for _ in range(RUNS):
        with empty_cache(), start() as server:
            cold.append(timed(lambda: call(server)))
            warm += [timed(lambda: call(server)) for _ in range(3)]
    return [median(cold), median(warm)]


def of_peer(call) -> list[float] | None:
    """The peer's cold and warm times, unless its first call takes too long."""
    with empty_cache(), Stdio(command=PEER) as server:
        timer = Timer(PATIENCE, server.process.kill)
        timer.start()
        try:
            cold = timed(lambda: call(server))
        except JSONDecodeError:
            return None
        finally:
            timer.cancel()
        return [cold, median(timed(lambda: call(server)) for _ in range(3))]


def tools() -> None:
    def row(file: Path, tool: str) -> list:
        arguments, command, peer_tool, peer_arguments = calls(file)[tool]
        ours = lambda server: server.call(tool, file_path=file, **arguments)
        stdio = cold_and_warm(Stdio, ours)
        peer = of_peer(lambda server: server.call(peer_tool, path=file, **peer_arguments))
        others = cold_and_warm(lambda: Http(file.parent), ours) + cold_and_warm(nullcontext, lambda _: run(BINARY, *command))
        return [file.name, tool, *stdio, *others, *([*peer, peer[0] / stdio[0], peer[1] / stdio[1]] if peer else [f"over {PATIENCE * 1000:,}", "", "", ""])]

    head = ["File", "Tool", "stdio cold", "warm", "HTTP cold", "warm", "Command cold", "warm", "pdf-mcp cold", "warm", "Ratio cold", "warm"]
    files = [manuals() / name for name in ("R-data.pdf", "fullrefman.pdf")]
    table(head, (row(file, tool) for file in files for tool in calls(file)))


def start() -> None:
    file = manuals() / "fullrefman.pdf"

    def session() -> list[float]:
        with empty_cache():
            started = []
            times = [timed(lambda: started.append(Stdio()))]
            with started[0] as server:
                search = lambda text: server.call("search_in_pdf", file_path=file, search_text=text)
                idle = server.memory()
                times.append(timed(lambda: server.call("get_pdf_info", file_path=file)))
                times.append(timed(lambda: server.call("read_pdf", file_path=file, pages="1001-1010", max_tokens=50_000)))
                times += [timed(lambda: search("linear model")), timed(lambda: search("data frame"))]
            with Stdio() as server:
                times.append(timed(lambda: search("standard error")))
        with empty_cache(), Stdio() as server:
            return [*times, idle, server.peak(lambda: search("linear model"))]

    names = ["Start and handshake, ms", "Info, ms", "Ten pages, ms", "First search, ms", "Next search, ms", "Search after a restart, ms", "Idle, MB", "Peak of all processes, MB"]
    table(["fullrefman.pdf", f"Median of {3 * RUNS}"], ([name, median(values)] for name, values in zip(names, zip(*(session() for _ in range(3 * RUNS))))))


def convert() -> None:
    import liteparse
    import pdf_inspector
    import pypdfium2

    def load_only(file: Path) -> None:
        """What no reader on PDFium can do without: no character is fetched."""
        with pypdfium2.PdfDocument(file) as document:
            for page in document:
                page.get_textpage().close()
                page.close()

    def row(file: Path) -> list:
        parser = liteparse.LiteParse(ocr_enabled=False, output_format="markdown", quiet=True, max_pages=10_000)
        pages = pdf_inspector.detect_pdf(str(file)).page_count
        ways = [lambda: run(BINARY, "--no-cache", "--ocr", "off", "read", file), lambda: parser.parse(str(file)), lambda: pdf_inspector.process_pdf(str(file)), lambda: load_only(file)]
        with empty_cache():
            runs = [[cpu(way) for way in ways] for _ in range(RUNS if pages > 1000 else 3 * RUNS)]
        wall, used = ([median(run[way][kind] for run in runs) / pages for way in range(len(ways))] for kind in (0, 1))
        return [file.name, pages, *used, used[0] / min(used[1:3]), *wall[:3], wall[0] / min(wall[1:3])]

    names = ["fullrefman.pdf", "R-intro.pdf", "debian-reference.en.pdf", "debian-reference.zh-cn.pdf"]
    head = ["File", "Pages", "CPU ms a page", "liteparse", "pdf-inspector", "PDFium alone", "Share of the faster", "Wall ms a page", "liteparse", "pdf-inspector", "Share of the faster"]
    table(head, (row(manuals() / name) for name in names))


for part in sys.argv[1:] or ["start", "tools", "convert"]:
    {"tools": tools, "start": start, "convert": convert}[part]()
