"""What the peer scripts share: running programs, the JSON file, the table and the exit status."""

from __future__ import annotations

import argparse
import json
import os
import platform
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

# A script sees only its own folder, and the report's modules are one above it.
sys.path.append(str(Path(__file__).resolve().parents[1]))

from reporting.files import FileError, refuse_to_overwrite, write_whole
from reporting.results import read_run
from reporting.units import time_text

BUILD = Path(__file__).resolve().parents[2] / "build"
STATUSES = (
    "Exit status: 0 fine, 1 the results differ, 2 bad input or a failed run, "
    "3 a program is not installed."
)


class Failure(Exception):
    status = 2


class ResultsDiffer(Failure):
    status = 1


class NotInstalled(Failure):
    status = 3


@dataclass(frozen=True)
class Comparison:
    peer: str  # the last segment of the names that the others are measured against
    context: dict[str, str]
    seconds: dict[str, float]

    @staticmethod
    def read(peer: str, path: Path) -> Comparison:
        results = read_run(path)
        for name, cause in results.failures.items():
            raise Failure(f"{name}: {cause}")
        seconds = {result.name: result.seconds for result in results.results}
        return Comparison(peer, results.context, seconds)

    def as_json(self) -> str:
        date = datetime.now().astimezone().isoformat(timespec="seconds")
        context = {"date": date, "host_name": platform.node(), **self.context}
        benchmarks = [
            {
                "name": name,
                "run_name": name,
                "run_type": "iteration",
                "iterations": 1,
                "real_time": seconds,
                "cpu_time": seconds,  # not measured, but Google's tools need the field
                "time_unit": "s",
            }
            for name, seconds in self.seconds.items()
        ]
        return json.dumps({"context": context, "benchmarks": benchmarks}, indent=2) + "\n"

    def as_table(self) -> str:
        width = max(map(len, self.seconds))
        lines = [f"{'':{width}}{'Sundog':>12}{self.peer:>14}{'speed-up':>10}"]
        for name, ours in self.seconds.items():
            case, _, series = name.rpartition("/")
            theirs = self.seconds.get(f"{case}/{self.peer}")
            if series != self.peer and theirs is not None:
                ratio = f"{theirs / ours:.2f}" if ours and theirs else "too short"
                times = f"{time_text(ours):>12}{time_text(theirs):>14}"
                lines.append(f"{name:{width}}{times}{ratio:>10}")
        return "\n".join(lines)


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is less than 1")
    return int(text)


def existing_file(text: str) -> Path:
    if not os.path.isfile(text):
        raise argparse.ArgumentTypeError(f"{text}: no such file")
    return Path(text).absolute()


def new_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, epilog=STATUSES)
    parser.add_argument("-o", "--output", type=Path, help="write the times as JSON for report.py")
    parser.add_argument("--threads", type=positive, default=1, help="for both sides (default 1)")
    parser.add_argument("--repeat", type=positive, default=3, help="runs of each (default 3)")
    return parser


def find_program(what: str, option: str, given: str | None, *usual: str | Path) -> list[str]:
    """`given` is the option's value: a path, or a command line as a shell would split it."""
    commands = [[str(name)] for name in usual]
    if given:
        try:
            commands = [[given] if os.path.exists(given) else shlex.split(given) or [given]]
        except ValueError as error:
            raise Failure(f"{option}: {error}") from error
    for program, *words in commands:
        if found := shutil.which(program):
            return [os.path.abspath(found), *words]
    tried = ", ".join(command[0] for command in commands)
    raise NotInstalled(f"{what} was not found (tried {tried}); install it or name it with {option}")


def run(
    command: Sequence[str | Path | int],
    folder: Path,
    environment: Mapping[str, str],
    answers: str = "",
) -> str:
    """Returns the standard output."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(
            words,
            cwd=folder,
            env={**os.environ, **environment},
            input=answers,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
    except OSError as error:
        raise Failure(f"cannot start {words[0]}: {error.strerror}") from error
    if done.returncode != 0:
        ending = "\n".join(done.stdout.splitlines()[-25:] + done.stderr.splitlines()[-25:])
        raise Failure(f"{shlex.join(words)} ended with status {done.returncode}:\n{ending}")
    return done.stdout


def conclude(measure: Callable[[Path], Comparison], output: Path | None, *inputs: Path) -> int:
    """Measures in a scratch folder, reports, and returns the exit status."""
    try:
        if output:
            refuse_to_overwrite(output, inputs)
        with tempfile.TemporaryDirectory() as scratch:
            comparison = measure(Path(scratch))
        print(comparison.as_table())
        if output:
            write_whole(output, comparison.as_json())
    except (Failure, FileError, OSError) as error:
        print(f"{Path(sys.argv[0]).name}: {error}", file=sys.stderr)
        return error.status if isinstance(error, Failure) else Failure.status
    return 0
