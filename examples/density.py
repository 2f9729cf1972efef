"""The density of two s functions that share an electron pair, and its forces in a potential."""

import numpy as np
import sundog

basis = sundog.basis_of_sets([sundog.spherical_set(0, exponents=[1.0], contraction=[1.0])])
positions = np.array([[0, 0, 0], [1.4, 0, 0]])
system = sundog.GridSystem(10 * np.eye(3), positions, [0, 0], [basis], level_cutoffs=[60])
screen = sundog.GridScreen(system)
plan = sundog.GridPlan(screen)

pab = np.full(plan.matrix_size, 1 / (1 + np.exp(-(1.4**2) / 2)))
density = np.empty(screen.levels[0].local_points, order="F")
plan.collocate(pab, [density])

hab, gradient = np.empty_like(pab), np.empty_like(positions)
plan.integrate([density], hab, pab=pab, forces=gradient)
print(f"{density.mean() * 10**3:.6f} electrons")
