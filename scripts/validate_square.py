#!/usr/bin/env python3
"""Checks calls to Square against its OpenAPI file, and counts them by operation.

It reads the lines that the tests' mock of Square writes to SQUARE_LOG. A field that the file does not name is a
mistake, and so is one in a request that only Square may set.
"""

import argparse
import json
import re
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator

Json = Any


def strict(schema: Json, is_request: bool) -> Json:
    if isinstance(schema, list):
        return [strict(part, is_request) for part in schema]
    if not isinstance(schema, dict):
        return schema
    if is_request and schema.get("readOnly") is True:
        return False
    closed = {"additionalProperties": False} if schema.get("type") == "object" and "properties" in schema else {}
    return closed | {key: strict(part, is_request) for key, part in schema.items()}


def mistakes(api: Json, holder: Json, value: Json, is_request: bool) -> list[str]:
    """Those of a request's or an answer's body. `holder` is what the file says of that body."""
    if holder is None:
        return [] if value is None else ["it takes no body"]
    schema = {"components": api["components"], **holder["content"]["application/json"]["schema"]}
    errors = Draft202012Validator(strict(schema, is_request)).iter_errors(value)
    return [f"{error.json_path}: {error.message}" for error in errors]


def operation(api: Json, method: str, path: str) -> Json:
    for pattern, methods in sorted(api["paths"].items()):
        if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", pattern), path) and method.lower() in methods:
            return methods[method.lower()]
    sys.exit(f"{method} {path} is not in the API")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("api", type=Path, help="the OpenAPI file")
    text = parser.parse_args().api.read_text()
    api = json.loads(text)
    seen: Counter[str] = Counter()
    found: list[str] = []
    for call in map(json.loads, sys.stdin):
        called = operation(api, call["method"], call["path"])
        seen[called["operationId"]] += 1
        wrong = mistakes(api, called.get("requestBody"), call["body"], is_request=True)
        wrong += mistakes(api, called["responses"]["200"], call["answer"], is_request=False)
        wrong += [] if call["version"] and call["version"] in text else ["Square-Version is not the file's"]
        found += [f"{called['operationId']}: {mistake}" for mistake in wrong]
    print("\n".join(f"{name}: {count}" for name, count in sorted(seen.items())))
    sys.exit("\n".join(found) if found else 0 if seen else "there were no calls")


if __name__ == "__main__":
    main()
