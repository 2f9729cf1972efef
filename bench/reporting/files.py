"""Reads and writes whole files, with errors that name the file."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from pathlib import Path

MAX_JSON_MEBIBYTES = 64


class FileError(Exception):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(f"{path}: {cause}")


def read_json(path: Path) -> object:
    """Every number comes back as a float, so that none has a million digits."""
    limit = MAX_JSON_MEBIBYTES << 20
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise FileError(path, error.strerror) from error
    if len(content) > limit:
        raise FileError(path, f"larger than {MAX_JSON_MEBIBYTES} MiB")
    try:
        return json.loads(content, parse_int=float)
    except ValueError as error:
        raise FileError(path, f"not JSON, or cut off: {error}") from error
    except RecursionError as error:
        raise FileError(path, "nested too deeply") from error


def refuse_to_overwrite(output: Path, inputs: Iterable[Path]) -> None:
    if os.path.exists(output):
        for path in inputs:
            if os.path.exists(path) and output.samefile(path):
                raise FileError(output, "the output would overwrite an input")


def write_whole(path: Path, text: str) -> None:
    """A failure leaves an earlier file as it was."""
    try:
        if path.exists() and not path.is_file():  # renaming would replace a pipe or a device
            path.write_text(text, encoding="utf-8")
            return
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".sundog-{os.getpid()}.part")
        try:
            draft.write_text(text, encoding="utf-8")
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise FileError(path, f"cannot write: {error.strerror}") from error
