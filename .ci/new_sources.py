#!/usr/bin/env python3
"""Names the sources that clang-tidy must see to check all code that is newer than a commit.

Those are the sources that have changed, and one that includes each header that has. It names all
if the commit is unknown, or if the checks have changed. Run it at the top of a built tree.
"""

from __future__ import annotations

import os
import subprocess
import sys


def lines_of(*command: str) -> list[str]:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()


def includes_by_source(sources: set[str]) -> dict[str, set[str]]:
    """Ninja gives a block for each object: a heading, its source, and then the headers."""
    blocks = "\n".join(lines_of("ninja", "-C", "build", "-t", "deps")).split("\n\n")
    paths = [[line.strip() for line in block.splitlines()[1:]] for block in blocks]
    top = os.getcwd() + os.sep
    own = [[os.path.relpath(path) for path in block if path.startswith(top)] for block in paths]
    return {block[0]: set(block) for block in own if block and block[0] in sources}


def new_sources(commit: str) -> set[str]:
    untracked = lines_of("git", "ls-files", "--others", "--exclude-standard")
    sources = {path for path in lines_of("git", "ls-files") + untracked if path.endswith(".cpp")}
    try:
        changed = {*lines_of("git", "diff", "--name-only", commit, "--"), *untracked}
    except subprocess.CalledProcessError:
        return sources
    if ".clang-tidy" in changed:
        return sources
    includes = includes_by_source(sources)
    chosen = sources & changed
    for header in sorted(changed):
        users = {source for source, included in includes.items() if header in included}
        if users and not users & chosen:
            chosen.add(min(users))
    return chosen


if __name__ == "__main__":
    for source in sorted(new_sources(sys.argv[1])):
        print(source, end="\0")
