#!/usr/bin/env python3
"""Times libcp2k.so and libsundog_cp2k.so over radii, shells and cells, to show any slow corner.

Both get the same made-up task lists through CP2K's C interface, and their results must agree. A
list has products of two shells of one l, on one grid of 75 points a side, which the widest spheres
wrap several times. It needs NumPy, and CP2K 2026.
"""

from __future__ import annotations

import argparse
import ctypes
import itertools
import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from comparison import (
    BUILD,
    Comparison,
    Failure,
    ResultsDiffer,
    conclude,
    existing_file,
    new_parser,
)
from numpy.typing import NDArray

CELLS = ("orthorhombic", "triclinic", "slab")  # the last has border masks
POINTS, STEP = 75, 0.15
TOLERANCE = 1e-10  # of the largest value


@dataclass(frozen=True)
class Case:
    cell: str
    shell: int
    radius: int  # in steps

    @property
    def functions(self) -> int:
        return 2 * self.shell + 1

    @property
    def monomials(self) -> int:
        return (self.shell + 1) * (self.shell + 2) * (self.shell + 3) // 6

    @property
    def tasks(self) -> int:
        """Enough for some tens of milliseconds."""
        work = (self.radius**3 + 100) * (self.shell + 1) + self.monomials**2 * 10
        return max(2, 6_000_000 // work)


class Buffer(ctypes.Structure):
    _fields_ = [
        ("bytes", ctypes.c_size_t),
        ("host", ctypes.POINTER(ctypes.c_double)),
        ("device", ctypes.c_void_p),
    ]


def ints(values: Any) -> Any:
    return np.array(values, np.int32).ctypes


def reals(values: Any) -> Any:
    return np.array(values, np.float64, order="C").ctypes


class TaskList:
    """One case in one library. Each task has two atoms and a block of its own."""

    def __init__(self, library: ctypes.CDLL, case: Case) -> None:
        self.library, self.case = library, case
        self.points = ints([POINTS, POINTS, 50 if case.cell == "slab" else POINTS])
        self.basis, self.handle = ctypes.c_void_p(), ctypes.c_void_p()
        size, radius = case.functions, case.radius * STEP
        contraction = np.random.default_rng(3).uniform(-1, 1, (size, case.monomials))
        library.grid_create_basis_set(
            *(
                1,
                size,
                case.monomials,
                1,
                ints([case.shell]),
                ints([case.shell]),
                ints([1]),
                ints([size]),
            ),
            *(ints([1]), reals(contraction), reals([12 / radius**2]), ctypes.byref(self.basis)),
        )
        self.create(radius)
        self.buffers = [ctypes.POINTER(Buffer)() for _ in range(3)]
        lengths = (case.tasks * size**2,) * 2 + (
            POINTS**2 * (50 if case.cell == "slab" else POINTS),
        )
        self.pab, self.hab, self.grid = map(self.allocate, self.buffers, lengths)
        self.pab[:] = np.random.default_rng(2).uniform(-1, 1, len(self.pab))

    def allocate(self, buffer: Any, length: int) -> NDArray[np.float64]:
        self.library.offload_create_buffer(length, ctypes.byref(buffer))
        return np.ctypeslib.as_array(buffer.contents.host, (length,))

    def create(self, radius: float) -> None:
        random, cell, count = np.random.default_rng(1), self.case.cell, self.case.tasks
        steps = STEP * (np.eye(3) + (0.2 * np.tri(3, k=-1) if cell == "triclinic" else 0))
        tasks, ones = np.arange(count), ints(np.ones(count))
        self.library.grid_create_task_list(
            *(cell != "triclinic", count, 1, 2 * count, 1, count),
            ints(tasks * self.case.functions**2),
            reals(random.uniform(0, POINTS * STEP, (2 * count, 3))),
            *(ints(np.ones(2 * count)), ctypes.byref(self.basis)),
            *(ones, ints(2 * tasks + 1), ints(2 * tasks + 2), ones, ones, ones, ones),
            ints(np.full(count, 48 if cell == "slab" else 0)),
            ints(tasks + 1),
            reals(radius * random.uniform(0.9, 1, count)),
            reals(radius * random.uniform(-0.1, 0.1, (count, 3))),
            *(ints([POINTS] * 3), self.points, ints([0, 0, 0])),
            ints([0, 0, 5 if cell == "slab" else 0]),
            *(reals(steps), reals(np.linalg.inv(steps)), ctypes.byref(self.handle)),
        )

    def collocate(self) -> NDArray[np.float64]:
        pab, _, grid = self.buffers
        self.library.grid_collocate_task_list(
            self.handle, 100, 1, self.points, pab, ctypes.byref(grid)
        )
        return self.grid

    def integrate(self) -> NDArray[np.float64]:
        _, hab, grid = self.buffers
        self.library.grid_integrate_task_list(
            *(self.handle, False, 2 * self.case.tasks, 1, self.points),
            *(None, ctypes.byref(grid), hab, None, None),
        )
        return self.hab

    def free(self) -> None:
        self.library.grid_free_task_list(self.handle)
        self.library.grid_free_basis_set(self.basis)
        for buffer in self.buffers:
            self.library.offload_free_buffer(buffer)


def seconds_of(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def load(path: Path) -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(str(path))
        library.grid_library_init()
    except (OSError, AttributeError) as error:
        raise Failure(f"{path} is no library with CP2K's grid interface: {error}") from error
    return library


def measure(arguments: argparse.Namespace) -> Comparison:
    os.environ["OMP_NUM_THREADS"] = str(arguments.threads)
    libraries = {"sundog": load(arguments.library), "cp2k": load(arguments.libcp2k)}
    seconds: dict[str, float] = {}
    for case in itertools.starmap(
        Case, itertools.product(arguments.cells, arguments.shells, arguments.radii)
    ):
        lists = {side: TaskList(library, case) for side, library in libraries.items()}
        for what in "collocate", "integrate":
            name = f"grid/sweep/{case.cell}/{what}/l{case.shell}/radius:{case.radius}"
            calls = {side: getattr(tasks, what) for side, tasks in lists.items()}
            ours, theirs = (call() for call in calls.values())
            if not (error := np.abs(ours - theirs).max()) <= TOLERANCE * np.abs(theirs).max():
                raise ResultsDiffer(f"{name} differs by {error:.1e} of {np.abs(theirs).max():.1e}")
            in_turns = [list(map(seconds_of, calls.values())) for _ in range(arguments.repeat)]
            seconds.update(zip((f"{name}/{side}" for side in calls), map(min, zip(*in_turns))))
        for tasks in lists.values():
            tasks.free()
    return Comparison("cp2k", {"host_threads": str(arguments.threads)}, seconds)


def main() -> int:
    parser = new_parser(__doc__)
    parser.add_argument("libcp2k", type=existing_file, metavar="libcp2k.so")
    parser.add_argument(
        "--library", type=existing_file, default=str(BUILD / "lib/libsundog_cp2k.so")
    )
    parser.add_argument("--cells", nargs="+", choices=CELLS, default=CELLS)
    parser.add_argument(
        "--shells", nargs="+", type=int, choices=range(12), default=[0, 1, 2, 3, 5, 7]
    )
    parser.add_argument(
        "--radii",
        nargs="+",
        type=int,
        choices=range(1, 201),
        metavar="STEPS",
        default=[4, 8, 16, 32, 70, 140],
    )
    arguments = parser.parse_args()
    return conclude(
        lambda _: measure(arguments), arguments.output, arguments.libcp2k, arguments.library
    )


if __name__ == "__main__":
    sys.exit(main())
