"""The finest mesh, and its plane waves.

A field is indexed by the cell's vectors in reverse, because Sundog is quickest with the first of
them contiguous. Its `waves` are its discrete Fourier transform, whose first element is therefore
the field's sum. PySCF's FFTs are complex, so one can take two real fields.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from pyscf.pbc import tools

from .blocks import Reals

Waves = NDArray[np.complex128]


def to_waves(field: NDArray[Any]) -> Waves:
    waves: Waves = tools.fft(field.ravel(), field.shape)
    return waves.reshape(field.shape)


def to_field(waves: Waves) -> Waves:
    field: Waves = tools.ifft(waves.ravel(), waves.shape)
    return field.reshape(waves.shape)


class Mesh:
    def __init__(self, cell: Any, points: tuple[int, ...]) -> None:
        self.points = points
        self.shape = points[::-1]
        self.reciprocal_vectors: Reals = cell.reciprocal_vectors()[::-1]
        self.point_volume: float = cell.vol / np.prod(points)
        self.frequencies = [np.rint(count * np.fft.fftfreq(count)) for count in self.shape]
        self.coulomb = self.from_pyscf(tools.get_coulG(cell, mesh=points))

        # The highest wave of an even mesh has no real derivative.
        odd = np.ix_(*(np.where(2 * k == -len(k), 0, k) for k in self.frequencies))
        x, y, z = (sum(b * k for b, k in zip(row, odd)) for row in self.reciprocal_vectors.T)
        self._value_and_x = 1 - x
        self._y_and_z = 1j * y - z
        self._y_and_z_adjoint = np.conj(self._y_and_z)

    def from_pyscf(self, values: Reals) -> Reals:
        return values.reshape(self.points).T.copy()

    def with_gradient(self, waves: Waves, out: Reals) -> None:
        """Writes a field and its three derivatives."""
        for first, factor in (0, self._value_and_x), (2, self._y_and_z):
            pair = to_field(waves * factor)
            out[first], out[first + 1] = pair.real, pair.imag

    def less_divergence(self, fields: Reals) -> Waves:
        """The adjoint. The result is the real part of the field of these waves."""
        pair = np.empty(self.shape, complex)
        pair.real, pair.imag = fields[0], fields[1]
        waves = to_waves(pair)
        waves *= self._value_and_x
        pair.real, pair.imag = fields[2], fields[3]
        rest = to_waves(pair)
        rest *= self._y_and_z_adjoint
        waves += rest
        return waves
