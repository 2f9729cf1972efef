"""Arrays of other libraries, in place on the device. It needs a CUDA build and CuPy."""

import unittest

import numpy as np
import sundog
from samples import PEPTIDE, RECORDING

try:
    import cupy
except ImportError:
    cupy = None


@unittest.skipUnless(sundog.has_device and cupy, "there is no device, or no CuPy")
class OnTheDevice(unittest.TestCase):
    def test_bonded_forces_are_those_of_the_host(self):
        frame, topology = (
            sundog.read_gro(PEPTIDE / "conf.gro"),
            sundog.read_top(PEPTIDE / "topol.top"),
        )
        expected, forces = np.zeros_like(frame.positions), cupy.zeros((topology.atom_count, 4))
        sundog.BondedPlan(topology).add_forces(frame.positions, frame.box, expected)
        plan = sundog.BondedPlan(topology, on_device=True)
        plan.add_forces(cupy.asarray(frame.positions), frame.box, forces[:, :3])
        np.testing.assert_allclose(forces.get()[:, :3], expected, atol=1e-8)
        with self.assertRaisesRegex(sundog.Error, "positions is in memory that Cuda cannot reach"):
            plan.add_forces(frame.positions, frame.box, forces)

    def test_a_density_is_the_recorded_one(self):
        file = sundog.read_grid_file(RECORDING)
        grids = [cupy.empty(len(grid)) for grid in file.calls[0].grids]
        sundog.GridPlan(file.list, on_device=True).collocate(cupy.asarray(file.calls[0].pab), grids)
        for grid, recorded in zip(grids, file.calls[0].grids):
            np.testing.assert_allclose(grid.get(), recorded, atol=1e-12)

    def test_a_plan_follows_positions_on_the_device(self):
        basis = sundog.basis_of_sets([sundog.spherical_set(0, [1.0], [1.0])])
        system = sundog.GridSystem(12 * np.eye(3), [[0, 0, 0], [1, 0, 0]], [0, 0], [basis], [60])
        screen = sundog.GridScreen(system, on_device=True)
        screen.update(cupy.array([[0.0, 0, 0], [6, 6, 6]]))
        self.assertEqual(screen.block_atoms.tolist(), [[0, 0], [1, 1]])
        grid = cupy.empty(screen.levels[0].local_points)
        sundog.GridPlan(screen).collocate(cupy.ones(2), [grid])
        self.assertAlmostEqual(float(grid.mean()) * 12**3, 2, 7)
