"""Damaged files, outsize files and a long session, all against one server over stdio.

Usage: endurance.py FOLDER [damaged] [outsize] [session]
"""

import random
import sys
import tempfile
import time
import zlib
from collections import Counter
from pathlib import Path

from harness import Stdio, empty_cache, table, timed

COPIES, CALLS, LARGEST = 2000, 20_000, 300_000


def damaged(server: Stdio, files: list[Path], scratch: Path) -> None:
    chance, outcomes, slowest, copy = random.Random(1), Counter(), 0.0, scratch / "copy.pdf"
    for _ in range(COPIES):
        data = bytearray(chance.choice(files).read_bytes())
        if chance.random() < 0.4:
            del data[chance.randrange(len(data)) :]
        else:
            for _ in range(chance.choice([1, 5, 50])):
                data[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
        copy.write_bytes(data)
        for tool, arguments in [("get_pdf_info", {}), ("read_pdf", {}), ("search_in_pdf", {"search_text": "the"})]:
            results = []
            slowest = max(slowest, timed(lambda: results.append(server.attempt(tool, file_path=copy, **arguments))))
            text = results[0]["content"][0]["text"]
            assert "panic" not in text and "internal" not in text.lower()[:40], text
            if tool == "read_pdf":
                outcomes["Refused, with the cause" if results[0].get("isError") else "Read, with a page named as lost" if "could not be read" in text else "Read"] += 1
    table([f"{COPIES:,} damaged copies", ""], [*map(list, sorted(outcomes.items())), ["Slowest call, ms", slowest]])


def pdf(pages: int, content: bytes, stream: str = "", size: int = 612) -> bytes:
    """Pages that share one content stream."""
    kids = " ".join(f"{4 + page} 0 R" for page in range(pages))
    font = "/Resources <</Font <</F <</Subtype /Type1 /BaseFont /Helvetica>> >> >>"
    objects = [
        b"<</Type /Catalog /Pages 2 0 R>>",
        f"<</Type /Pages /Count {pages} /Kids [{kids}] /MediaBox [0 0 {size} {size}] {font}>>".encode(),
        f"<</Length {len(content)} {stream}>>\nstream\n".encode() + content + b"\nendstream",
        *[b"<</Type /Page /Parent 2 0 R /Contents 3 0 R>>"] * pages,
    ]
    file, offsets = bytearray(b"%PDF-1.4\n"), []
    for number, body in enumerate(objects, 1):
        offsets.append(f"{len(file):010} 00000 n \n")
        file += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    count = len(objects) + 1
    return file + f"xref\n0 {count}\n0000000000 65535 f \n{''.join(offsets)}trailer <</Root 1 0 R /Size {count}>>\nstartxref\n{len(file)}\n%%EOF".encode()


def outsize(server: Stdio, _: list[Path], scratch: Path) -> None:
    words, packer = b"BT /F 12 Tf 72 300 Td (Some words.) Tj ET\n", zlib.compressobj(1)
    bomb = zlib.compress(b"".join(packer.compress(bytes(1 << 20)) for _ in range(3000)) + packer.flush())
    crowd = b"".join(b"BT /F 4 Tf %d %d Td (word %05d) Tj ET\n" % (n % 100 * 30, n // 100 * 6, n) for n in range(11_200))
    rules = b"".join(b"%d %d 9 0.5 re %d %d 0.5 9 re f\n" % ((n % 160 * 9, n // 160 * 9) * 2) for n in range(25_000))
    cases = {
        "3 GB decompression bomb": pdf(1, bomb, "/Filter [/FlateDecode /FlateDecode]"),
        "200-inch page": pdf(1, words, size=14_400),
        "100,000 glyphs on a page": pdf(1, crowd, size=3100),
        "50,000 rules on a page": pdf(1, rules + words, size=1500),
        "25,000 pages": pdf(25_000, words),
    }

    def row(name: str) -> list[object]:
        (file := scratch / f"{name}.pdf").write_bytes(cases[name])
        calls = [("get_pdf_info", {}), ("read_pdf", {}), ("search_in_pdf", {"search_text": "word"}), ("view_pdf_page", {"page": 1})]
        replies = []
        times = [timed(lambda: replies.append(server.attempt(tool, file_path=file, **arguments))) for tool, arguments in calls]
        return [name, *times, replies[2]["content"][0]["text"].split(" of ")[0].split(" in ")[0]]

    table(["File", "Info, ms", "Read", "Search", "View", "Found"], map(row, cases))


def session(server: Stdio, files: list[Path], _: Path) -> None:
    chance, rows = random.Random(1), []
    for count in range(1, CALLS + 1):
        tool, arguments = chance.choices(
            [
                ("get_pdf_info", {}),
                ("read_pdf", {"pages": chance.randint(1, 3), "format": chance.choice(["markdown", "text"])}),
                ("search_in_pdf", {"search_text": f"{chance.choice(['the', 'total', 'of a'])} {chance.randrange(99)}", "mode": chance.choice(["auto", "regex"])}),
                ("view_pdf_page", {"page": 1, "region": "0,0,1,0.05"}),
            ],
            [10, 10, 10, 1],
        )[0]
        server.attempt(tool, file_path=chance.choice(files), **arguments)
        if count % (CALLS // 4) == 0:
            rows.append([f"{count:,} calls", server.memory()])
    time.sleep(30)
    table(["After", "MB in all processes"], [*rows, ["30 s more of quiet", server.memory()]])


originals = [path for path in sorted(Path(sys.argv[1]).resolve().rglob("*.pdf")) if path.stat().st_size < LARGEST]
for part in sys.argv[2:] or ["damaged", "outsize", "session"]:
    with empty_cache(), tempfile.TemporaryDirectory() as folder, Stdio("--ocr", "off") as server:
        {"damaged": damaged, "outsize": outsize, "session": session}[part](server, originals, Path(folder))
        assert server.request("ping", {}) == {}
