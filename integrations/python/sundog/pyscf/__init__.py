"""Makes periodic Kohn-Sham calculations of PySCF use Sundog: `mf = accelerate(mf)`."""

from typing import Any

from pyscf import lib
from pyscf.pbc import df, dft

from .. import _core

if not hasattr(_core, "GridPlan"):
    raise ImportError("sundog.pyscf needs the grid, but Sundog was built without Kokkos Kernels")

from .gradients import Gradients
from .numint import NumInt, refuse

__all__ = ["accelerate"]

_METHODS = (dft.rks.RKS, dft.uks.UKS, dft.krks.KRKS, dft.kuks.KUKS)


def _require_support(mf: Any) -> None:
    owner = next(
        (c for c in type(mf).__mro__ if c is not _Accelerated and "get_veff" in vars(c)), None
    )
    if owner not in _METHODS:
        refuse(f"{type(mf).__name__}; it takes the RKS, UKS, KRKS and KUKS of pyscf.pbc.dft")
    if not isinstance(mf.with_df, df.FFTDF):
        refuse(f"density fitting with {type(mf.with_df).__name__}")
    if not isinstance(mf.grids, dft.UniformGrids):
        refuse(type(mf.grids).__name__)


class _Accelerated:
    __name_mixin__ = "Sundog"

    def _current(self: Any) -> Any:
        """Returns the methods of PySCF's class. Copies and scanners share their members, and users
        replace them, so each call first makes sure that `_numint` is that of this object."""
        if isinstance(self._numint, NumInt):
            _require_support(self)
            if not self._numint.belongs_to(self):
                self._numint = NumInt(self)
        return super()

    def get_hcore(self, *args: Any, **kwargs: Any) -> Any:
        return self._current().get_hcore(*args, **kwargs)

    def get_veff(self, *args: Any, **kwargs: Any) -> Any:
        return self._current().get_veff(*args, **kwargs)

    def get_rho(self, *args: Any, **kwargs: Any) -> Any:
        return self._current().get_rho(*args, **kwargs)

    def Gradients(self: Any) -> Any:
        plain = self._current()
        return Gradients(self) if isinstance(self._numint, NumInt) else plain.Gradients()

    nuc_grad_method = Gradients


def accelerate(mf: Any) -> Any:
    """Returns a copy of `mf` that gets its density and its Coulomb, exchange-correlation and local
    pseudopotential matrices from Sundog, and has nuclear gradients.

    `mf` is an RKS, UKS, KRKS or KUKS of `pyscf.pbc.dft`. The finest grid is its mesh, and the
    accuracy follows `cell.precision`. What Sundog cannot do raises NotImplementedError.
    """
    if hasattr(mf, "_scf"):
        refuse("the second-order solver")
    _require_support(mf)
    accelerated = mf.copy()
    accelerated._numint = NumInt(mf)
    accelerated._numint.require_support(mf.xc, mf.do_nlc())
    if isinstance(mf, _Accelerated):
        return accelerated
    return lib.set_class(accelerated, (_Accelerated, type(mf)))
