"""Against PySCF's plain FFT route, on soft atoms whose converged meshes are small."""

import pickle
import unittest

import numpy as np
from pyscf.pbc import df, dft, gto
from sundog.pyscf import accelerate

# Two contractions of s share their exponents with p, and d has its own.
BASIS = [
    [0, [1.1, 0.3, 0.0], [0.45, 0.7, 1.0]],
    [2, [0.7, 1.0]],
    [1, [1.1, 0.4], [0.45, 0.6]],
]
TRICLINIC = np.array([[0, 5.0, 5.2], [5.1, 0.3, 5.0], [4.9, 5.3, 0]])


def silicon(a=TRICLINIC, **options):
    atoms = [("Si", [0.1, -0.2, 0]), ("Si", [2.4, 2.6, 7.7])]
    return gto.M(a=a, atom=atoms, unit="bohr", basis=BASIS, pseudo="gth-pade", verbose=0, **options)


def with_rough_orbitals(mf):
    """Any orbitals will do to compare two routes."""
    return mf.run(max_cycle=1, init_guess="1e", conv_check=False)


def plain_copy(mf, make):
    plain = make()
    plain.mo_coeff, plain.mo_occ, plain.mo_energy = mf.mo_coeff, mf.mo_occ, mf.mo_energy
    return plain


class Matrices(unittest.TestCase):
    def assert_as_plain(self, make):
        mf = with_rough_orbitals(accelerate(make()))
        dm, plain = mf.make_rdm1(), make()
        ours, theirs = mf.get_veff(dm=dm), plain.get_veff(dm=dm)
        np.testing.assert_allclose(ours, theirs, atol=1e-6)
        self.assertAlmostEqual(ours.ecoul + ours.exc, theirs.ecoul + theirs.exc, delta=2e-7)
        return mf, plain, dm

    def test_every_kind_of_functional_with_and_without_spin(self):
        for xc in "lda", "pbe", "tpss":
            with self.subTest(xc):
                self.assert_as_plain(lambda xc=xc: dft.RKS(silicon(), xc=xc))
                self.assert_as_plain(lambda xc=xc: dft.UKS(silicon(spin=2), xc=xc))

    def test_k_points_and_the_whole_energy(self):
        cell = silicon()
        kpts = cell.make_kpts([2, 1, 1], scaled_center=[0.1, 0.2, 0])
        mf, plain, dm = self.assert_as_plain(lambda: dft.KUKS(cell, kpts, xc="pbe"))
        self.assertAlmostEqual(mf.energy_tot(dm), plain.energy_tot(dm), delta=2e-7)
        np.testing.assert_allclose(mf.get_rho(dm), plain.get_rho(dm), atol=1e-7)

    def test_one_k_point_an_even_mesh_and_cartesian_functions(self):
        cell = silicon(np.diag([6.5, 7, 9]), cart=True, mesh=[30, 32, 40])
        self.assert_as_plain(lambda: dft.RKS(cell, kpt=np.array([0.1, 0, 0.2]), xc="pbe"))

    def test_a_slab(self):
        cell = silicon(np.diag([6.5, 7, 24]), dimension=2)
        self.assert_as_plain(lambda: dft.RKS(cell, xc="lda"))

    def test_noise_in_a_vacuum_is_not_blown_up_even_on_a_coarse_mesh(self):
        cell = silicon(np.diag([15.0, 15, 20]), ke_cutoff=30)
        dm = with_rough_orbitals(accelerate(dft.RKS(cell))).make_rdm1()
        plain = dft.RKS(cell, xc="scan")
        np.testing.assert_allclose(
            accelerate(plain).get_veff(dm=dm), plain.get_veff(dm=dm), atol=0.05
        )

    def test_bands(self):
        mf, plain, dm = self.assert_as_plain(lambda: dft.RKS(silicon(), xc="lda"))
        for band in np.array([0.1, 0.2, 0.3]), np.array([[0.1, 0.2, 0.3], [0, 0, 0]]):
            ours, theirs = (np.array(m.get_bands(band, None, dm)[0]) for m in (mf, plain))
            np.testing.assert_allclose(ours, theirs, atol=1e-6, strict=True)

    def test_accuracy_follows_the_cell_even_when_that_changes_in_place(self):
        cell = silicon(mesh=[35] * 3)
        mf = with_rough_orbitals(accelerate(dft.RKS(cell)))
        dm, errors = mf.make_rdm1(), []
        electrons = np.vdot(dm, cell.pbc_intor("int1e_ovlp"))
        for cell.precision in 1e-4, 1e-10:
            errors.append(abs(mf.get_rho(dm).mean() * cell.vol - electrons))
        self.assertTrue(errors[0] > 1e-7 and errors[1] < 1e-8, errors)


class Gradients(unittest.TestCase):
    def test_are_those_of_the_plain_route_with_k_points(self):
        cell = silicon()

        def make():
            return dft.KRKS(cell, cell.make_kpts([2, 1, 1], scaled_center=[0.1, 0, 0]), xc="pbe")

        mf = with_rough_orbitals(accelerate(make()))
        expected = plain_copy(mf, make).nuc_grad_method().kernel()
        np.testing.assert_allclose(mf.nuc_grad_method().kernel(), expected, atol=1e-6)

    def test_are_the_slope_of_the_energy_for_a_scanner_with_spin_and_tau(self):
        cell = silicon(spin=2)
        scan = accelerate(dft.UKS(cell, xc="tpss")).set(conv_tol=1e-12).Gradients().as_scanner()
        direction, step = np.array([[0.3, -0.5, 0.1], [-0.2, 0.4, 0.6]]), 1e-3
        _, gradient = scan(cell)
        ahead, behind = (scan(cell.atom_coords() + s * direction)[0] for s in (step, -step))
        self.assertAlmostEqual(
            np.vdot(gradient, direction), (ahead - behind) / (2 * step), delta=1e-6
        )


class Use(unittest.TestCase):
    def test_the_original_is_left_alone_and_the_copy_can_be_pickled(self):
        plain = dft.RKS(silicon())
        mf = accelerate(accelerate(plain))
        self.assertIs(type(plain._numint), dft.numint.NumInt)
        matrix = mf._numint.get_pp()
        np.testing.assert_allclose(
            pickle.loads(pickle.dumps(mf._numint)).get_pp(), matrix, atol=1e-12
        )

    def test_a_charged_cell_gets_its_density_on_the_mesh_of_the_correction(self):
        cell = silicon(charge=2)
        mf, grids = with_rough_orbitals(accelerate(dft.RKS(cell))), dft.UniformGrids(cell)
        grids.mesh, dm = [11, 14, 15], mf.make_rdm1()
        np.testing.assert_allclose(
            mf.get_rho(dm, grids), dft.RKS(cell).get_rho(dm, grids), atol=1e-7
        )

    def test_the_settings_of_the_functional_are_kept(self):
        plain = dft.RKS(silicon()).define_xc_("0.5 * slater,")
        dm = with_rough_orbitals(accelerate(dft.RKS(plain.cell))).make_rdm1()
        self.assertAlmostEqual(accelerate(plain).get_veff(dm=dm).exc, plain.get_veff(dm=dm).exc, 6)
        self.assertEqual(accelerate(dft.RKS(plain.cell, xc="hse06").set(omega=0.2)).omega, 0.2)

    def test_a_scanner_and_a_new_mesh_leave_nothing_stale(self):
        mf = with_rough_orbitals(accelerate(dft.RKS(silicon())))
        before = mf.Gradients().kernel()
        mf.as_scanner()(mf.cell.set_geom_(1.1 * mf.cell.atom_coords(), inplace=False))
        np.testing.assert_allclose(mf.Gradients().kernel(), before, atol=1e-10)
        mf.with_df = df.FFTDF(mf.cell).set(mesh=[45] * 3)
        mf.get_hcore()
        self.assertEqual(list(mf._numint.mesh), [45] * 3)

    def test_smearing_still_works(self):
        mf = with_rough_orbitals(accelerate(dft.RKS(silicon())).smearing(0.05))
        self.assertTrue(((mf.mo_occ > 0.1) & (mf.mo_occ < 1.9)).any())
        self.assertAlmostEqual(mf.e_tot, dft.RKS(mf.cell).energy_tot(mf.make_rdm1()), delta=2e-7)

    def test_what_cannot_be_done_is_refused_by_name(self):
        cell = silicon()
        germanium = gto.M(a=TRICLINIC, atom="Ge", basis=BASIS, pseudo="gth-pade", cart=True)
        symmetric = silicon(space_group_symmetry=True)
        reduced = symmetric.make_kpts([2, 2, 2], time_reversal_symmetry=True)
        for name, attempt in [
            ("RHF", lambda: accelerate(cell.RHF())),
            ("GKS", lambda: accelerate(dft.GKS(cell))),
            ("ROKS", lambda: accelerate(dft.ROKS(silicon(spin=2)))),
            ("KsymAdaptedKRKS", lambda: accelerate(dft.KRKS(symmetric, reduced))),
            ("density fitting with GDF", lambda: accelerate(dft.RKS(cell).density_fit())),
            ("density fitting", lambda: accelerate(dft.RKS(cell)).density_fit().get_hcore()),
            ("ROKS", lambda: accelerate(dft.UKS(silicon(spin=2))).to_rks().Gradients()),
            ("response", lambda: accelerate(dft.RKS(cell)).newton().kernel()),
            ("second-order", lambda: accelerate(dft.RKS(cell).newton())),
            ("d or f projectors", lambda: accelerate(dft.RKS(germanium))),
            ("non-local correlation", lambda: accelerate(dft.RKS(cell, xc="b97m_v"))),
            ("Laplacian", lambda: accelerate(dft.RKS(cell, xc="mgga_x_br89,"))),
            ("dimension 0", lambda: accelerate(dft.RKS(silicon(20 * np.eye(3), dimension=0)))),
            ("hybrid", lambda: accelerate(dft.RKS(cell, xc="pbe0")).Gradients()),
            ("stress", lambda: accelerate(dft.RKS(cell)).Gradients().get_stress()),
        ]:
            with self.subTest(name), self.assertRaisesRegex(NotImplementedError, name):
                attempt()
