#!/usr/bin/env python3
"""Asks double-precision GROMACS for the bonded forces, energies and virial of a system.

Writes reference.txt and forces.txt, which `sundog bonded` takes as --expect and --expect-forces.
Constraints and settles add to the virial, so a system that has any gets none.
Tables are those beside the topology, named as table_b0.xvg is.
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
# step 1, where they are analytic (unless perturbed) and the atoms have not yet moved. Constraints
# do move them, and then all comes from step 0.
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
    1: "Position Rest., Flat-b. P-R.",
    2: "Bond, G96Bond, Morse, Cubic Bonds, Harmonic Pot., FENE Bonds, Tab. Bonds, Tab. Bonds NC, "
    "Restraint Pot., LJ-14, LJC-14 q, Polarization, Anharm. Pol., Dis. Rest., Angle Rest. Z",
    3: "Angle, G96Angle, Restr. Angles, Lin. Angle, U-B, Quartic Angles, Tab. Angles, Bond-Cross, "
    "BA-Cross",
    4: "Proper Dih., Ryckaert-Bell., Restr. Dih., CBT Dih., Fourier Dih., Improper Dih., "
    "Per. Imp. Dih., Tab. Dih., Thole Pol., Angle Rest., Dih. Rest.",
    5: "CMAP Dih., Water Pol.",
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
    atoms_of = {name: atoms for atoms, names in LISTS.items() for name in names.split(", ")}
    counts: Counter[str] = Counter()
    for text, copies in [*parts, (before, 1)]:  # intermolecular lists come before the molecules
        for name, length in re.findall(r"^ +(\S.*):\n +nr: (\d+)$", text, re.M):
            if name in atoms_of:
                counts[term_of(name)] += copies * int(length) // (atoms_of[name] + 1)
    counts["Coulomb-14"] = counts["LJ-14"]
    return +counts


def first_energies(folder: Path) -> dict[str, float]:
    everything = " ".join(str(number) for number in range(1, 100))
    gmx(folder, "energy", "-dp", "-f", "run.edr", answers=everything + "\n")
    text = (folder / "energy.xvg").read_text()
    names = re.findall(r'^@ s\d+ legend "(.*)"$', text, re.M)
    first_row = next(line for line in text.splitlines() if line[0] not in "#@")
    return dict(zip(map(term_of, names), map(float, first_row.split()[1:]), strict=True))


def forces_of_step(trajectory: bytes, step: int) -> list[tuple[float, ...]]:
    """Each of the three frames ends with its forces, as big-endian reals."""
    (box_bytes,) = struct.unpack_from(">i", trajectory, 32)
    (atoms,) = struct.unpack_from(">i", trajectory, 64)
    row = struct.Struct(">3d" if box_bytes == 72 else ">3f")
    end = (step + 1) * len(trajectory) // 3
    return list(row.iter_unpack(trajectory[end - row.size * atoms : end]))


def settings_of(arguments: argparse.Namespace) -> str:
    lines = [SETTINGS, arguments.mdp.read_text() if arguments.mdp else ""]
    if arguments.mixing is not None:
        lines += ["free-energy = yes", f"init-lambda = {arguments.mixing}"]
    if arguments.defines:
        lines += ["define = " + " ".join(f"-D{name}" for name in arguments.defines)]
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("top", type=Path)
    parser.add_argument("coordinates", type=Path)
    parser.add_argument("output", type=Path, help="the folder for the two files")
    parser.add_argument("-D", action="append", default=[], dest="defines", metavar="NAME")
    parser.add_argument("--restraints", type=Path, metavar="FILE")
    parser.add_argument("--restraints-b", type=Path, metavar="FILE")
    parser.add_argument("--mdp", type=Path, help="further settings, such as constraints")
    parser.add_argument("--lambda", type=float, dest="mixing", metavar="L")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "run.mdp").write_text(settings_of(arguments))
        inputs = ["-p", str(arguments.top.resolve()), "-c", str(arguments.coordinates.resolve())]
        if arguments.restraints:
            inputs += ["-r", str(arguments.restraints.resolve())]
        if arguments.restraints_b:
            inputs += ["-rb", str(arguments.restraints_b.resolve())]
        gmx(folder, "grompp", "-f", "run.mdp", *inputs, "-o", "run.tpr", "-maxwarn", "20")
        tables = [str(path) for path in arguments.top.resolve().parent.glob("table_*.xvg")]
        gmx(
            folder, "mdrun", "-nt", "1", "-deffnm", "run", *(["-tableb", *tables] if tables else [])
        )
        dump = gmx(folder, "dump", "-s", "run.tpr")
        has_constraints = re.search(r"^ +(Constr.*|Settle):\n +nr: [1-9]", dump, re.M)
        counts = interaction_counts(dump)
        energies = first_energies(folder)
        forces = forces_of_step((folder / "run.trr").read_bytes(), 0 if has_constraints else 1)

    lines = ["# From GROMACS, in kJ/mol: term NAME COUNT ENERGY, then the rows of the virial"]
    lines += [f"term {term} {count} {energies[term]!r}" for term, count in counts.items()]
    if arguments.mixing is not None:
        lines += [f"lambda {arguments.mixing}"]
    if slopes := [value for term, value in energies.items() if re.fullmatch("dV.*/dl", term)]:
        lines += [f"dvdl {sum(slopes)!r}"]
    virial = [" ".join(repr(energies[f"Vir-{a}{b}"]) for b in "XYZ") for a in "XYZ"]
    lines += [f"virial {row}" for row in (["unknown"] if has_constraints else virial)]
    (arguments.output / "reference.txt").write_text("\n".join(lines) + "\n")
    rows = [" ".join(map(repr, force)) + "\n" for force in forces]
    (arguments.output / "forces.txt").write_text("".join(rows))


if __name__ == "__main__":
    main()
