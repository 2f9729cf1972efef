import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path

import numpy as np
import sundog
from samples import PEPTIDE
from sundog import Potential

FRAME = sundog.read_coordinates(PEPTIDE / "conf.gro")
TOPOLOGY = sundog.read_top(PEPTIDE / "topol.top")
GROMACS_FORCES = np.loadtxt(PEPTIDE / "forces.txt")[:, -3:]
OPEN = sundog.Box()


def one_bond(potential=Potential.harmonic_bond, parameters=(1, 10), **more):
    bonds = sundog.InteractionList(potential, [[0, 1]], [parameters], **more)
    return sundog.BondedTopology([sundog.MoleculeType("pair", 2, [bonds])], [(0, 1)])


def apart(distance):
    return np.array([[0, 0, 0], [distance, 0, 0]], float)


class Forces(unittest.TestCase):
    def assert_gromacs_forces(self, forces, tolerance=1e-6):
        self.assertLess(
            np.linalg.norm(forces - GROMACS_FORCES) / np.linalg.norm(GROMACS_FORCES), tolerance
        )

    def test_are_those_of_gromacs_in_both_precisions(self):
        for precision, dtype, tolerance in ("double", "f8", 1e-6), ("float", "f4", 3e-4):
            forces = np.zeros_like(FRAME.positions)
            results = sundog.BondedPlan(TOPOLOGY, precision=precision).add_forces(
                FRAME.positions.astype(dtype), FRAME.box, forces, energies_and_virial=True
            )
            self.assert_gromacs_forces(forces, tolerance)
            self.assertAlmostEqual(results.energies["Angle"] / 393.4585, 1, delta=tolerance)
            self.assertAlmostEqual(sum(results.energies.values()), results.total_energy)

    def test_are_added_in_place_to_an_array_of_any_layout(self):
        storage = np.ones((7, TOPOLOGY.atom_count))
        sundog.BondedPlan(TOPOLOGY).add_forces(FRAME.positions, FRAME.box, storage[1::2].T)
        self.assert_gromacs_forces(storage[1::2].T - 1)
        self.assertTrue((storage[::2] == 1).all())

    def test_come_through_dlpack_too(self):
        class OnlyDlpack:
            def __init__(self, array):
                self.array = array

            def __dlpack__(self, **options):
                return self.array.__dlpack__(**options)

        forces = np.zeros((2, 3))
        sundog.BondedPlan(one_bond()).add_forces(OnlyDlpack(apart(3)), OPEN, OnlyDlpack(forces))
        np.testing.assert_allclose(forces[:, 0], [20, -20])

    def test_follow_another_order_of_atoms_in_the_fused_and_the_domain_plan(self):
        ids = np.random.default_rng(1).permutation(TOPOLOGY.atom_count)
        rows = np.argsort(ids).astype(np.int32)
        fused, domain = sundog.BondedPlan(TOPOLOGY), sundog.DomainBondedPlan(TOPOLOGY)
        fused.set_order(rows, len(rows))
        domain.bind(ids, len(ids))
        for plan in fused, domain:
            forces = np.zeros_like(FRAME.positions)
            plan.add_forces(FRAME.positions[ids], FRAME.box, forces)
            self.assert_gromacs_forces(forces[rows])

    def test_of_direct_lists(self):
        table = sundog.TypeTable(Potential.harmonic_bond, [[1, 10], [2, 4]])
        plan = sundog.DirectBondedPlan(sundog.InteractionTypes([table]))
        plan.bind([(Potential.harmonic_bond, np.int32([[0, 1]]), np.int32([1]))], 2)
        forces = np.zeros((2, 3))
        results = plan.add_forces(apart(5), OPEN, forces, energies_and_virial=True)
        np.testing.assert_allclose(
            [results.total_energy, forces[0, 0], results.virial[0, 0]], [18, 12, 30]
        )

    def test_depend_on_lambda(self):
        plan = sundog.BondedPlan(one_bond(parameters_b=[1, 30]))
        results = plan.add_forces(
            apart(2), OPEN, np.zeros((2, 3)), energies_and_virial=True, lambda_=0.25
        )
        np.testing.assert_allclose([results.total_energy, results.dvdl], [7.5, 10])

    def test_are_spread_from_virtual_sites(self):
        site = sundog.VirtualSite(2, sundog.SiteConstruction.two, [0, 1], [0.25])
        molecule = sundog.MoleculeType("rod", 3, virtual_sites=[site])
        plan = sundog.VirtualSitePlan(sundog.BondedTopology([molecule], [(0, 1)]))
        positions, forces = np.vstack([apart(4), [9, 9, 9]]), np.zeros((3, 3))
        forces[2, 1] = 8
        plan.place(positions, OPEN)
        plan.spread(positions, OPEN, forces)
        np.testing.assert_allclose([positions[2], forces[:, 1]], [[1, 0, 0], [6, 2, 0]])


class Errors(unittest.TestCase):
    def test_a_bad_array_is_named_and_nothing_is_written(self):
        plan, forces = sundog.BondedPlan(one_bond()), np.zeros((2, 3))
        unaligned = np.zeros(49, np.uint8)[1:].view(float).reshape(2, 3)
        for cause, positions in [
            ("^Sundog::BondedPlan::add_forces: positions is 1 x 3 of double", apart(2)[:1]),
            ("positions is 2 x 3 of float", apart(2).astype("f4")),
            ("positions has a negative stride", apart(2)[::-1]),
            ("positions must hold float64", apart(2).astype(complex)),
            ("positions has 4 dimensions", apart(2)[None, None]),
            ("positions is not aligned", unaligned),
        ]:
            with self.assertRaisesRegex(sundog.Error, cause):
                plan.add_forces(positions, OPEN, forces)
        self.assertFalse(forces.any())

    def test_an_output_that_would_have_to_be_copied_is_refused(self):
        for forces in [[0.0] * 3] * 2, np.broadcast_to(0.0, (2, 3)), np.zeros((2, 3), ">f8"):
            with self.assertRaises(TypeError):
                sundog.BondedPlan(one_bond()).add_forces(apart(2), OPEN, forces)

    def test_a_fault_in_a_kernel_is_raised_by_its_own_call(self):
        plan = sundog.BondedPlan(one_bond(Potential.fene_bond, (1.5, 30)))
        with self.assertRaisesRegex(sundog.Error, "FENE"):
            plan.add_forces(apart(2), OPEN, np.zeros((2, 3)))

    def test_a_bad_topology_is_refused_when_it_is_made(self):
        with self.assertRaisesRegex(sundog.Error, "parameters"):
            one_bond(parameters=(1,))
        with self.assertRaises(TypeError):
            sundog.InteractionList(Potential.harmonic_bond, [0.5, 1], [1, 1])

    def test_a_file_is_named_whatever_its_bytes(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "bad.top")
            path.write_bytes(b'[ caf\xe9 ]\n1 2\n#include "\xe9.itp"\n')
            with self.assertRaisesRegex(sundog.Error, "bad.top"):
                sundog.read_top(path)


class Lifetime(unittest.TestCase):
    def test_threads_may_share_a_plan_and_have_their_own(self):
        shared, forces = sundog.BondedPlan(one_bond()), np.zeros((2, 3))

        def work():
            for plan in [shared, sundog.BondedPlan(one_bond())] * 25:
                plan.add_forces(apart(2), OPEN, forces)

        threads = [threading.Thread(target=work) for _ in range(4)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        np.testing.assert_allclose(forces[0], [2000, 0, 0])

    def test_a_program_may_end_while_a_daemon_thread_is_in_a_call(self):
        script = """if True:
            import threading, sundog
            from test_bonded import TOPOLOGY
            plan, started = sundog.BondedPlan(TOPOLOGY), threading.Event()
            def rebuild_for_ever():
                while True:
                    plan.rebuild(TOPOLOGY)
                    started.set()
            threading.Thread(target=rebuild_for_ever, daemon=True).start()
            started.wait()
        """
        subprocess.run([sys.executable, "-B", "-c", script], check=True, timeout=60)

    def test_a_program_ends_quietly_and_a_fork_does_not_hang(self):
        script = """if True:
            import os, sys, sundog
            from test_bonded import one_bond
            plan = sundog.BondedPlan(one_bond())
            if os.fork() == 0:
                try:
                    plan.rebuild(one_bond())
                except sundog.Error as error:
                    print(error)
                os.close(2)  # where CUDA complains of its exit
                sys.exit()
            sys.exit(os.wait()[1])
        """
        command = [sys.executable, "-B", "-W", "ignore", "-c", script]
        done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=60)
        self.assertIn("after a fork", done.stdout)
        self.assertEqual(done.stderr, "")
