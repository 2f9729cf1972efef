"""The object through which PySCF's Kohn-Sham classes ask for their matrices."""

from typing import Any, NoReturn

import numpy as np
from pyscf import lib
from pyscf.dft.numint import LibXCMixin
from pyscf.pbc import dft
from pyscf.pbc.dft.multigrid import MultiGridNumInt
from pyscf.pbc.gto.pseudo import pp_int
from pyscf.pbc.lib.kpts import KPoints

from .blocks import Matrices, Reals, is_gamma
from .mesh import Mesh, to_field
from .multigrid import Multigrid
from .nuclei import LocalPotential
from .potential import Potential, potential_of


def refuse(what: str) -> NoReturn:
    raise NotImplementedError(f"sundog.pyscf does not support {what}")


def as_kpts(kpts: Any) -> Reals:
    if isinstance(kpts, KPoints):
        refuse("k-point symmetry")
    return np.zeros((1, 3)) if kpts is None else np.reshape(kpts, (-1, 3))


class NumInt(MultiGridNumInt):  # type: ignore[misc]
    """The base class tells PySCF that the Coulomb matrix comes with the other."""

    def __init__(self, mf: Any) -> None:
        super().__init__(mf.cell)
        self._owners_of_meshes = mf.with_df, mf.grids
        self._mesh: Any = None
        self._cache: dict[Any, Any] = {}

        before = mf._numint
        for name, of_functional in vars(before).items():
            if hasattr(LibXCMixin, name):
                setattr(self, name, of_functional)
        if isinstance(before, NumInt):
            self._mesh = before._mesh
        elif isinstance(before, MultiGridNumInt) and list(before.mesh) != list(mf.cell.mesh):
            self._mesh = before.mesh

    def belongs_to(self, mf: Any) -> bool:
        return self.cell is mf.cell and self._owners_of_meshes == (mf.with_df, mf.grids)

    @property
    def mesh(self) -> Any:
        """Unless it is set, the finer of those that PySCF would use for its two potentials."""
        if self._mesh is not None:
            return self._mesh
        return np.max([owner.mesh for owner in self._owners_of_meshes], axis=0)

    @mesh.setter
    def mesh(self, points: Any) -> None:
        self._mesh = points

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_cache": {}}

    def require_support(self, xc: str, is_nonlocal: bool = False) -> None:
        cell = self.cell
        if cell.dimension < 2 or cell.low_dim_ft_type == "inf_vacuum":
            refuse(f"a cell of dimension {cell.dimension} with an infinite vacuum")
        if cell.cart and any(len(pseudo[5:]) > 2 for pseudo in cell._pseudo.values()):
            refuse("Cartesian functions with a pseudopotential that has d or f projectors")
        if is_nonlocal:
            refuse(f"non-local correlation, as in {xc}")
        if self.libxc.needs_laplacian(xc):
            refuse(f"functionals of the density's Laplacian, such as {xc}")

    def _cached(self, key: Any, make: Any) -> Any:
        """The cell may have been changed in place, without a reset."""
        cell, points = self.cell, tuple(map(int, self.mesh))
        arrays = cell._atm, cell._bas, cell._env, cell.lattice_vectors()
        state = (*(a.tobytes() for a in arrays), points, cell.precision, cell.cart, cell.dimension)
        if self._cache.get("state") != state:
            self._cache = {"state": state}
        if key not in self._cache:
            self._cache[key] = make(points)
        return self._cache[key]

    def finest(self) -> Mesh:
        mesh: Mesh = self._cached("mesh", lambda points: Mesh(self.cell, points))
        return mesh

    def multigrid(self, kpts: Reals) -> Multigrid:
        with_kpts = not is_gamma(kpts)
        multigrid: Multigrid = self._cached(with_kpts, lambda p: Multigrid(self.cell, p, with_kpts))
        return multigrid

    def blocks_of(self, dms: Any, kpts: Reals) -> list[Reals]:
        size = self.cell.nao
        blocks = self.multigrid(kpts).blocks
        return [
            blocks.from_density(dm, kpts) for dm in np.reshape(dms, (-1, len(kpts), size, size))
        ]

    def potential(self, xc: str, pabs: list[Reals], kpts: Reals) -> Potential:
        self.require_support(xc)
        return potential_of(self, xc, self.multigrid(kpts), self.finest(), pabs)

    def _matrices(self, potential: Potential, kpts: Reals) -> list[Matrices]:
        multigrid, volume = self.multigrid(kpts), self.finest().point_volume
        habs = [multigrid.integrate(waves, volume) for waves in potential.of_density]
        for hab, waves in zip(habs, potential.of_tau):
            hab += multigrid.integrate(waves, volume, tau=True)
        return [multigrid.blocks.to_operator(hab, kpts) for hab in habs]

    def _veff(self, xc: str, dms: Any, spins: int, kpts: Any, kpts_band: Any) -> Any:
        """Has the arguments and the shapes of PySCF's nr_rks and nr_uks."""
        dms, of_density = np.asarray(dms), as_kpts(kpts)
        of_matrices = of_density if kpts_band is None else as_kpts(kpts_band)
        pabs = self.blocks_of(dms, of_density)
        if len(pabs) != spins:
            refuse(f"{len(pabs)} density matrices in a call for {spins}")
        potential = self.potential(xc, pabs, of_density)
        shape = dms.shape
        if kpts_band is not None:
            shape = (*(2,) * (spins - 1), *np.shape(kpts_band)[:-1], *shape[-2:])
        veff = np.reshape(self._matrices(potential, of_matrices), shape)
        veff = veff.astype(np.result_type(veff, dms), copy=False)
        electrons = potential.electrons[0] if spins == 1 else np.array(potential.electrons)
        energies = {"ecoul": potential.coulomb_energy, "exc": potential.xc_energy}
        return electrons, potential.xc_energy, lib.tag_array(veff, **energies, vj=None, vk=None)

    def nr_rks(
        self, cell: Any, grids: Any, xc_code: str, dm_kpts: Any, relativity: int = 0,
        hermi: int = 1, kpts: Any = None, kpts_band: Any = None, *_: Any, **__: Any,
    ) -> Any:  # fmt: skip
        self._require_plain_call(cell, hermi)
        return self._veff(xc_code, dm_kpts, 1, kpts, kpts_band)

    def nr_uks(
        self, cell: Any, grids: Any, xc_code: str, dm_kpts: Any, relativity: int = 0,
        hermi: int = 1, kpts: Any = None, kpts_band: Any = None, *_: Any, **__: Any,
    ) -> Any:  # fmt: skip
        self._require_plain_call(cell, hermi)
        return self._veff(xc_code, dm_kpts, 2, kpts, kpts_band)

    def _require_plain_call(self, cell: Any, hermi: int) -> None:
        if cell is not self.cell:
            refuse("another cell than that of the calculation; call mf.reset(cell) first")
        if hermi != 1:
            refuse("density matrices that are not Hermitian")
        if not self.xc_with_j:
            refuse("xc_with_j = False")

    def _response(self, *_: Any, **__: Any) -> None:
        refuse("response calculations, such as TDDFT and the second-order solver")

    cache_xc_kernel = cache_xc_kernel1 = nr_rks_fxc = nr_rks_fxc_st = nr_uks_fxc = _response

    def get_rho(
        self, cell: Any, dm: Any, grids: Any, kpts: Any = None, *_: Any, **__: Any
    ) -> Reals:
        self._require_plain_call(cell, 1)
        kpts = as_kpts(kpts)
        dm = np.reshape(dm, (len(kpts), cell.nao, cell.nao))
        if not isinstance(grids, dft.UniformGrids):
            return np.asarray(dft.numint.KNumInt().get_rho(cell, dm, grids, kpts))
        points = tuple(map(int, grids.mesh))
        is_own = points == self.finest().points
        multigrid = self.multigrid(kpts) if is_own else Multigrid(cell, points, not is_gamma(kpts))
        return to_field(multigrid.collocate(multigrid.blocks.from_density(dm, kpts))).real.T.ravel()

    def get_nuc(self, kpts: Any = None) -> Matrices:
        """With the local part of any pseudopotentials."""
        mesh, at = self.finest(), as_kpts(kpts)
        multigrid = self.multigrid(at)
        hab = multigrid.integrate(LocalPotential(self.cell, mesh).waves(), mesh.point_volume)
        matrices = multigrid.blocks.to_operator(hab, at)
        return matrices if np.ndim(kpts) == 2 else matrices[0]

    def get_pp(self, kpts: Any = None) -> Matrices:
        local = self.get_nuc(kpts)
        return local + np.reshape(pp_int.get_pp_nl(self.cell, as_kpts(kpts)), local.shape)
