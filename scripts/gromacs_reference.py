#!/usr/bin/env python3
"""Asks double-precision GROMACS for the bonded forces, energies and virial of a system.

Writes reference.txt and forces.txt, which `sundog bonded` takes as --expect and --expect-forces.
The topology must have no constraints or settles, because those add to the virial.
The environment variable GMX names another program than gmx_d.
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
# step 1, where they are analytic (unless perturbed) and the atoms have not yet moved.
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

# GROMACS's lists of interactions by their number of atoms. Each is also an energy term.
LISTS = {
    1: ["Position Rest."],
    2: [
        "Bond",
        "G96Bond",
        "Morse",
        "Cubic Bonds",
        "Harmonic Pot.",
        "FENE Bonds",
        "LJ-14",
        "LJC-14 q",
    ],
    3: ["Angle", "G96Angle", "Restr. Angles", "Lin. Angle", "U-B", "Quartic Angles"],
    4: [
        "Proper Dih.",
        "Ryckaert-Bell.",
        "Restr. Dih.",
        "CBT Dih.",
        "Fourier Dih.",
        "Improper Dih.",
        "Per. Imp. Dih.",
    ],
    5: ["CMAP Dih."],
}


def term_of(name: str) -> str:
    return name.replace(".", "").replace(" ", "_").replace("LJC-14_q", "LJ-14")


def gmx(folder: Path, *arguments: str, answers: str = "") -> str:
    done = subprocess.run(
        [os.environ.get("GMX", "gmx_d"), "-quiet", *arguments],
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
    before, *molecule_types = re.split(r"^ +moltype \(\d+\):$", dump, flags=re.M)
    blocks = re.findall(r"moltype += (\d+) .*\n +#molecules += (\d+)", dump)
    parts = [(molecule_types[int(index)], int(copies)) for index, copies in blocks]
    atoms_of = {name: atoms for atoms, names in LISTS.items() for name in names}
    counts: Counter[str] = Counter()
    for text, copies in [*parts, (before, 1)]:  # intermolecular lists come before the molecules
        for name, length in re.findall(r"^ +(\S.*):\n +nr: (\d+)$", text, re.M):
            if name in atoms_of:
                counts[term_of(name)] += copies * int(length) // (atoms_of[name] + 1)
    counts["Coulomb-14"] = counts["LJ-14"]
    return +counts


def first_energies(folder: Path) -> dict[str, float]:
    everything = " ".join(str(number) for number in range(1, 70))
    gmx(folder, "energy", "-dp", "-f", "run.edr", answers=everything + "\n")
    text = (folder / "energy.xvg").read_text()
    names = re.findall(r'^@ s\d+ legend "(.*)"$', text, re.M)
    first_row = next(line for line in text.splitlines() if line[0] not in "#@")
    return dict(zip(map(term_of, names), map(float, first_row.split()[1:]), strict=True))


def middle_forces(trajectory: bytes, atoms: int) -> list[tuple[float, ...]]:
    """Each of the three frames ends with its forces, as big-endian reals."""
    (box_bytes,) = struct.unpack_from(">i", trajectory, 32)
    row = struct.Struct(">3d" if box_bytes == 72 else ">3f")
    end = 2 * len(trajectory) // 3
    return list(row.iter_unpack(trajectory[end - row.size * atoms : end]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("top", type=Path)
    parser.add_argument("gro", type=Path)
    parser.add_argument("output", type=Path, help="the folder for the two files")
    parser.add_argument("-D", action="append", default=[], dest="defines", metavar="NAME")
    parser.add_argument("--restraints", type=Path, metavar="GRO")
    parser.add_argument("--lambda", type=float, dest="mixing", metavar="L")
    arguments = parser.parse_args()
    is_mixed = arguments.mixing is not None
    atoms = int(arguments.gro.read_bytes().splitlines()[1])

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        mixing = f"free-energy = yes\ninit-lambda = {arguments.mixing}\n" if is_mixed else ""
        defines = " ".join(f"-D{name}" for name in arguments.defines)
        (folder / "run.mdp").write_text(f"{SETTINGS}{mixing}define = {defines}\n")
        inputs = ["-p", str(arguments.top.resolve()), "-c", str(arguments.gro.resolve())]
        if arguments.restraints:
            inputs += ["-r", str(arguments.restraints.resolve())]
        gmx(folder, "grompp", "-f", "run.mdp", *inputs, "-o", "run.tpr", "-maxwarn", "20")
        gmx(folder, "mdrun", "-nt", "1", "-deffnm", "run")
        counts = interaction_counts(gmx(folder, "dump", "-s", "run.tpr"))
        energies = first_energies(folder)
        forces = middle_forces((folder / "run.trr").read_bytes(), atoms)

    lines = ["# From GROMACS, in kJ/mol: term NAME COUNT ENERGY, then the rows of the virial"]
    lines += [f"term {term} {count} {energies[term]!r}" for term, count in counts.items()]
    if is_mixed:
        lines += [f"lambda {arguments.mixing}", f"dvdl {energies['dVremain/dl']!r}"]
    lines += ["virial " + " ".join(repr(energies[f"Vir-{a}{b}"]) for b in "XYZ") for a in "XYZ"]
    (arguments.output / "reference.txt").write_text("\n".join(lines) + "\n")
    rows = [" ".join(map(repr, force)) + "\n" for force in forces]
    (arguments.output / "forces.txt").write_text("".join(rows))


if __name__ == "__main__":
    main()
