"""The local potential of the nuclei, with their pseudopotentials, on the mesh."""

from typing import Any

import numpy as np
from pyscf.pbc.gto import pseudo

from .blocks import Reals
from .mesh import Mesh, Waves


class LocalPotential:
    """An atom's phases are a product of one factor for each axis, so all the atoms of a kind cost
    one matrix product."""

    def __init__(self, cell: Any, mesh: Mesh) -> None:
        self._cell = cell
        self._mesh = mesh
        self._kinds: dict[tuple[str, int], list[int]] = {}
        for atom in range(cell.natm):
            self._kinds.setdefault((cell.atom_symbol(atom), cell.atom_charge(atom)), []).append(
                atom
            )

    def _form_factor(self, atom: int) -> Reals:
        alone = self._cell.copy(deep=False)
        alone._atm, alone._atom = self._cell._atm[[atom]], [self._cell._atom[atom]]
        factor: Reals = pseudo.get_vlocG(alone, self._cell.get_Gv(self._mesh.points))
        return self._mesh.from_pyscf(factor) / -self._mesh.point_volume

    def _phases(self, atoms: list[int]) -> list[Waves]:
        """For each axis, indexed (atom, wave)."""
        turns = self._cell.atom_coords()[atoms] @ self._mesh.reciprocal_vectors.T
        return [
            np.exp(-1j * np.outer(along, k)) for along, k in zip(turns.T, self._mesh.frequencies)
        ]

    def waves(self) -> Waves:
        waves = np.zeros(self._mesh.shape, complex)
        for atoms in self._kinds.values():
            x, y, z = self._phases(atoms)
            structure = np.tensordot(x[:, :, None] * y[:, None, :], z, (0, 0))
            waves += self._form_factor(atoms[0]) * structure
        return waves

    def gradient(self, density: Waves) -> Reals:
        """Of the energy of a fixed density, as the nuclei move."""
        along_vectors = np.zeros((self._cell.natm, 3))
        for atoms in self._kinds.values():
            weights = density.conj() * self._form_factor(atoms[0])
            for axis, k in enumerate(self._mesh.frequencies):
                x, y, z = phases = self._phases(atoms)
                phases[axis] *= -1j * k
                over_z = np.tensordot(z, weights, (1, 2))
                along_vectors[atoms, axis] = np.einsum("axy,ax,ay->a", over_z, x, y).real
        scale = self._mesh.point_volume / density.size
        gradient: Reals = scale * along_vectors @ self._mesh.reciprocal_vectors
        return gradient
