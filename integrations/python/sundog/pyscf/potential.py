"""The Coulomb and exchange-correlation potentials of a density."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._core import GridFunc
from .blocks import Reals
from .mesh import Mesh, Waves, to_field, to_waves
from .multigrid import Multigrid

_VARIABLES = {"LDA": 1, "GGA": 4, "MGGA": 5}
_POINTS_IN_CACHE = 1 << 15


@dataclass
class Potential:
    """Its lists have an entry for each spin. The potentials are the real parts of their fields."""

    density: Waves
    electrons: list[float]
    coulomb_energy: float
    xc_energy: float
    of_density: list[Waves]
    of_tau: list[Waves]


def _remove_noise(variables: Reals, noise: float) -> None:
    """Far from the atoms the variables are errors of the FFTs. Functionals blow those up, unless
    they are made to look like a density: one with tau >= |gradient|^2 / (8 density)."""
    density, gradient, tau = variables[:, 0], variables[:, 1:4], variables[:, 4:]
    if density.min() < noise:
        variables *= variables[:, :1] >= noise
    if tau.size > 0:
        np.maximum(tau, noise, out=tau)
        most = 8 * density * tau[:, 0]
        squared = np.einsum("sxp,sxp->sp", gradient, gradient)
        gradient *= np.sqrt(np.divide(most, squared, np.ones_like(most), where=squared > most))[
            :, None
        ]


def _replace_by_derivatives(numint: Any, xc: str, variables: Reals) -> float:
    """For (spin, variable, point). Returns the sum of the energy density."""
    spin = len(variables) - 1
    energy = 0.0
    for first in range(0, variables.shape[-1], _POINTS_IN_CACHE):
        part = variables[..., first : first + _POINTS_IN_CACHE]
        _remove_noise(part, numint.cell.precision / 10)
        per_electron, derivatives = numint.eval_xc_eff(xc, part if spin else part[0], spin=spin)[:2]
        energy += np.einsum("p,sp->", per_electron, part[:, 0])
        part[...] = derivatives
    return energy


def potential_of(
    numint: Any, xc: str, multigrid: Multigrid, mesh: Mesh, pabs: list[Reals]
) -> Potential:
    kind = numint._xc_type(xc)
    densities = [multigrid.collocate(pab) for pab in pabs]
    total = sum(densities[1:], densities[0])
    coulomb = mesh.coulomb * total
    coulomb_energy = np.einsum("i,i", total.view(float).ravel(), coulomb.view(float).ravel())
    potential = Potential(
        total,
        [density[0, 0, 0].real * mesh.point_volume for density in densities],
        coulomb_energy * mesh.point_volume / (2 * total.size),
        0.0,
        [coulomb] * len(pabs),
        [],
    )
    if kind == "HF":
        return potential

    variables = np.empty((len(pabs), _VARIABLES[kind], *mesh.shape))
    for of_spin, density, pab in zip(variables, densities, pabs):
        if kind == "LDA":
            of_spin[0] = to_field(density).real
        else:
            mesh.with_gradient(density, of_spin)
        if kind == "MGGA":
            of_spin[4] = to_field(multigrid.collocate(pab, GridFunc.dadb)).real
    by_point = variables.reshape(len(pabs), -1, total.size)
    potential.xc_energy = _replace_by_derivatives(numint, xc, by_point) * mesh.point_volume
    for spin, of_spin in enumerate(variables):
        waves = to_waves(of_spin[0]) if kind == "LDA" else mesh.less_divergence(of_spin)
        waves += coulomb
        potential.of_density[spin] = waves
        if kind == "MGGA":
            potential.of_tau.append(to_waves(of_spin[4]))
    return potential
