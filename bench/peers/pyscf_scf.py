#!/usr/bin/env python3
"""Times a whole periodic SCF in PySCF, with its fastest multigrid and with Sundog.

Both start from nothing, use PBE with GTH pseudopotentials on the same mesh, and must end at the
same energy. The water is a made-up liquid at its density. Silicon has two atoms and k-points.
"""

from __future__ import annotations

import argparse
import os
import sys
import time
from itertools import product
from typing import Any

from comparison import BUILD, Comparison, NotInstalled, ResultsDiffer, conclude, new_parser

WATER_SITES: dict[str, list[tuple[int, ...]]] = {  # in eighths of a cubic cell
    "water2": [(0, 0, 0), (4, 4, 4)],
    "water8": list(product((0, 4), repeat=3)),
    "water32": [site for site in product((0, 2, 4, 6), repeat=3) if sum(site) % 4 == 0],
}
SYSTEMS = (*WATER_SITES, "silicon")
ENERGY_TOLERANCE = 1e-5  # Hartree an atom; PySCF's multigrid is the less accurate


def calculation(system: str, arguments: argparse.Namespace) -> Any:
    import numpy as np
    from pyscf.pbc import dft, gto

    settings = {
        "basis": arguments.basis,
        "pseudo": "gth-pbe",
        "ke_cutoff": arguments.cutoff,
        "verbose": 0,
    }
    if system == "silicon":
        atoms = [("Si", [0, 0, 0]), ("Si", [1.3575] * 3)]
        cell = gto.M(a=2.715 * (1 - np.eye(3)), atom=atoms, **{**settings, "ke_cutoff": None})
        return dft.KRKS(cell, cell.make_kpts([arguments.kpoints] * 3), xc="pbe")
    random, edge = np.random.default_rng(1), 3.104 * len(WATER_SITES[system]) ** (1 / 3)
    molecule = np.array([[0, 0, 0], [0.757, 0.586, 0], [-0.757, 0.586, 0]])
    atoms = []
    for site in WATER_SITES[system]:
        oxygen = edge / 8 * np.array(site) + random.uniform(0, 0.3, 3)
        turn = np.linalg.qr(random.normal(size=(3, 3)))[0]
        atoms += zip("OHH", oxygen + molecule @ turn.T)
    return dft.RKS(gto.M(a=edge * np.eye(3), atom=atoms, **settings), xc="pbe")


def measure(arguments: argparse.Namespace) -> Comparison:
    os.environ["OMP_NUM_THREADS"] = str(arguments.threads)  # before any library reads it
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # whose idle threads slow both sides
    sys.path.append(str(BUILD / "python"))
    try:
        import pyscf
        from sundog.pyscf import accelerate
    except ImportError as error:
        raise NotInstalled(f"{error}; PySCF and the package sundog are needed") from error

    sides: dict[str, Any] = {"sundog": accelerate, "pyscf": lambda mf: mf.multigrid_numint()}
    seconds: dict[str, float] = {}
    for system in arguments.systems * arguments.repeat:
        ended = {}
        for side, prepare in sides.items():
            plain = calculation(system, arguments)
            start = time.perf_counter()
            ended[side] = prepare(plain).run()
            name, taken = f"pyscf/{system}/scf/{side}", time.perf_counter() - start
            seconds[name] = min(taken, seconds.get(name, taken))
        ours, theirs = ended.values()
        difference = abs(ours.e_tot - theirs.e_tot) / ours.cell.natm
        report = f"{system}: {ours.cycles} and {theirs.cycles} cycles, "
        report += f"{difference:.1e} Hartree an atom apart"
        if not (ours.converged and theirs.converged and difference <= ENERGY_TOLERANCE):
            raise ResultsDiffer(report)
        print(report)
    return Comparison(
        "pyscf",
        {"host_threads": str(arguments.threads), "peer": f"PySCF {pyscf.__version__}"},
        seconds,
    )


def main() -> int:
    parser = new_parser(__doc__)
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=list(SYSTEMS[1:]))
    parser.add_argument("--basis", default="gth-dzvp")
    parser.add_argument(
        "--cutoff", type=float, default=200, help="for water, in Hartree (default 200)"
    )
    parser.add_argument("--kpoints", type=int, default=3, help="along each axis (default 3)")
    arguments = parser.parse_args()
    return conclude(lambda _: measure(arguments), arguments.output)


if __name__ == "__main__":
    sys.exit(main())
