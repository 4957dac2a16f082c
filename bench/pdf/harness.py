"""What the benchmarks share: the binary, the manuals, MCP clients, and tables."""

import gzip
import http.client
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[2]
BINARY = os.environ.get("MCP_PDF_READER", str(ROOT / "target/release/mcp-pdf-reader"))
PACKAGES = ["r-doc-pdf", "debian-reference-en", "debian-reference-zh-cn", "maint-guide-ru"]


def manuals() -> Path:
    """A folder with the PDFs of some Debian packages, unpacked."""
    folder = ROOT / "target/manuals"
    if not folder.exists():
        listed = subprocess.run(["dpkg", "-L", *PACKAGES], capture_output=True, text=True)
        if listed.returncode:
            sys.exit(f"First run: apt install {' '.join(PACKAGES)}")
        folder.mkdir(parents=True)
        for path in map(Path, listed.stdout.split()):
            if path.name.endswith(".pdf.gz"):
                (folder / path.stem).write_bytes(gzip.decompress(path.read_bytes()))
            elif path.suffix == ".pdf" and path.name != "refman.pdf":
                shutil.copy(path, folder)
    return folder


@contextmanager
def empty_cache() -> Iterator[Path]:
    """Points the binary at a cache that holds the unpacked PDFium and no pages."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MCP_PDF_CACHE_DIR"] = os.environ["PDF_MCP_CACHE_DIR"] = folder
        run(BINARY, "--no-cache", "read", ROOT / "fixtures/hello.pdf")
        yield Path(folder)


def run(*command: object) -> None:
    done = subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    assert done.returncode in (0, 1), done


def timed(work: Callable[[], object]) -> float:
    """Milliseconds on the clock."""
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def cpu(work: Callable[[], object]) -> tuple[float, float]:
    """Milliseconds on the clock, and of CPU in this process and those that it waited for."""

    def used() -> float:
        both = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        return sum(usage.ru_utime + usage.ru_stime for usage in both) * 1000

    before = used()
    return timed(work), used() - before


def table(head: list[str], rows: Iterable[list[object]]) -> None:
    def cell(value: object) -> str:
        return f"{value:,.{0 if value >= 20 else 1 if value >= 2 else 2}f}" if isinstance(value, float) else str(value)

    print("\n| " + " | ".join(head) + " |\n" + "|---" * len(head) + "|")
    for row in rows:
        print("| " + " | ".join(map(cell, row)) + " |", flush=True)


class Stdio:
    """A server on pipes, past its handshake."""

    def __init__(self, *flags: str, command: str = BINARY) -> None:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen([command, *flags], **pipes)
        self.count = 0
        self.open()

    def open(self) -> None:
        client = {"name": "bench", "version": "1"}
        self.request("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client})
        self.process.stdin.write(b'{"jsonrpc":"2.0","method":"notifications/initialized"}\n')

    def exchange(self, message: bytes) -> dict:
        self.process.stdin.write(message + b"\n")
        self.process.stdin.flush()
        while "id" not in (reply := json.loads(self.process.stdout.readline())):
            pass
        return reply

    def request(self, method: str, params: dict) -> dict:
        self.count += 1
        message = {"jsonrpc": "2.0", "id": self.count, "method": method, "params": params}
        return self.exchange(json.dumps(message, default=str).encode())["result"]

    def attempt(self, tool: str, **arguments: object) -> dict:
        return self.request("tools/call", {"name": tool, "arguments": arguments})

    def call(self, tool: str, **arguments: object) -> str:
        result = self.attempt(tool, **arguments)
        assert not result.get("isError"), result
        return result["content"][0].get("text", "")

    def memory(self) -> float:
        """Resident megabytes of the server and its workers together."""
        server, total = psutil.Process(self.process.pid), 0
        for process in [server, *server.children()]:
            try:
                total += process.memory_info().rss
            except psutil.NoSuchProcess:
                pass
        return total / 1e6

    def peak(self, work: Callable[[], object]) -> float:
        """The most megabytes seen, every 50 ms, while some work is done."""
        done, seen = threading.Event(), []

        def watch() -> None:
            while not done.wait(0.05):
                seen.append(self.memory())

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        work()
        done.set()
        watcher.join()
        return max([*seen, self.memory()])

    def __enter__(self) -> "Stdio":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.stdin.close()
        self.process.wait()


class Http(Stdio):
    """A server on the loopback address."""

    def __init__(self, folder: Path) -> None:
        command = [BINARY, "serve", "--http", "127.0.0.1:0", "--allow", str(folder)]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, env=os.environ | {"MCP_PDF_TOKEN": "bench"})
        self.connection = http.client.HTTPConnection(json.loads(self.process.stderr.readline())["url"].split("/")[2])
        self.count = 0

    def exchange(self, message: bytes) -> dict:
        headers = {"Authorization": "Bearer bench", "Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
        self.connection.request("POST", "/mcp", message, headers)
        return json.load(self.connection.getresponse())

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.wait()
