#!/usr/bin/env python3
"""Checks MQTT messages against a folder of JSON Schemas, and counts them by topic.

It reads the lines that `mosquitto_sub -v` prints. The schema for understudy/ID/orders/status is
orders-status.schema.json, and the one for vda5050/v3/MAKER/SERIAL/order is order.schema or order.schema.json.
"""

import argparse
import contextlib
import json
import re
import sys
from collections import Counter
from pathlib import Path

from jsonschema import Draft202012Validator


def schema_name(topic: str) -> str:
    levels = topic.split("/")
    return "-".join(levels[2:]) if levels[0] == "understudy" else levels[-1]


def read_schema(file: Path) -> Draft202012Validator:
    """Mends the slips in VDA 5050's files: commas that end a list, and names that differ from the standard's text."""
    text = re.sub(r",(\s*[\]}])", r"\1", file.read_text(encoding="utf-8-sig"))
    text = text.replace('"actionName"', '"actionType"').replace('"mobileRobotKinematic"', '"mobileRobotKinematics"')
    return Draft202012Validator(json.loads(text), format_checker=Draft202012Validator.FORMAT_CHECKER)


def mistakes(validator: Draft202012Validator, payload: str) -> list[str]:
    try:
        return [f"{error.json_path}: {error.message}" for error in validator.iter_errors(json.loads(payload))]
    except json.JSONDecodeError as error:
        return [f"not JSON: {error}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("schemas", type=Path, help="the folder")
    folder: Path = parser.parse_args().schemas
    validators = {file.name.partition(".")[0]: read_schema(file) for file in folder.glob("*.schema*")}
    if not validators:
        parser.error(f"there is no NAME.schema or NAME.schema.json in {folder}")

    seen: Counter[str] = Counter()
    invalid: Counter[str] = Counter()
    with contextlib.suppress(KeyboardInterrupt):
        for line in sys.stdin:
            topic, _, payload = line.partition(" ")
            if (name := schema_name(topic)) in validators:
                found = mistakes(validators[name], payload)
                seen[name] += 1
                invalid[name] += bool(found)
                sys.stderr.writelines(f"{topic}: {mistake}\n" for mistake in found)
    for name, count in sorted(seen.items()):
        print(f"{name}: {count - invalid[name]} valid, {invalid[name]} invalid")
    if not seen:
        sys.exit(f"no message had a schema in {folder}; give `mosquitto_sub` the flag -v")
    sys.exit(1 if invalid.total() else 0)


if __name__ == "__main__":
    main()
