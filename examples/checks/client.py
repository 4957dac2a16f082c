"""Drives the conformance example with the official Python client, on both transports and in both
eras. Usage: client.py SERVER, with its HTTP address in MCP_URL."""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters, types


async def elicit(_context, _params):
    return types.ElicitResult(action="accept", content={"name": "Ada"})


async def sample(_context, _params):
    return types.CreateMessageResult(role="assistant", model="none", content=types.TextContent(type="text", text="Hi"))


async def roots(_context):
    return types.ListRootsResult(roots=[types.Root(uri="file:///project")])


async def check(client: Client) -> None:
    assert "test_simple_text" in [tool.name for tool in (await client.list_tools()).tools]
    mixed = await client.call_tool("test_multiple_content_types")
    assert [block.type for block in mixed.content] == ["text", "image", "resource"]
    assert (await client.call_tool("test_error_handling")).is_error
    assert (await client.call_tool("test_custom_header", {"region": "Zürich"})).content[0].text == "Zürich"

    progress = []

    async def report(done, _total, _message):
        progress.append(done)

    await client.call_tool("test_tool_with_progress", progress_callback=report)
    assert progress == [0, 50, 100], progress

    asked = await client.call_tool("test_input_required_result_multiple_inputs")
    assert asked.content[0].text == "Hello, Ada!\nLLM response: Hi\nRoots: file:///project"

    read = await client.read_resource("test://template/7/data")
    assert json.loads(read.contents[0].text)["id"] == "7"
    name = "test_prompt_with_arguments"
    prompt = await client.get_prompt(name, {"arg1": "a", "arg2": "b"})
    assert "arg1='a', arg2='b'" in prompt.messages[0].content.text
    reference = types.PromptReference(type="ref/prompt", name=name)
    assert (await client.complete(reference, {"name": "arg1", "value": "pari"})).completion.values == ["paris"]


async def main() -> None:
    callbacks = {"elicitation_callback": elicit, "sampling_callback": sample, "list_roots_callback": roots}
    for name, server in [("stdio", StdioServerParameters(command=sys.argv[1])), ("http", os.environ["MCP_URL"])]:
        for mode, revision in [("legacy", "2025-11-25"), ("auto", "2026-07-28")]:
            async with Client(server, mode=mode, **callbacks) as client:
                assert client.protocol_version == revision
                await check(client)
            print(f"Python client, {name}, {revision}: ok")


asyncio.run(main())
