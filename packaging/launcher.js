#!/usr/bin/env node
// Runs the binary from this platform's package, on the same standard streams.
const { spawn } = require("node:child_process");

const holder = `mcp-pdf-reader-${process.platform}-${process.arch}`;
let binary;
try {
  binary = require.resolve(`${holder}/mcp-pdf-reader${process.platform === "win32" ? ".exe" : ""}`);
} catch {
  console.error(`mcp-pdf-reader: ${holder} is missing. Install with optional dependencies, or build from source.`);
  process.exit(2);
}

const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
child.on("error", (error) => {
  console.error(`mcp-pdf-reader: ${error.message}`);
  process.exit(2);
});
child.on("exit", (status) => process.exit(status ?? 1));
