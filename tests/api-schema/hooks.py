"""Mixes real records into what Schemathesis generates, and pins whatever Patchbay would connect to, clone or run."""

import base64
import json
import os
import random
import re
from collections import Counter

import requests
import schemathesis

PLACES = json.loads(os.environ["PLACES"])
NO_URL = "no URL"
# Stands for half of a surrogate pair, which JSON can carry and Schemathesis cannot hold.
HALF = "<half of a pair>"
AWKWARD = [HALF, "constructor", "__proto__", "a\x00b", "%", "_%\\" * 40, "é" * 60, " ", "-1", "1e999", "9" * 30]
SENT = Counter()
stage = requests.Session()


def tell(path: str, **message) -> dict:
    reply = stage.post(os.environ["STAGE"] + path, json=message, timeout=120)
    if not reply.ok:
        raise RuntimeError(reply.text)
    return reply.json()


# By a pattern for a field's name, at any depth. A new field of such a name is pinned from the day that it is declared.
PINS = {
    "baseUrl": PLACES["modelUrl"],
    r".*(url|uri|host|issuer)s?|resource": PLACES["url"],
    "command": "node",
    "args": [PLACES["script"]],
    "argKeys": [],
    "env": {"GREETING": "Hello"},
    "envKeys|personalKeys": ["TOKEN"],
    "mounts": [{"path": PLACES["script"], "readOnly": True}],
    "python": {},
    "presetName": "no-such-preset",
    "entry|entryPath|path": "server.mjs",
    "cwd|repo_path": PLACES["repository"],
    ".*path": ".",
}


def defused(value):
    """The same shape, with no text that could be an address, a path or a command."""
    if isinstance(value, dict):
        return {key: defused(each) for key, each in value.items()}
    if isinstance(value, list):
        return [defused(each) for each in value]
    return NO_URL if isinstance(value, str) else value


def pinned(value, pins: dict, rng: random.Random, name: str = ""):
    pin = next((pin for pattern, pin in pins.items() if re.fullmatch(pattern, name, re.IGNORECASE)), None)
    if pin is not None:
        if type(value) is not type(pin):
            return defused(value)
        return NO_URL if str(pin).startswith("http") and rng.random() < 0.1 else pin
    if isinstance(value, dict):
        return {key: pinned(each, pins, rng, str(key)) for key, each in value.items()}
    if isinstance(value, list):
        return [pinned(each, pins, rng) for each in value]
    return value.replace("://", " ") if isinstance(value, str) else value


def awkward(value, rng: random.Random):
    """Now and then swaps a text, or a key, for one that JavaScript or SQLite treats apart."""
    if isinstance(value, dict):
        return {rng.choice(AWKWARD) if rng.random() < 0.01 else key: awkward(each, rng) for key, each in value.items()}
    if isinstance(value, list):
        return [awkward(each, rng) for each in value]
    return rng.choice(AWKWARD) if isinstance(value, str) and rng.random() < 0.15 else value


def pins_for(path: str) -> dict:
    if path.startswith("/api/repos"):
        return {"url": PLACES["repository"], **PINS}
    if path == "/api/mcp/import":
        return {"text": "no config", **PINS}
    return PINS


def completed(body, path: str):
    """Fills in what would otherwise default to something that is not a fixture."""
    if not isinstance(body, dict):
        return body
    if path.startswith("/api/providers/") and not body.get("baseUrl"):
        return {**body, "baseUrl": PLACES["modelUrl"]}
    return {**body, "args": PINS["args"]} if "command" in body and "args" not in body else body


def mixed(generated, working, references: dict, rng: random.Random):
    """Generated input seldom gets past the first check, so most of the time a part of it is laid over what works."""
    if not isinstance(generated, dict):
        return generated
    generated = {
        key: references[key] if key in references and rng.random() < 0.7 else value for key, value in generated.items()
    }
    choice = rng.random()
    if not isinstance(working, dict) or choice < 0.25:
        return generated
    if choice < 0.5:
        return {**generated, **working}
    return {**working, **{key: generated[key] for key in rng.sample(list(generated), min(2, len(generated)))}}


@schemathesis.hook
def before_call(context, case, kwargs):
    operation, path = case.operation.label, case.operation.path
    scene = tell("/next", operation=operation)
    turn = SENT[operation]
    SENT[operation] += 1
    rng = random.Random(f"{os.environ['API_SCHEMA_SEED']} {operation} {turn}")
    working = scene["requests"][turn % len(scene["requests"])]
    headers = working.get("headers", scene["callers"]["owner"][turn % 2])

    if turn < len(scene["requests"]):
        case.path_parameters = working.get("path", {})
        case.query = working.get("query", {})
        if "file" in working:
            case.body, case.media_type = {"file": base64.b64decode(working["file"])}, "multipart/form-data"
        elif "body" in working:
            case.body, case.media_type = working["body"], "application/json"
    else:
        pins, references = pins_for(path), scene["references"]
        query = pinned(awkward(dict(case.query or {}), rng), pins, rng)
        body = pinned(awkward(case.body, rng), pins, rng)
        case.query = mixed(query, working.get("query"), references, rng)
        case.body = completed(mixed(body, working.get("body"), references, rng), path)
        # Where the path is all there is to generate, it is kept more often.
        if rng.random() < (0.9 if case.operation.body or case.operation.query else 0.4):
            case.path_parameters = working.get("path", {})
        # An operation with a caller of its own may use that caller up.
        if rng.random() < 0.1:
            headers = {} if "headers" in working else rng.choice(scene["callers"]["others"])

    case.headers = {**(case.headers or {}), **headers}
    if case.media_type == "application/json" and HALF in repr(case.body):
        kwargs["data"] = json.dumps(case.body, default=repr).replace(HALF, "\\ud800")
    if "url" in working:
        kwargs["url"] = working["url"]


@schemathesis.hook
def after_call(context, case, response):
    text = response.content.decode(errors="replace")
    tell("/replied", operation=case.operation.label, status=response.status_code, text=text)
