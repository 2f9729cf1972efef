"""Between PySCF's dense matrices at k-points and Sundog's blocks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core import GridScreen

Reals = NDArray[np.float64]
Matrices = NDArray[Any]
"""Indexed (k-point, function, function), and real at the Gamma point."""


def is_gamma(kpts: Reals) -> bool:
    return bool(np.abs(kpts).max() < 1e-9)


class Blocks:
    def __init__(self, cell: Any, order: NDArray[np.intp], screen: GridScreen) -> None:
        self._order = order
        self._size = screen.matrix_size
        lattice_points, self._point_of_block = np.unique(
            screen.block_translations, axis=0, return_inverse=True
        )
        self._vectors = lattice_points @ cell.lattice_vectors()

        # The blocks of a pair of atoms follow each other.
        atoms, firsts = np.unique(screen.block_atoms, axis=0, return_index=True)
        blocks = [*firsts, len(self._point_of_block)]
        offsets = [*screen.block_offsets[firsts], self._size]
        functions = [slice(first, end) for _, _, first, end in cell.aoslice_by_atom()]
        self._pairs = [
            (functions[a], functions[b], slice(*blocks[p : p + 2]), slice(*offsets[p : p + 2]))
            for p, (a, b) in enumerate(atoms)
        ]

    def _phases(self, kpts: Reals) -> NDArray[Any]:
        """Indexed (block, k-point)."""
        if is_gamma(kpts):
            return np.ones((len(self._point_of_block), len(kpts)))
        phases: NDArray[Any] = np.exp(1j * self._vectors @ kpts.T)
        return phases[self._point_of_block]

    def from_density(self, dm: Matrices, kpts: Reals) -> Reals:
        """The density is that of the Hermitian part, averaged over the k-points."""
        dm = dm.take(self._order, axis=1).take(self._order, axis=2)
        dm = (dm + dm.conj().transpose(0, 2, 1)) / (2 * len(kpts))
        phases = self._phases(kpts)
        pab = np.empty(self._size)
        for a, b, blocks, elements in self._pairs:
            pab[elements] = (phases[blocks] @ dm[:, b, a].reshape(len(kpts), -1)).real.ravel()
        return pab

    def to_operator(self, hab: Reals, kpts: Reals) -> Matrices:
        phases = self._phases(kpts).conj().T
        size = len(self._order)
        lower = np.zeros((len(kpts), size, size), phases.dtype)
        for a, b, blocks, elements in self._pairs:
            sums = phases[:, blocks] @ hab[elements].reshape(blocks.stop - blocks.start, -1)
            lower[:, b, a] = (sums / 2 if a == b else sums).reshape(len(kpts), b.stop - b.start, -1)
        back = np.argsort(self._order)
        lower = lower.take(back, axis=1).take(back, axis=2)
        return lower + lower.conj().transpose(0, 2, 1)
