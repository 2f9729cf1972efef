"""The bonded forces and energies of a GROMACS system. Run it in inputs/peptide."""

import numpy as np
import sundog

frame = sundog.read_gro("conf.gro")
forces = np.zeros_like(frame.positions)
bonded = sundog.BondedPlan(sundog.read_top("topol.top"))
results = bonded.add_forces(frame.positions, frame.box, forces, energies_and_virial=True)

assert results is not None
print(f"angles: {results.energies['Angle']:.4f} kJ/mol; GROMACS gives 393.4585")
