# Recipes for mcp-core. The official checks need Node 22 or newer, and Python 3.10 or newer.

core_checks := "examples/checks"
core_python := "target/checks/bin/python"
core_fixture := justfile_directory() / "target/debug/conformance"

# Run the official conformance suite, for both revisions that it has requirements for
conformance: _core-fixture _core-node
    cd {{ core_checks }} && ./with-server.sh {{ core_fixture }} sh -ec 'for revision in 2026-07-28 2025-11-25; do npx conformance server --url $MCP_URL --requirements $revision; done'

# Drive a server with the official TypeScript and Python clients, over stdio and HTTP
clients: _core-fixture _core-node _core-python
    {{ core_checks }}/with-server.sh {{ core_fixture }} node {{ core_checks }}/client.mjs {{ core_fixture }}
    {{ core_checks }}/with-server.sh {{ core_fixture }} {{ core_python }} {{ core_checks }}/client.py {{ core_fixture }}

# Check every message in the tests against the REVISION.schema.json files in a folder
schema-check schemas *packages="--workspace": _core-python
    rm -rf target/transcripts
    MCP_TRANSCRIPT_DIR="$PWD/target/transcripts" cargo test --quiet --tests {{ packages }}
    {{ core_python }} {{ core_checks }}/schema.py {{ quote(schemas) }} target/transcripts

# Build and test the crate of docs/embedding.md outside the workspace, from the last commit
outside-crate:
    python3 {{ core_checks }}/outside.py

# Measure hello beside the same server on rmcp
bench-core:
    cargo run --quiet --release --manifest-path bench/core/Cargo.toml

# Time a clean build of each, which takes some minutes
bench-core-build:
    cargo run --quiet --release --manifest-path bench/core/Cargo.toml -- build

# Fuzz the codec and dispatch on one core; needs cargo-fuzz
fuzz seconds="600":
    mkdir -p fuzz/corpus/stream
    nice cargo fuzz run --sanitizer none --debug-assertions stream fuzz/corpus/stream fuzz/seeds -- -max_total_time={{ seconds }} -dict=fuzz/mcp.dict -max_len=4096 -timeout=10

_core-fixture:
    cargo build --quiet -p mcp-examples --bin conformance

_core-node:
    cd {{ core_checks }} && npm install --silent --no-package-lock

_core-python:
    python3 -m venv target/checks
    {{ core_python }} -m pip install --quiet -r {{ core_checks }}/requirements.txt
