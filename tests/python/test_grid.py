import threading
import unittest

import numpy as np
import sundog
from samples import RECORDING

BASIS = sundog.basis_of_sets([sundog.spherical_set(0, [1.0], [1.0])])


def two_atoms(**options):
    return sundog.GridSystem(
        6 * np.eye(3), [[0, 0, 0], [1, 0, 0]], [0, 0], [BASIS], [60], **options
    )


class Grid(unittest.TestCase):
    def test_calls_give_what_cp2k_recorded(self):
        file = sundog.read_grid_file(RECORDING)
        plan, (density, _, integrals) = sundog.GridPlan(file.list), file.calls
        grids = [np.empty(level.local_points) for level in file.list.levels]
        plan.collocate(density.pab, grids, func=density.func)
        for grid, recorded in zip(grids, density.grids):
            np.testing.assert_allclose(grid.T.ravel(), recorded, atol=1e-12)

        hab, virial = np.empty(file.matrix_size), np.empty((3, 3))
        forces = np.empty_like(file.list.positions)
        plan.integrate(integrals.grids, hab, pab=integrals.pab, forces=forces, virial=virial)
        for got, recorded in (
            (hab, integrals.hab),
            (forces, integrals.forces),
            (virial, integrals.virial),
        ):
            np.testing.assert_allclose(got.ravel(), recorded, atol=1e-12)

    def test_a_list_can_be_made_by_hand(self):
        tasks = sundog.GridTaskList(
            orthorhombic=True,
            levels=[sundog.GridLevel.whole(8 * np.eye(3), [40, 40, 40])] * 2,
            basis_sets=[BASIS],
            atom_kinds=[0],
            positions=[[0.3, 0.1, 7.9]],
            block_offsets=[0],
            tasks=[sundog.GridTask(level=1, radius=4)],
        )
        grid = np.empty((40, 40, 40))
        sundog.GridPlan(tasks, validate=True).collocate(np.ones(1), [None, grid])
        self.assertAlmostEqual(grid.mean() * 8**3, 1, 10)

    def test_a_plan_follows_a_screen(self):
        screen = sundog.GridScreen(two_atoms(periodic=[False] * 3))
        plan, grid = sundog.GridPlan(screen), np.empty(screen.levels[0].local_points)
        for distance in 0.5, 2.0:
            screen.update(np.array([[0, 0, 0], [0, distance, 0]]))
            plan.rebuild(screen)
            plan.collocate(np.ones(screen.matrix_size), [grid])
            self.assertAlmostEqual(grid.mean() * 6**3, 2 + 2 * np.exp(-(distance**2) / 2), 6)

    def test_both_screens_find_the_same_blocks(self):
        system = two_atoms(block_for_each_image=True)
        plain, parallel = sundog.screen(system), sundog.GridScreen(system)
        self.assertIn([-1, 0, 0], plain.block_translations.tolist())
        np.testing.assert_array_equal(parallel.block_translations, plain.block_translations)
        np.testing.assert_array_equal(parallel.block_atoms, plain.block_atoms)
        np.testing.assert_array_equal(parallel.block_offsets, plain.list.block_offsets)

    def test_errors_have_the_text_of_the_library(self):
        plan = sundog.GridPlan(sundog.screen(two_atoms()).list)
        with self.assertRaisesRegex(
            sundog.Error, "^Sundog::GridPlan::collocate: got 0 grids for 1"
        ):
            plan.collocate(np.ones(3), [])

    def test_python_runs_during_a_call(self):
        """With the GIL held, this thread could never see a grid that is partly written."""
        screen = sundog.GridScreen(two_atoms(level_points=[[120] * 3]))
        plan, grid = sundog.GridPlan(screen), np.zeros((120,) * 3)
        pab, seen = np.ones(3), threading.Event()

        def repeat():
            for _ in range(200):
                if not seen.is_set():
                    plan.collocate(pab, [grid])

        plan.collocate(pab, [grid])
        whole = grid[0, 0, 0]
        thread = threading.Thread(target=repeat)
        thread.start()
        while thread.is_alive():
            if grid[0, 0, 0] < whole / 2:
                seen.set()
        self.assertTrue(seen.is_set())
