#!/usr/bin/env python3
"""Times an unmodified CP2K with and without libsundog_cp2k.so preloaded.

The times are from CP2K's own timing report: a mean over the calls of the fastest run. The total
energies must agree. Each run has a scratch folder, with copies of the files in or below the input's
folder that the input names; it must name any other by its absolute path.
"""

from __future__ import annotations

import argparse
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from comparison import (
    BUILD,
    Comparison,
    Failure,
    NotInstalled,
    ResultsDiffer,
    conclude,
    existing_file,
    find_program,
    new_parser,
    run,
)

ROUTINES = {
    "collocate": "grid_collocate_task_list",
    "integrate": "grid_integrate_task_list",
    "scf_step": "scf_env_do_scf_inner_loop",
}
ENERGY_TOLERANCE = 1e-9  # relative
SIGN_OF_SUNDOG = re.compile(r"sundog: [1-9]\d* collocate")  # among the grid statistics
PROGRAMS = ("cp2k.psmp", "cp2k.ssmp", "cp2k")


@dataclass(frozen=True)
class Cp2kLog:
    version: str
    energy: float
    seconds_per_call: dict[str, float]
    used_sundog: bool


def parse_log(text: str) -> Cp2kLog:
    energies = re.findall(r"^ ENERGY\| Total FORCE_EVAL .* (-?\d+\.\d+)$", text, re.M)
    if not energies:
        raise Failure("CP2K's output has no total energy")
    seconds = {}
    for what, routine in ROUTINES.items():
        # After the calls: the depth, the own time and the total time, each as mean and largest.
        row = re.search(rf"^ {routine} +(\d+)(?: +\d+\.\d+){{4}} +(\d+\.\d+)$", text, re.M)
        if not row:
            raise Failure(f"CP2K's timing report has no row for {routine}")
        seconds[what] = float(row[2]) / int(row[1])
    version = re.search(r"version string: +CP2K version (.*)", text)
    used_sundog = SIGN_OF_SUNDOG.search(text) is not None
    return Cp2kLog(version[1] if version else "", float(energies[-1]), seconds, used_sundog)


def with_full_report(text: str) -> str:
    """CP2K omits routines that take under 2% of the run, and when silent the energy too."""
    flags = re.M | re.I
    text = re.sub(r"^[ \t]*&TIMINGS\b(?s:.*?)^[ \t]*&END\b.*\n", "", text, flags=flags)
    text = re.sub(r"^([ \t]*PRINT_LEVEL\s+)SILENT\b", r"\1LOW", text, flags=flags)
    timings = r"\g<0>  &TIMINGS\n    THRESHOLD 0\n  &END TIMINGS\n"
    text, count = re.subn(r"^[ \t]*&GLOBAL\b.*\n", timings, text, flags=flags)
    if count == 0:
        raise Failure("the input file has no &GLOBAL section")
    return text


def copy_named_files(file: Path, source: Path, folder: Path) -> None:
    """Copies, not links, since CP2K rewrites its restart files."""
    text = file.read_text("utf-8", "surrogateescape")
    for line in text.splitlines():
        for word in re.findall(r"""[^\s"'\0]{1,255}""", re.split("[#!]", line)[0]):
            name = Path(word)
            is_below = not name.is_absolute() and ".." not in name.parts
            if is_below and (source / name).is_file() and not (folder / name).exists():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source / name, folder / name)
                if line.lstrip().upper().startswith("@INCLUDE"):
                    copy_named_files(source / name, source, folder)


def run_once(command: list[str], file: Path, folder: Path, environment: dict[str, str]) -> Cp2kLog:
    folder.mkdir()
    (folder / file.name).write_text(with_full_report(file.read_text("latin-1")), "latin-1")
    copy_named_files(file, file.parent, folder)
    return parse_log(run([*command, "-i", file.name], folder, environment))


def require_fair_pair(stock: Cp2kLog, ours: Cp2kLog) -> None:
    if stock.used_sundog:
        raise Failure("CP2K uses Sundog even when it is not asked to; is it always preloaded?")
    if not ours.used_sundog:
        raise Failure("CP2K did not use the preloaded library; it must be linked to libcp2k.so")
    if abs(ours.energy - stock.energy) > ENERGY_TOLERANCE * abs(stock.energy):
        raise ResultsDiffer(
            f"the total energy is {stock.energy} hartree in CP2K, but {ours.energy} with Sundog"
        )


def measure(arguments: argparse.Namespace, folder: Path) -> Comparison:
    command = find_program("CP2K", "--cp2k", arguments.cp2k, *PROGRAMS)
    if not arguments.library.is_file():
        raise NotInstalled(f"{arguments.library} was not found; build it or name it with --library")
    plain = {"OMP_NUM_THREADS": str(arguments.threads)}
    preloaded = {**plain, arguments.preload_variable: str(arguments.library.absolute())}
    logs: dict[str, list[Cp2kLog]] = {"sundog": [], "cp2k": []}
    for repetition in range(arguments.repeat):  # in turns, so that both meet the same load
        stock = run_once(command, arguments.input, folder / f"cp2k{repetition}", plain)
        ours = run_once(command, arguments.input, folder / f"sundog{repetition}", preloaded)
        require_fair_pair(stock, ours)
        logs["cp2k"].append(stock)
        logs["sundog"].append(ours)
    print(f"The total energies differ by {abs(ours.energy - stock.energy):.1e} hartree.")
    seconds = {
        f"grid/{arguments.input.stem}/{what}/{side}": min(
            log.seconds_per_call[what] for log in runs
        )
        for what in ROUTINES
        for side, runs in logs.items()
    }
    context = {"host_threads": str(arguments.threads), "peer": f"CP2K {stock.version}"}
    return Comparison("cp2k", context, seconds)


def main() -> int:
    parser = new_parser(__doc__)
    parser.add_argument("input", type=existing_file, metavar="FILE.inp")
    parser.add_argument("--cp2k", metavar="COMMAND", help=f"default: {', '.join(PROGRAMS)}")
    parser.add_argument(
        "--library",
        type=Path,
        default=BUILD / "lib/libsundog_cp2k.so",
        help="default: build/lib/libsundog_cp2k.so",
    )
    parser.add_argument(
        "--preload-variable",
        default="LD_PRELOAD",
        metavar="NAME",
        help="for a wrapper script that takes the library from another variable than LD_PRELOAD",
    )
    arguments = parser.parse_args()
    inputs = [arguments.input, arguments.library]
    return conclude(lambda folder: measure(arguments, folder), arguments.output, *inputs)


if __name__ == "__main__":
    sys.exit(main())
