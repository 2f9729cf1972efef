"""Nuclear gradients of an accelerated calculation."""

from typing import Any

import numpy as np
from pyscf.pbc.grad import krhf, rhf
from pyscf.pbc.gto.pseudo import pp_int

from .blocks import Matrices, Reals, is_gamma
from .nuclei import LocalPotential
from .numint import NumInt, as_kpts, refuse


def _weighted(coefficients: Matrices, weights: Reals) -> Matrices:
    """The density matrices of orbitals that are indexed (spin, k-point, function, orbital)."""
    return (coefficients * weights[:, :, None, :]) @ coefficients.conj().swapaxes(2, 3)


def _of_integral(cell: Any, name: str, dm: Matrices, kpts: Reals) -> Reals:
    """The gradient of the trace of a one-electron matrix with `dm`, from its derivative's name."""
    derivatives = np.reshape(cell.pbc_intor(name, kpts=kpts), (len(kpts), 3, *dm.shape[1:]))
    by_function = -2 * np.einsum("kxij,kji->ix", derivatives, dm).real / len(kpts)
    return np.array([by_function[first:end].sum(0) for _, _, first, end in cell.aoslice_by_atom()])


def _on_grids(numint: NumInt, xc: str, dms: Matrices, kpts: Reals) -> Reals:
    mesh, multigrid = numint.finest(), numint.multigrid(kpts)
    pabs = numint.blocks_of(dms, kpts)
    potential = numint.potential(xc, pabs, kpts)
    nuclei = LocalPotential(numint.cell, mesh)
    of_nuclei = nuclei.waves()
    gradient = nuclei.gradient(potential.density)
    for pab, waves in zip(pabs, potential.of_density):
        gradient += multigrid.gradient(pab, waves + of_nuclei, mesh.point_volume)
    for pab, waves in zip(pabs, potential.of_tau):
        gradient += multigrid.gradient(pab, waves, mesh.point_volume, tau=True)
    return gradient


class Gradients(krhf.Gradients):  # type: ignore[misc]
    """`kernel()` gives the gradient of the total energy, indexed (atom, xyz)."""

    def __init__(self, mf: Any) -> None:
        if mf._numint.is_hybrid_xc(mf.xc):
            refuse(f"gradients of hybrid functionals, such as {mf.xc}")
        if mf.do_disp():
            refuse("gradients of dispersion corrections")
        if getattr(mf, "with_x2c", None):
            refuse("gradients with X2C")
        if mf.cell._ecp:
            refuse("gradients with ECPs")
        if mf.cell.dimension < 3:
            refuse(f"gradients in a cell of dimension {mf.cell.dimension}")
        super().__init__(mf)

    def grad_elec(
        self, mo_energy: Any = None, mo_coeff: Any = None, mo_occ: Any = None, atmlst: Any = None
    ) -> Reals:
        mf, cell = self.base, self.base.cell
        if mf.mo_energy is None and mo_energy is None:
            mf.run()
        mf._current()
        kpts = as_kpts(mf.kpts)
        energies = mf.mo_energy if mo_energy is None else mo_energy
        occupations = mf.mo_occ if mo_occ is None else mo_occ
        coefficients = mf.mo_coeff if mo_coeff is None else mo_coeff
        shape = (-1, len(kpts), np.shape(occupations)[-1])
        energies, occupations = np.reshape(energies, shape), np.reshape(occupations, shape)
        coefficients = np.reshape(coefficients, (-1, len(kpts), cell.nao, shape[-1]))
        dms = _weighted(coefficients, occupations)
        dm = dms.sum(0)

        gradient = _on_grids(mf._numint, mf.xc, dms, kpts)
        gradient += _of_integral(cell, "int1e_ipkin", dm, kpts)
        energy_weighted = _weighted(coefficients, occupations * energies).sum(0)
        gradient -= _of_integral(cell, "int1e_ipovlp", energy_weighted, kpts)
        if cell._pseudo and is_gamma(kpts):
            gradient += pp_int.vppnl_nuc_grad(cell, np.ascontiguousarray(dm.mean(0).real))
        elif cell._pseudo:
            gradient += pp_int.vppnl_nuc_grad(cell, dm, kpts) / len(kpts)
        return gradient if atmlst is None else gradient[atmlst]

    def grad_nuc(self, cell: Any = None, atmlst: Any = None) -> Any:
        return rhf.grad_nuc(self.base.cell if cell is None else cell, atmlst)

    def get_stress(self) -> None:
        refuse("the stress tensor")
