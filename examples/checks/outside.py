"""Follows docs/embedding.md as a newcomer would: builds the crate that it describes, outside this
workspace and depending on the last commit by git URL, then runs its test and its server."""

import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
guide = (REPOSITORY / "docs/embedding.md").read_text()

with tempfile.TemporaryDirectory() as folder:
    crate = Path(folder)
    # Each file is a code block that follows a line of its name alone.
    for name, text in re.findall(r"^`([\w./]+)`:\n\n```.*?\n(.*?)^```", guide, re.M | re.S):
        (crate / name).parent.mkdir(exist_ok=True)
        (crate / name).write_text(text.replace("REPOSITORY_URL", REPOSITORY.as_uri()))
    environment = {**os.environ, "CARGO_TARGET_DIR": str(REPOSITORY / "target/outside"), "INSTA_UPDATE": "no"}
    subprocess.run(["cargo", "test", "--quiet"], cwd=crate, env=environment, check=True)

    requests = [
        {"id": 1, "method": "initialize", "params": {"protocolVersion": "2025-11-25", "capabilities": {}}},
        {"id": 2, "method": "tools/call", "params": {"name": "divide", "arguments": {"dividend": 9, "divisor": 2}}},
    ]
    lines = "".join(json.dumps({"jsonrpc": "2.0", **request}) + "\n" for request in requests)
    output = subprocess.check_output(["cargo", "run", "--quiet"], cwd=crate, env=environment, input=lines, text=True)
    assert json.loads(output.splitlines()[1])["result"]["content"][0]["text"] == "4 remainder 1", output
    print("The guide's crate builds, passes its snapshot test and serves its tool.")
