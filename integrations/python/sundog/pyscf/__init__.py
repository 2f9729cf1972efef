"""Makes periodic Kohn-Sham calculations of PySCF use Sundog: `mf = accelerate(mf)`."""

from typing import Any

from pyscf import lib
from pyscf.pbc import df, dft
from pyscf.pbc.dft.multigrid import MultiGridNumInt

from .gradients import Gradients
from .numint import NumInt, refuse

__all__ = ["accelerate"]

_METHODS = (dft.rks.RKS, dft.uks.UKS, dft.krks.KRKS, dft.kuks.KUKS)


class _Accelerated:
    __name_mixin__ = "Sundog"

    def Gradients(self) -> Gradients:
        return Gradients(self)

    nuc_grad_method = Gradients

    def density_fit(self, *args: Any, **kwargs: Any) -> None:
        refuse("density fitting")

    rs_density_fit = mix_density_fit = density_fit


def accelerate(mf: Any) -> Any:
    """Returns a copy of `mf` that gets its density and its Coulomb, exchange-correlation and local
    pseudopotential matrices from Sundog, and has nuclear gradients.

    `mf` is an RKS, UKS, KRKS or KUKS of `pyscf.pbc.dft`. The finest grid is its mesh, and the
    accuracy follows `cell.precision`. What Sundog cannot do raises NotImplementedError.
    """
    if not any(getattr(type(mf), "get_veff", None) is method.get_veff for method in _METHODS):
        refuse(f"{type(mf).__name__}; it takes the RKS, UKS, KRKS and KUKS of pyscf.pbc.dft")
    if not isinstance(mf.with_df, df.FFTDF):
        refuse(f"density fitting with {type(mf.with_df).__name__}")
    if not isinstance(mf.grids, dft.UniformGrids):
        refuse(type(mf.grids).__name__)

    accelerated = mf.copy()
    accelerated._numint = NumInt(mf.cell, mf.with_df, mf.grids)
    if isinstance(mf._numint, MultiGridNumInt) and list(mf._numint.mesh) != list(mf.cell.mesh):
        accelerated._numint.mesh = mf._numint.mesh
    accelerated._numint.require_support(mf.xc, mf.do_nlc())
    if isinstance(mf, _Accelerated):
        return accelerated
    return lib.set_class(accelerated, (_Accelerated, type(mf)))
