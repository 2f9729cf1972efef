"""Collocate and integrate for a cell, with the sums over levels."""

from typing import Any

import numpy as np
from scipy.fft import next_fast_len

from .._core import GridFunc, GridPlan, GridScreen, GridSystem
from .basis import basis_of
from .blocks import Blocks, Reals
from .mesh import Waves, to_field, to_waves

_CUTOFF_RATIO = 2.5
_MOST_LEVELS = 16


def _levels(cell: Any, finest: tuple[int, ...], least_cutoff: float) -> list[tuple[int, ...]]:
    """Ever coarser meshes, down to one that suits the widest product."""
    lengths = np.linalg.norm(cell.lattice_vectors(), axis=1)
    levels = [finest]
    wave_number = min(np.pi * np.array(finest) / lengths)
    while (wave_number := wave_number / _CUTOFF_RATIO**0.5) ** 2 / 2 > least_cutoff:
        counts = np.ceil(wave_number * lengths / np.pi).astype(int)
        points = tuple(min(next_fast_len(count), most) for count, most in zip(counts, finest))
        if points != levels[-1] and len(levels) < _MOST_LEVELS:
            levels.append(points)
    return levels


def _shared_waves(points: tuple[int, ...]) -> tuple[Any, ...]:
    """The index of a coarse mesh's waves in any mesh. Each has its opposite among them."""
    return np.ix_(*(np.arange(-((count - 1) // 2), (count + 1) // 2) for count in points))


class Multigrid:
    def __init__(self, cell: Any, finest: tuple[int, ...], with_kpts: bool) -> None:
        # A Gaussian's waves fall as exp(-cutoff / (2 exponent)).
        relative_cutoff = -2 * np.log(cell.precision)
        widest = 2 * min(map(np.min, cell.bas_exps()))
        self._levels = _levels(cell, finest, widest * relative_cutoff)
        self._atom_count = cell.natm
        basis = basis_of(cell)
        system = GridSystem(
            cell.lattice_vectors(),
            cell.atom_coords(),
            basis.atom_kinds,
            basis.basis_sets,
            level_points=self._levels,
            relative_cutoff=relative_cutoff,
            # What is cut off grows with a product's volume, and so does the number of products.
            threshold=cell.precision * min(widest, 0.5) ** 3 / 2,
            block_for_each_image=with_kpts,
        )
        screen = GridScreen(system)
        self.blocks = Blocks(cell, basis.order, screen)
        self._plan = GridPlan(screen)
        self._grids = [np.empty(points[::-1]) for points in self._levels]
        self._by_xyz = [grid.T for grid in self._grids]

    def collocate(self, pab: Reals, func: GridFunc = GridFunc.ab) -> Waves:
        self._plan.collocate(pab, self._by_xyz, func=func)
        finest, *others = self._grids
        waves = to_waves(finest)
        for grid in others:
            shared = _shared_waves(grid.shape)
            waves[shared] += finest.size / grid.size * to_waves(grid)[shared]
        return waves

    def _restrict(self, waves: Waves, point_volume: float) -> None:
        """Gives each level the real part of a potential, times its own volume of a point."""
        finest, *others = self._grids
        np.multiply(to_field(waves).real, point_volume, out=finest)
        for grid in others:
            shared = _shared_waves(grid.shape)
            coarse = np.zeros(grid.shape, complex)
            coarse[shared] = waves[shared]
            np.multiply(to_field(coarse).real, point_volume, out=grid)

    def integrate(self, potential: Waves, point_volume: float, tau: bool = False) -> Reals:
        self._restrict(potential, point_volume)
        hab = np.empty(self._plan.matrix_size)
        self._plan.integrate(self._by_xyz, hab, tau=tau)
        return hab

    def gradient(
        self, pab: Reals, potential: Waves, point_volume: float, tau: bool = False
    ) -> Reals:
        """Of the density's energy in a fixed potential, as the basis moves with its atoms."""
        self._restrict(potential, point_volume)
        gradient = np.empty((self._atom_count, 3))
        self._plan.integrate(self._by_xyz, np.empty_like(pab), pab=pab, forces=gradient, tau=tau)
        return gradient
