#!/usr/bin/env python3
"""Times GROMACS's listed forces on the CPU beside `sundog bonded` in float.

GROMACS's time is the Force and Vsite rows of its log, with the non-bonded kernels off: a mean over
the steps of its fastest run. Sundog's is its fastest call. Their potential energies must agree.
Tables are those beside the topology, named as table_b0.xvg is.
"""

from __future__ import annotations

import argparse
import json
import math
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from comparison import (
    BUILD,
    Comparison,
    Failure,
    ResultsDiffer,
    conclude,
    existing_file,
    find_program,
    new_parser,
    positive,
    run,
)

# The step is too short to move an atom, so both programs work on the same positions throughout.
SETTINGS = """
integrator = md
dt = 1e-9
nsteps = {steps}
nstcalcenergy = {energy_interval}
nstenergy = 0
nstlog = 0
nstlist = {steps}
continuation = yes
comm-mode = none
verlet-buffer-tolerance = -1
rlist = 0.9
rcoulomb = 0.9
rvdw = 0.9
define = {defines}
constraints = {constraints}
"""
ENERGY_TOLERANCE = 1e-3  # of the largest term; GROMACS sums in float and prints six digits
ATOM_STEPS = 4_000_000  # makes a run long enough for the log's milliseconds
MIN_STEPS = 50


@dataclass(frozen=True)
class MdLog:
    force_calls: int
    force_seconds: float
    potential: float


def parse_log(text: str) -> MdLog:
    force = re.search(r"^ Force +\d+ +\d+ +(\d+) +(\d+\.\d+) ", text, re.M)
    if not force:
        raise Failure("GROMACS's log has no Force row")
    # Energies stand in columns of 15 characters, each below its name.
    energies = re.search(r"^((?:.{15})*) {6}Potential.*\n(.*)", text, re.M)
    if not energies:
        raise Failure("GROMACS's log has no potential energy")
    potential = energies[2][len(energies[1]) :][:15]
    sites = re.findall(r"^ Vsite \S+ +\d+ +\d+ +\d+ +(\d+\.\d+) ", text, re.M)
    return MdLog(int(force[1]), sum(map(float, [force[2], *sites])), float(potential))


def seconds_without_energies(log: MdLog, seconds_with_energies: float) -> float:
    """GROMACS computes energies in the first and the last step, whatever it is told."""
    seconds = (log.force_seconds - 2 * seconds_with_energies) / (log.force_calls - 2)
    if seconds <= 0:
        raise Failure("GROMACS's run was too short to time")
    return seconds


def replicated_topology(preprocessed: str, copies: int) -> str:
    """genconf puts one whole box after another, so the list of molecules repeats as a whole."""
    if copies == 1:
        return preprocessed
    last = list(re.finditer(r"^\s*\[\s*(\w+)\s*\].*", preprocessed, re.M))[-1]
    if last[1].lower() != "molecules":
        raise Failure(f"a topology that ends in [ {last[1]} ] cannot be replicated")
    return preprocessed[: last.end()] + (preprocessed[last.end() :] + "\n") * copies


class Gromacs:
    def __init__(self, arguments: argparse.Namespace, folder: Path) -> None:
        self.command = find_program("GROMACS", "--gmx", arguments.gmx, "gmx", "gmx_mpi")
        self.arguments = arguments
        self.folder = folder
        self.about = dict(re.findall(r"^(\w[\w ]*): +(.*)$", self.call("--version"), re.M))

    def call(self, *words: str | Path | int, answers: str = "") -> str:
        environment = {
            "GMX_NO_NONBONDED": "1",
            "GMX_MAXBACKUP": "-1",
            "OMP_NUM_THREADS": str(self.arguments.threads),
        }
        return run([*self.command, "-quiet", *words], self.folder, environment, answers)

    def write_settings(self, steps: int, energy_interval: int) -> None:
        defines = " ".join(f"-D{name}" for name in self.arguments.defines)
        settings = SETTINGS.format(
            steps=steps,
            energy_interval=energy_interval,
            defines=defines,
            constraints=self.arguments.constraints,
        )
        (self.folder / "run.mdp").write_text(settings)

    def prepare(self, top: str | Path, frame: str | Path, steps: int, energy_interval: int) -> None:
        self.write_settings(steps, energy_interval)
        outputs = ["-o", "run.tpr", "-pp", "preprocessed.top"]
        self.call("grompp", "-f", "run.mdp", "-p", top, "-c", frame, *outputs, "-maxwarn", 20)

    def replicate(self, copies: list[int]) -> None:
        """Writes copies.top and copies.g96, a format that keeps all digits of the positions."""
        self.prepare(self.arguments.top, self.arguments.gro, 1, 1)
        topology = (self.folder / "preprocessed.top").read_text("latin-1")
        replicated = replicated_topology(topology, math.prod(copies))
        (self.folder / "copies.top").write_text(replicated, "latin-1")
        whole = ["-pbc", "whole", "-o", "whole.g96"]
        self.call("trjconv", "-s", "run.tpr", "-f", self.arguments.gro, *whole, answers="0\n")
        self.call("genconf", "-f", "whole.g96", "-nbox", *copies, "-o", "copies.g96")

    def fastest_run(self, steps: int, energy_interval: int) -> MdLog:
        self.prepare("copies.top", "copies.g96", steps, energy_interval)
        one_rank = ["-ntmpi", "1"] if self.about.get("MPI library") == "thread_mpi" else []
        tables = list(self.arguments.top.parent.glob("table_*.xvg"))
        with_tables = ["-tableb", *tables] if tables else []
        logs = []
        for _ in range(self.arguments.repeat):
            self.call(
                "mdrun", "-deffnm", "run", "-nb", "cpu", "-noconfout", *one_rank, *with_tables
            )
            logs.append(parse_log((self.folder / "run.log").read_text("latin-1")))
        return min(logs, key=lambda log: log.force_seconds)


def measure(arguments: argparse.Namespace, folder: Path) -> Comparison:
    gromacs = Gromacs(arguments, folder)
    sundog = find_program("sundog", "--sundog", arguments.sundog, BUILD / "bin/sundog", "sundog")
    bonded = [*sundog, "bonded", arguments.top, arguments.gro, "--precision", "float", "--json"]
    gromacs.write_settings(1, 1)
    bonded += ["--mdp", "run.mdp", "--repeat", 20 * arguments.repeat]
    environment = {"OMP_NUM_THREADS": str(arguments.threads)}
    seconds = {}
    for copies in arguments.replicate or [[1, 1, 1]]:
        ours = json.loads(run([*bonded, "--replicate", *copies], folder, environment))
        steps = max(MIN_STEPS, ATOM_STEPS // ours["atoms"])
        gromacs.replicate(copies)
        with_energies = gromacs.fastest_run(steps // 4, energy_interval=1)
        largest = max((abs(term["energy"]) for term in ours["terms"].values()), default=0)
        if not abs(with_energies.potential - ours["potential"]) <= ENERGY_TOLERANCE * largest:
            raise ResultsDiffer(
                f"the potential energy of {ours['atoms']} atoms is {with_energies.potential} "
                f"kJ/mol in GROMACS, but {ours['potential']} in Sundog"
            )
        energy_step = with_energies.force_seconds / with_energies.force_calls
        force_step = seconds_without_energies(gromacs.fastest_run(steps, steps), energy_step)
        for what, theirs, key in (
            ("forces", force_step, "forces"),
            ("energies_and_virial", energy_step, "forces_energy_virial"),
        ):
            case = f"bonded/{arguments.top.stem}/float/{what}/atoms:{ours['atoms']}"
            seconds[f"{case}/fused"] = ours["seconds"][key]
            seconds[f"{case}/gromacs"] = theirs
    build = [
        gromacs.about.get(key) for key in ("GROMACS version", "Precision", "SIMD instructions")
    ]
    context = {
        "back_end": ours["back_end"],
        "host_threads": str(arguments.threads),
        "ranks": "1",
        "peer": "GROMACS " + ", ".join(filter(None, build)),
    }
    return Comparison("gromacs", context, seconds)


def main() -> int:
    parser = new_parser(__doc__)
    parser.add_argument("top", type=existing_file, metavar="TOP")
    parser.add_argument("gro", type=existing_file, metavar="GRO")
    parser.add_argument(
        "--replicate",
        type=positive,
        nargs=3,
        action="append",
        metavar=("X", "Y", "Z"),
        help="copies of the box; give it once for each size",
    )
    parser.add_argument(
        "-D", action="append", default=[], dest="defines", metavar="NAME", help="define a macro"
    )
    parser.add_argument("--constraints", default="none", choices=["none", "h-bonds", "all-bonds"])
    parser.add_argument("--gmx", metavar="COMMAND", help="default: gmx or gmx_mpi")
    parser.add_argument("--sundog", metavar="COMMAND", help="default: build/bin/sundog or sundog")
    arguments = parser.parse_args()
    return conclude(
        lambda folder: measure(arguments, folder), arguments.output, arguments.top, arguments.gro
    )


if __name__ == "__main__":
    sys.exit(main())
