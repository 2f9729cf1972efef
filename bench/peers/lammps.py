#!/usr/bin/env python3
"""Times an input in LAMMPS: with its plain styles, with its OPENMP package, and with the plugin.

The times are LAMMPS's own, for a step of the input's last run: the least of the repetitions.
"""

from __future__ import annotations

import argparse
import re
import shutil
import sys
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

PEER = "lammps"
SUFFIXES = {PEER: [], "lammps-openmp": ["-sf", "omp"], "sundog": ["-sf", "sundog"]}
ENERGY = re.compile(r"E_(?:mol|bond) *= *(\S+)|^ *(Step .*E_(?:mol|bond).*\n.*)", re.MULTILINE)


def first_energy(screen: str) -> float:
    """Of the bonds, before the runs can part."""
    found = ENERGY.search(screen)
    if not found:
        raise Failure("the input's thermodynamic output has neither E_mol nor E_bond")
    if found[1]:
        return float(found[1])
    row = dict(zip(*(line.split() for line in found[2].splitlines())))
    return float(row.get("E_mol") or row["E_bond"])


def seconds_in(screen: str) -> dict[str, float]:
    loops = re.findall(r"^Loop time of (\S+) on \d+ procs for ([1-9]\d*) steps", screen, re.M)
    bonds = re.findall(r"^Bond +\|.*\|.*\| *(\S+) *\|.*\|", screen, re.M)
    if not loops or not bonds:
        raise Failure("the input ran no step with bonds")
    steps = int(loops[-1][1])
    return {"bonded": float(bonds[-1]) / steps, "step": float(loops[-1][0]) / steps}


def measure(arguments: argparse.Namespace, folder: Path) -> Comparison:
    lmp = find_program("LAMMPS", "--lmp", arguments.lmp, "lmp")
    plugin = arguments.plugin.absolute()
    if not plugin.is_file():
        raise NotInstalled(f"{plugin} was not found; build it or name it with --plugin")
    # The run may write files, so it gets copies of those beside the input that the input names.
    words = set(arguments.input.read_text(errors="replace").split())
    for path in arguments.input.parent.iterdir():
        if path.is_file() and (path == arguments.input or path.name in words):
            shutil.copyfile(path, folder / path.name)

    environment = {
        "OMP_NUM_THREADS": str(arguments.threads),
        "LAMMPS_PLUGIN_PATH": str(plugin.parent),
    }
    seconds: dict[str, float] = {}
    energies = {}
    for _ in range(arguments.repeat):
        for series, suffix in SUFFIXES.items():
            screen = run([*lmp, "-in", arguments.input.name, *suffix], folder, environment)
            energies[series] = first_energy(screen)
            for part, time in seconds_in(screen).items():
                name = f"lammps/{arguments.input.name}/{part}/{series}"
                seconds[name] = min(time, seconds.get(name, time))
    if not abs(energies["sundog"] - energies[PEER]) <= 1e-6 * abs(energies[PEER]):
        raise ResultsDiffer(f"the first bonded energies differ: {energies}")
    return Comparison(PEER, {"threads": str(arguments.threads)}, seconds)


def main() -> int:
    parser = new_parser(__doc__)
    parser.add_argument("input", type=existing_file, metavar="INPUT")
    parser.add_argument("--lmp", metavar="COMMAND", help="default: lmp")
    parser.add_argument(
        "--plugin",
        type=Path,
        default=BUILD / "lib/sundogplugin.so",
        help="default: build/lib/sundogplugin.so",
    )
    arguments = parser.parse_args()
    return conclude(lambda folder: measure(arguments, folder), arguments.output, arguments.input)


if __name__ == "__main__":
    sys.exit(main())
