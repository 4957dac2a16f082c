#!/usr/bin/env bash
# Runs a command while a server listens on a free loopback port, with its address in MCP_URL.
# Usage: with-server.sh SERVER COMMAND...
set -euo pipefail
log=$(mktemp)
"$1" --http 0 2>"$log" &
server=$!
trap 'kill "$server"; rm "$log"' EXIT
until MCP_URL=$(grep -o 'http://.*/mcp' "$log"); do
    kill -0 "$server" || { cat "$log" >&2; exit 1; }
    sleep 0.05
done
export MCP_URL
"${@:2}"
