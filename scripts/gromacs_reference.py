#!/usr/bin/env python3
"""Asks double-precision GROMACS for the bonded forces, energies and virial of a system.

Writes reference.txt and forces.txt, which `sundog bonded` takes as --expect and --expect-forces.
The topology must have no constraints or settles, because those add to the virial.
"""

import argparse
import os
import re
import struct
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

# Step 0 gives energies and virial. It takes pairs from spline tables, so the forces come from
# step 1, where they are analytic and the atoms have not yet moved.
SETTINGS = """
integrator = md
dt = 1e-15
nsteps = 2
nstfout = 1
continuation = yes
comm-mode = none
coulombtype = cut-off
rcoulomb = 0.9
rvdw = 0.9
verlet-buffer-tolerance = -1
rlist = 0.9
"""

# Sundog's name: the lists of a run input file that count towards it, and their atoms.
TERMS = {
    "Bond": (["Bond"], 2),
    "Angle": (["Angle"], 3),
    "U-B": (["U-B"], 3),
    "Proper_Dih": (["Proper Dih."], 4),
    "Ryckaert-Bell": (["Ryckaert-Bell."], 4),
    "Per_Imp_Dih": (["Per. Imp. Dih."], 4),
    "Improper_Dih": (["Improper Dih."], 4),
    "LJ-14": (["LJ-14", "LJC-14 q"], 2),
    "Coulomb-14": (["LJ-14", "LJC-14 q"], 2),
}


def gmx(folder: Path, *arguments: str, answers: str = "") -> str:
    done = subprocess.run(
        ["gmx_d", "-quiet", *arguments],
        cwd=folder,
        input=answers,
        env={**os.environ, "GMX_NO_NONBONDED": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode != 0:
        raise SystemExit(done.stderr)
    return done.stdout


def interaction_counts(dump: str) -> dict[str, int]:
    molecule_types = re.split(r"^ +moltype \(\d+\):$", dump, flags=re.M)[1:]
    lengths: Counter[str] = Counter()
    for index, copies in re.findall(r"moltype += (\d+) .*\n +#molecules += (\d+)", dump):
        for name, nr in re.findall(r"^ +(\S.*):\n +nr: (\d+)$", molecule_types[int(index)], re.M):
            lengths[name] += int(copies) * int(nr)
    counts = {
        term: sum(lengths[name] for name in lists) // (atoms + 1)
        for term, (lists, atoms) in TERMS.items()
    }
    return {term: count for term, count in counts.items() if count > 0}


def first_energies(folder: Path) -> dict[str, float]:
    everything = " ".join(str(number) for number in range(1, 40))
    gmx(folder, "energy", "-dp", "-f", "run.edr", answers=everything + "\n")
    text = (folder / "energy.xvg").read_text()
    names = re.findall(r'^@ s\d+ legend "(.*)"$', text, re.M)
    first_row = next(line for line in text.splitlines() if line[0] not in "#@")
    keys = [name.replace(".", "").replace(" ", "_") for name in names]
    return dict(zip(keys, map(float, first_row.split()[1:]), strict=True))


def middle_forces(trajectory: bytes, atoms: int) -> list[tuple[float, ...]]:
    """Each of the three frames ends with its forces, as big-endian doubles."""
    end = 2 * len(trajectory) // 3
    return list(struct.iter_unpack(">3d", trajectory[end - 24 * atoms : end]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("top", type=Path)
    parser.add_argument("gro", type=Path)
    parser.add_argument("output", type=Path, help="the folder for the two files")
    arguments = parser.parse_args()
    atoms = int(arguments.gro.read_bytes().splitlines()[1])

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "run.mdp").write_text(SETTINGS)
        inputs = ["-p", str(arguments.top.resolve()), "-c", str(arguments.gro.resolve())]
        gmx(folder, "grompp", "-f", "run.mdp", *inputs, "-o", "run.tpr", "-maxwarn", "20")
        gmx(folder, "mdrun", "-nt", "1", "-deffnm", "run")
        counts = interaction_counts(gmx(folder, "dump", "-s", "run.tpr"))
        energies = first_energies(folder)
        forces = middle_forces((folder / "run.trr").read_bytes(), atoms)

    lines = ["# From GROMACS, in kJ/mol: term NAME COUNT ENERGY, then the rows of the virial"]
    lines += [f"term {term} {count} {energies[term]!r}" for term, count in counts.items()]
    lines += ["virial " + " ".join(repr(energies[f"Vir-{a}{b}"]) for b in "XYZ") for a in "XYZ"]
    (arguments.output / "reference.txt").write_text("\n".join(lines) + "\n")
    rows = [" ".join(map(repr, force)) + "\n" for force in forces]
    (arguments.output / "forces.txt").write_text("".join(rows))


if __name__ == "__main__":
    main()
