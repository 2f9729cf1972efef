"""Calls libsundog_cp2k.so, whose path is in SUNDOG_CP2K, as CP2K would with a .gridwl recording."""

import ctypes
import os
import struct
from ctypes import POINTER, byref, c_bool, c_double, c_int, c_size_t, c_void_p

from command import ROOT

METHANOL = ROOT / "examples/inputs/methanol"
OF_TASKS = "level iatom jatom iset jset ipgf jpgf border_mask block_num radius rab"
OF_LEVELS = "npts_global npts_local shift_local border_width dh dh_inv"
OF_BASIS = "lmin lmax npgf nsgf_set first_sgf sphi zet"

library = ctypes.CDLL(os.environ["SUNDOG_CP2K"])


class Buffer(ctypes.Structure):
    _fields_ = (("size", c_size_t), ("host", POINTER(c_double)), ("device", POINTER(c_double)))


def buffer_of(values):
    buffer = POINTER(Buffer)()
    library.offload_create_buffer(len(values), byref(buffer))
    for index, value in enumerate(values):
        buffer.contents.host[index] = value
    return buffer


def values_in(buffer):
    return buffer.contents.host[: buffer.contents.size // 8]


class Recording(dict):
    def __init__(self, path):
        data, at = path.read_bytes(), 8
        while at < len(data):
            name, kind, _, count = struct.unpack_from("<48sIIQ", data, at)
            array = ((c_int if kind == 1 else c_double) * count).from_buffer_copy(data, at + 64)
            self[name.rstrip(b"\0").decode()] = array
            at += 64 + (ctypes.sizeof(array) + 7) // 8 * 8
        _, _, self.levels, self.atoms, kinds, _, self.matrix_size = self["sizes"]
        self.bases = (c_void_p * kinds)()
        for kind in range(kinds):
            basis = c_void_p()
            arrays = self.arrays(OF_BASIS, f"basis{kind}/")
            library.grid_create_basis_set(*self[f"basis{kind}/sizes"], *arrays, byref(basis))
            self.bases[kind] = basis

    def arrays(self, names, prefix=""):
        return [self[prefix + name] for name in names.split()]

    def grids(self, call):
        return [list(self[f"call{call}/grid{level}"]) for level in range(self.levels)]

    def create(self, handle=None):
        handle = handle or c_void_p()
        orthorhombic, *sizes, _ = self["sizes"]
        first = self.arrays("block_offsets atom_positions atom_kinds")
        rest = self.arrays(f"{OF_TASKS} {OF_LEVELS}")
        library.grid_create_task_list(
            c_bool(orthorhombic), *sizes, *first, self.bases, *rest, byref(handle)
        )
        return handle

    def collocate(self, handle, func=100):
        grids = [buffer_of([7] * len(grid)) for grid in self.grids(0)]
        pointers = (POINTER(Buffer) * self.levels)(*grids)
        pab = buffer_of(self["call0/pab"])
        library.grid_collocate_task_list(
            handle, func, self.levels, self["npts_local"], pab, pointers
        )
        return [value for grid in grids for value in values_in(grid)]

    def integrate(self, handle):
        """The last call, into a hab that is two values longer than it needs to be."""
        grids = (POINTER(Buffer) * self.levels)(*map(buffer_of, self.grids(2)))
        pab, hab = buffer_of(self["call2/pab"]), buffer_of([7] * (self.matrix_size + 2))
        forces, virial = (c_double * (3 * self.atoms))(7), (c_double * 9)(7)
        sizes = self.atoms, self.levels, self["npts_local"]
        library.grid_integrate_task_list(
            handle, c_bool(False), *sizes, pab, grids, hab, forces, virial
        )
        return [*values_in(hab), *forces, *virial]
