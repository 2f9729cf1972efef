"""Bonded forces, and collocate and integrate for Gaussians, on Kokkos.

Arrays are used in place: NumPy's on the host, and any that has DLPack on a device. Every call has
finished when it returns. `sundog.pyscf` speeds up periodic PySCF calculations.
"""

from ._core import *  # noqa: F403
from ._core import version as __version__  # noqa: F401
