"""A cell's basis functions as Sundog's sets."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pyscf import gto

from .._core import BasisSet, GaussianSet, basis_of_sets


@dataclass
class Basis:
    basis_sets: list[BasisSet]
    atom_kinds: list[int]
    order: NDArray[np.intp]
    """PySCF's number for each of Sundog's functions. Those of an atom stay together."""


def _monomials_up_to(degree: int) -> int:
    return (degree + 1) * (degree + 2) * (degree + 3) // 6


def _sharing_exponents(cell: Any, shells: range) -> list[list[int]]:
    """Shells in one set share their tasks, and so their passes over the grid."""
    groups: list[tuple[set[float], list[int]]] = []
    for shell in sorted(shells, key=lambda shell: -cell.bas_nprim(shell)):
        exponents = set(cell.bas_exp(shell))
        group = next((members for known, members in groups if exponents <= known), None)
        if group is None:
            groups.append((exponents, [shell]))
        else:
            group.append(shell)
    return [members for _, members in groups]


def _set_of(cell: Any, shells: list[int]) -> GaussianSet:
    exponents = np.unique(cell.bas_exp(shells[0]))
    degrees = [cell.bas_angular(shell) for shell in shells]
    functions = []
    for shell, degree in zip(shells, degrees):
        # libcint's Cartesian s and p functions have the spherical ones' factor, and no others do.
        angular = gto.cart2sph(degree)
        if cell.cart and degree > 1:
            angular = np.eye(len(angular))
        radial = (exponents[:, None] == cell.bas_exp(shell)) @ cell._libcint_ctr_coeff(shell)
        padding = _monomials_up_to(max(degrees)) - _monomials_up_to(degree)
        angular = np.pad(angular, ((_monomials_up_to(degree - 1), padding), (0, 0)))
        functions += [np.outer(column, part) for column in radial.T for part in angular.T]
    return GaussianSet(min(degrees), max(degrees), len(functions), exponents, functions)


def basis_of(cell: Any) -> Basis:
    first_function = cell.ao_loc
    kinds: dict[bytes, int] = {}
    order: list[int] = []
    basis_sets, atom_kinds = [], []
    for first, end, _, _ in cell.aoslice_by_atom():
        groups = _sharing_exponents(cell, range(first, end))
        key = cell._bas[first:end, gto.ANG_OF :].tobytes()
        if key not in kinds:
            kinds[key] = len(kinds)
            basis_sets.append(basis_of_sets([_set_of(cell, shells) for shells in groups]))
        atom_kinds.append(kinds[key])
        for shell in sum(groups, []):
            order += range(first_function[shell], first_function[shell + 1])
    return Basis(basis_sets, atom_kinds, np.array(order))
