"""Checks what the test kit recorded against the specification's JSON Schemas.

Usage: schema.py SCHEMAS TRANSCRIPTS, where SCHEMAS holds REVISION.schema.json for each revision.

Every message from a server is checked, and each result against the result type of its request's
method. A client's request is checked if it succeeded, since tests send bad ones on purpose.
"""

import json
import sys
from collections import Counter
from functools import cache
from pathlib import Path

from jsonschema.exceptions import best_match
from jsonschema.validators import validator_for

SCHEMAS, TRANSCRIPTS = map(Path, sys.argv[1:3])
NEWEST = "2026-07-28"
RESULTS = {
    "initialize": "InitializeResult",
    "server/discover": "DiscoverResult",
    "tools/list": "ListToolsResult",
    "tools/call": "CallToolResult",
    "prompts/list": "ListPromptsResult",
    "prompts/get": "GetPromptResult",
    "resources/list": "ListResourcesResult",
    "resources/templates/list": "ListResourceTemplatesResult",
    "resources/read": "ReadResourceResult",
    "completion/complete": "CompleteResult",
    "subscriptions/listen": "SubscriptionsListenResult",
}


@cache
def validator(revision: str, name: str):
    schema = json.loads((SCHEMAS / f"{revision}.schema.json").read_text())
    section = "$defs" if "$defs" in schema else "definitions"
    return validator_for(schema)({**schema, "$ref": f"#/{section}/{name}"})


def members(message) -> list[dict]:
    return [member for member in (message if isinstance(message, list) else [message]) if isinstance(member, dict)]


def is_modern(request: dict) -> bool:
    return "io.modelcontextprotocol/protocolVersion" in json.dumps(request.get("params"))


def expectations(record: dict):
    """Yields (revision, type name, value) for everything in one conversation that must validate."""
    session, requests = record["revision"] or "2025-11-25", {}
    for turn in record["turns"]:
        for message in members(turn.get("client")):
            if "method" in message and "id" in message:
                requests[json.dumps(message["id"])] = message
        for message in members(turn.get("server")):
            request = {} if "method" in message else requests.get(json.dumps(message.get("id")), {})
            result = message.get("result")
            if result and request.get("method") == "initialize":
                session = result["protocolVersion"]
            # Before 2025-11-25, no schema allows for an error whose request had no readable id.
            revision = NEWEST if is_modern(request) or "error" in message and "id" not in message else session
            yield revision, "JSONRPCMessage", message
            if "method" in message:
                yield revision, "ServerRequest" if "id" in message else "ServerNotification", message
            elif result is not None and request:
                asks = result.get("resultType") == "input_required"
                yield revision, "InputRequiredResult" if asks else RESULTS.get(request["method"], "EmptyResult"), result
                yield revision, "ClientRequest", request


checks, failures = Counter(), 0
for path in sorted(TRANSCRIPTS.glob("*.json")):
    record = json.loads(path.read_text())
    for revision, name, value in expectations(record):
        checks[revision] += name == "JSONRPCMessage"
        if error := best_match(validator(revision, name).iter_errors(value)):
            failures += 1
            print(f"{record['test']}: not a {name} of {revision}: {error.message:.200}\n  {json.dumps(value):.400}")
print(f"{checks.total()} server messages, {failures} failures: {dict(sorted(checks.items()))}")
sys.exit(1 if failures or not checks else 0)
