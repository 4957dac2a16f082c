#!/usr/bin/env bash
# Installs each package in dist/, and the last commit by git URL, in an empty home folder outside
# the checkout, and has the official Inspector use each. Usage: check.sh PDF PHRASE [--git]
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$1" "$work/sample.pdf"
phrase=$2
cd "$work"
npm install --silent --prefix tools @modelcontextprotocol/inspector

serves() {
    local home era
    home=$(mktemp -d -p "$work")
    inspect() { env -u MCP_PDF_CACHE_DIR -u XDG_CACHE_HOME HOME="$home" MCP_INSPECTOR_SECRET_STORE=memory tools/node_modules/.bin/mcp-inspector --cli "$@" --protocol-era "$era"; }
    for era in legacy modern; do
        call=("$@" --method tools/call --tool-arg "file_path=$work/sample.pdf" --tool-name)
        inspect "$@" --method tools/list --strict | grep view_pdf_page >/dev/null
        inspect "${call[@]}" get_pdf_info | grep 'Pages: ' >/dev/null
        inspect "${call[@]}" read_pdf | grep -F "$phrase" >/dev/null
        inspect "${call[@]}" search_in_pdf --tool-arg "search_text=$phrase" | grep -F "**$phrase**" >/dev/null
        inspect "${call[@]}" view_pdf_page --tool-arg page=1 | grep '"image"' >/dev/null
    done
    echo "serves: ${*//$work\//}"
}

mkdir archive && tar -xzf "$root"/dist/*.tar.gz -C archive --strip-components 1
serves "$work/archive/mcp-pdf-reader"

npm install --silent --offline --prefix npm "$root"/dist/*.tgz
serves "$work/npm/node_modules/.bin/mcp-pdf-reader"

unzip -q "$root"/dist/*.mcpb -d bundle
npx --yes @anthropic-ai/mcpb validate bundle/manifest.json
serves "$work/bundle/mcp-pdf-reader"

HOME="$work" archive/mcp-pdf-reader install cursor >/dev/null
serves --config "$work/.cursor/mcp.json" --server pdf-reader

if [ "${3:-}" = --git ]; then
    git clone --quiet "$root" source
    cargo install --quiet --locked --root installed --git "file://$work/source" mcp-pdf-reader
    rm -rf source
    serves "$work/installed/bin/mcp-pdf-reader"
fi
