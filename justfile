import 'core.just'

bench_python := "target/bench/bin/python"

# List the recipes
default:
    @just --list

# Run every test
test:
    cargo test --workspace --locked

# Check formatting, lints and documentation, with warnings denied
lint:
    cargo fmt --all --check
    cargo check --workspace --locked
    cargo clippy --workspace --locked --all-targets --all-features -- -D warnings
    RUSTDOCFLAGS="-D warnings" cargo doc --workspace --locked --no-deps --lib --all-features

# Make the PDFs in fixtures/ again
fixtures:
    cargo run -p mcp-pdf-reader --example fixtures

# Build this platform's archive, npm packages and Claude Desktop bundle into dist/
dist:
    python3 packaging/dist.py

# Have the official Inspector use each package; add `--git` for an install from the last commit
dist-check *flags: dist
    packaging/check.sh fixtures/report.pdf "late frost" {{ flags }}

# Time each tool and interface beside the peers; or only `start`, `tools` or `convert`
bench *parts: _bench-setup
    {{ bench_python }} bench/pdf/speed.py {{ parts }}

# Search 50,000 pages in 1,000 files; add `--pdfgrep` to run that beside it
bench-library *flags: _bench-setup
    {{ bench_python }} bench/pdf/library.py {{ flags }}

# Score ranked search, and look for random phrases from the PDFs in some folders
bench-finding *folders: _bench-setup
    {{ bench_python }} bench/pdf/finding.py {{ folders }}

# Serve damaged copies of a folder's PDFs, outsize files, and 20,000 calls
bench-endurance folder *parts: _bench-setup
    {{ bench_python }} bench/pdf/endurance.py {{ quote(folder) }} {{ parts }}

# Fuzz the parsers of pages, regions, cursors and search phrases; needs cargo-fuzz
fuzz-arguments seconds="120":
    nice cargo fuzz run --dev --sanitizer none --features mcp-pdf arguments -- -max_total_time={{ seconds }} -max_len=200

_bench-setup:
    cargo build --release --locked -p mcp-pdf-reader
    python3 -m venv target/bench
    {{ bench_python }} -m pip install --quiet -r bench/pdf/requirements.txt
