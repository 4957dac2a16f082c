// Drives the conformance example with the official TypeScript client, on both transports and in
// both eras. Usage: node client.mjs SERVER, with its HTTP address in MCP_URL.
import assert from "node:assert/strict";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const transports = {
  stdio: () => new StdioClientTransport({ command: process.argv[2] }),
  http: () => new StreamableHTTPClientTransport(new URL(process.env.MCP_URL)),
};

for (const [name, transport] of Object.entries(transports)) {
  for (const [mode, revision] of [["legacy", "2025-11-25"], ["auto", "2026-07-28"]]) {
    const capabilities = { elicitation: {}, sampling: {}, roots: {} };
    const client = new Client({ name: "check", version: "1" }, { capabilities, versionNegotiation: { mode } });
    client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: { name: "Ada" } }));
    client.setRequestHandler("roots/list", () => ({ roots: [{ uri: "file:///project" }] }));
    client.setRequestHandler("sampling/createMessage", () => ({
      role: "assistant",
      model: "none",
      content: { type: "text", text: "Hi" },
    }));
    await client.connect(transport());
    assert.equal(client.getNegotiatedProtocolVersion(), revision);
    const call = (name, args = {}, options) => client.callTool({ name, arguments: args }, options);

    assert((await client.listTools()).tools.some((tool) => tool.name === "test_simple_text"));
    const mixed = await call("test_multiple_content_types");
    assert.deepEqual(mixed.content.map((block) => block.type), ["text", "image", "resource"]);
    assert.equal((await call("test_error_handling")).isError, true);
    assert.equal((await call("test_custom_header", { region: "Zürich" })).content[0].text, "Zürich");

    const progress = [];
    await call("test_tool_with_progress", {}, { onprogress: (report) => progress.push(report.progress) });
    assert.deepEqual(progress, [0, 50, 100]);

    const asked = await call("test_input_required_result_multiple_inputs");
    assert.equal(asked.content[0].text, "Hello, Ada!\nLLM response: Hi\nRoots: file:///project");

    const read = await client.readResource({ uri: "test://template/7/data" });
    assert.equal(JSON.parse(read.contents[0].text).id, "7");
    const prompt = "test_prompt_with_arguments";
    const { messages } = await client.getPrompt({ name: prompt, arguments: { arg1: "a", arg2: "b" } });
    assert.match(messages[0].content.text, /arg1='a', arg2='b'/);
    const { completion } = await client.complete({
      ref: { type: "ref/prompt", name: prompt },
      argument: { name: "arg1", value: "pari" },
    });
    assert.deepEqual(completion.values, ["paris"]);

    await client.close();
    console.log(`TypeScript client, ${name}, ${revision}: ok`);
  }
}
