"""The energy and the nuclear gradients of silicon, by PySCF with Sundog."""

import numpy as np
import sundog.pyscf
from pyscf.pbc import dft, gto

atoms = "Si 0 0 0; Si 1.36 1.36 1.36"
cell = gto.M(a=2.715 * (1 - np.eye(3)), atom=atoms, basis="gth-szv", pseudo="gth-pbe")
mf = dft.KRKS(cell, cell.make_kpts([2, 2, 2]), xc="pbe")
mf = sundog.pyscf.accelerate(mf)
energy = mf.kernel()
gradient = mf.nuc_grad_method().kernel()
