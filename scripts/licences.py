#!/usr/bin/env python3
"""Prints the licence of every crate that goes into the program, with those of the C code that it carries."""

import argparse
import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

NOTICE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)


def cargo(*args: str) -> str:
    return subprocess.run(["cargo", *args, "--locked"], check=True, stdout=subprocess.PIPE, text=True).stdout


def crates(target: str) -> list[dict[str, Any]]:
    tree = cargo("tree", "--package=understudy", "--edges=normal", "--prefix=none", f"--target={target}")
    used = {tuple(line.split()[:2]) for line in tree.splitlines()}
    known = json.loads(cargo("metadata", "--format-version=1", f"--filter-platform={target}"))["packages"]
    return [crate for crate in known if crate["source"] and (crate["name"], f"v{crate['version']}") in used]


def own_notices(crate: dict[str, Any], pattern: str) -> list[Path]:
    files = Path(crate["manifest_path"]).parent.glob(pattern)
    return sorted(file for file in files if NOTICE.match(file.name) and file.is_file() and file.suffix != ".rs")


def licence(crate: dict[str, Any], others: list[dict[str, Any]], standard_texts: Path) -> list[Path]:
    """Its own files; else those of a crate from the same repository; else the standard text of one that it offers."""
    origin = crate["repository"], crate["license"]
    kin = [other for other in others if crate["repository"] and (other["repository"], other["license"]) == origin]
    for member in [crate, *kin]:
        if found := own_notices(member, "*"):
            return found
    for name in re.split(r" OR |/", crate["license"] or ""):
        if (text := standard_texts / f"{name}.txt").exists():
            return [text]
    sys.exit(f"{crate['name']} has no text for its licence, {crate['license']}; the package cannot ship it")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", help="such as aarch64-unknown-linux-gnu")
    parser.add_argument("standard_texts", type=Path, help="a folder with MIT.txt and the like")
    flags = parser.parse_args()
    users: defaultdict[str, list[str]] = defaultdict(list)
    for crate in (every := crates(flags.target)):
        authors = ", ".join(author.partition(" <")[0] for author in crate["authors"]) or "its authors"
        for file in licence(crate, every, flags.standard_texts) + own_notices(crate, "*/**/*"):
            heading = f"{crate['name']} {crate['version']} ({crate['license']}), by {authors}"
            users[file.read_text(errors="replace").strip()].append(f"{heading}: {file.parent.name}/{file.name}")
    print("SQLite, which libsqlite3-sys carries, is in the public domain.")
    for text, names in users.items():
        print("", "=" * 80, *names, "-" * 80, text, sep="\n")


if __name__ == "__main__":
    main()
