"""The types of the compiled module, whose docstrings `help` shows."""

import enum
import os
from collections.abc import Sequence
from typing import Any, Protocol, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

class _Array(Protocol):
    def __dlpack__(self, /, *args: Any, **kwargs: Any) -> Any: ...

_Path: TypeAlias = str | os.PathLike[str]

version: str

class Error(RuntimeError): ...

class Potential(enum.Enum):
    harmonic_bond = 0
    harmonic_angle = 1
    urey_bradley = 2
    proper_dihedral = 3
    ryckaert_bellemans = 4
    periodic_improper = 5
    harmonic_improper = 6
    pair_14 = 7
    gromos_bond = 8
    harmonic_link = 9
    morse_bond = 10
    cubic_bond = 11
    fene_bond = 12
    cosine_angle = 13
    restricted_angle = 14
    quartic_angle = 15
    linear_angle = 16
    fourier_dihedral = 17
    restricted_dihedral = 18
    bending_torsion = 19
    cmap = 20
    position_restraint = 21
    kremer_grest_bond = 22
    class2_bond = 23
    kratky_porod_angle = 24
    class2_angle = 25
    unsigned_improper = 26
    tabulated_bond = 27
    tabulated_link = 28
    tabulated_angle = 29
    tabulated_dihedral = 30
    cross_bond_bond = 31
    cross_bond_angle = 32
    polarization = 33
    anharmonic_polarization = 34
    thole_polarization = 35
    water_polarization = 36
    restraint_bond = 37
    distance_restraint = 38
    angle_restraint = 39
    angle_restraint_z = 40
    dihedral_restraint = 41
    flat_bottomed_restraint = 42

class SiteConstruction(enum.Enum):
    one = 0
    two = 1
    two_fd = 2
    three = 3
    three_fd = 4
    three_fad = 5
    three_out = 6
    four_fd = 7
    four_fdn = 8
    weighted = 9

class Box:
    @overload
    def __init__(self) -> None: ...
    @overload
    def __init__(
        self, vectors: ArrayLike, periodic: Sequence[bool] = [True, True, True]
    ) -> None: ...
    @staticmethod
    def rectangular(x: float, y: float, z: float) -> Box: ...
    @property
    def vectors(self) -> NDArray[np.float64]: ...
    @property
    def periodic(self) -> list[bool]: ...

class CorrectionMap:
    def __init__(self, points: int, energies: ArrayLike) -> None: ...
    @property
    def points(self) -> int: ...
    @property
    def energies(self) -> NDArray[np.float64]: ...

class TabulatedFunction:
    def __init__(
        self, coordinates: ArrayLike, values: ArrayLike, slopes: ArrayLike = ()
    ) -> None: ...
    @property
    def coordinates(self) -> NDArray[np.float64]: ...
    @property
    def values(self) -> NDArray[np.float64]: ...
    @property
    def slopes(self) -> NDArray[np.float64]: ...

class InteractionList:
    def __init__(
        self,
        potential: Potential,
        atoms: ArrayLike,
        parameters: ArrayLike,
        parameters_b: ArrayLike = (),
    ) -> None: ...
    @property
    def potential(self) -> Potential: ...
    @property
    def atoms(self) -> NDArray[np.int32]: ...
    @property
    def parameters(self) -> NDArray[np.float64]: ...
    @property
    def parameters_b(self) -> NDArray[np.float64]: ...
    def __len__(self) -> int: ...

class VirtualSite:
    def __init__(
        self,
        site: int,
        construction: SiteConstruction,
        atoms: ArrayLike,
        parameters: ArrayLike = (),
    ) -> None: ...
    @property
    def site(self) -> int: ...
    @property
    def construction(self) -> SiteConstruction: ...
    @property
    def atoms(self) -> NDArray[np.int32]: ...
    @property
    def parameters(self) -> NDArray[np.float64]: ...

class MoleculeType:
    def __init__(
        self,
        name: str,
        atom_count: int,
        lists: Sequence[InteractionList] = (),
        virtual_sites: Sequence[VirtualSite] = (),
    ) -> None: ...
    @property
    def name(self) -> str: ...
    @property
    def atom_count(self) -> int: ...
    @property
    def lists(self) -> tuple[InteractionList, ...]: ...
    @property
    def masses(self) -> NDArray[np.float64]: ...
    @property
    def charges(self) -> NDArray[np.float64]: ...
    @property
    def virtual_sites(self) -> tuple[VirtualSite, ...]: ...

class BondedTopology:
    def __init__(
        self,
        molecule_types: Sequence[MoleculeType],
        molecules: Sequence[tuple[int, int]],
        *,
        coulomb_constant: float = 1.0,
        correction_maps: Sequence[CorrectionMap] = (),
        tabulated_functions: Sequence[TabulatedFunction] = (),
    ) -> None: ...
    @property
    def molecule_types(self) -> tuple[MoleculeType, ...]: ...
    @property
    def molecules(self) -> list[tuple[int, int]]: ...
    @property
    def intermolecular(self) -> MoleculeType: ...
    @property
    def coulomb_constant(self) -> float: ...
    @property
    def correction_maps(self) -> tuple[CorrectionMap, ...]: ...
    @property
    def tabulated_functions(self) -> tuple[TabulatedFunction, ...]: ...
    @property
    def atom_count(self) -> int: ...
    @property
    def interaction_count(self) -> int: ...
    @property
    def virtual_site_count(self) -> int: ...

class TypeTable:
    def __init__(
        self, potential: Potential, parameters: ArrayLike, parameters_b: ArrayLike = ()
    ) -> None: ...

class InteractionTypes:
    def __init__(
        self,
        tables: Sequence[TypeTable],
        *,
        coulomb_constant: float = 1.0,
        correction_maps: Sequence[CorrectionMap] = (),
        tabulated_functions: Sequence[TabulatedFunction] = (),
    ) -> None: ...

class Constraints(enum.Enum):
    none = 0
    h_bonds = 1
    all_bonds = 2
    h_angles = 3
    all_angles = 4

class LambdaComponents:
    def __init__(
        self,
        *,
        restraints: float | None = None,
        coulomb: float | None = None,
        van_der_waals: float | None = None,
    ) -> None: ...
    @property
    def restraints(self) -> float | None: ...
    @property
    def coulomb(self) -> float | None: ...
    @property
    def van_der_waals(self) -> float | None: ...

class RestraintScaling:
    def __init__(
        self,
        kind: RestraintScaling.Kind,
        centre: ArrayLike = [0.0, 0.0, 0.0],
        centre_b: ArrayLike = [0.0, 0.0, 0.0],
    ) -> None: ...
    class Kind(enum.Enum):
        none = 0
        centre_of_mass = 1
        all = 2

class TopOptions:
    @property
    def defines(self) -> tuple[str, ...]: ...
    @property
    def constraints(self) -> Constraints: ...
    @property
    def lambdas(self) -> LambdaComponents: ...
    @property
    def restraint_scaling(self) -> RestraintScaling.Kind: ...
    @property
    def periodic_axes(self) -> int: ...

class Frame:
    @property
    def positions(self) -> NDArray[np.float64]: ...
    @property
    def box(self) -> Box: ...

def read_top(
    path: _Path,
    mdp: TopOptions | None = None,
    *,
    include_folders: Sequence[_Path] = (),
    defines: Sequence[str] = (),
    table_files: Sequence[_Path] = (),
    constraints: Constraints | None = None,
    charges_from_call: bool = False,
) -> BondedTopology: ...
def read_mdp(path: _Path) -> TopOptions: ...
def read_coordinates(path: _Path) -> Frame: ...
def read_gro(path: _Path) -> Frame: ...
def read_xvg(path: _Path, potential: Potential) -> TabulatedFunction: ...

has_device: bool

class BondedResults:
    @property
    def energies(self) -> dict[str, float]: ...
    @property
    def total_energy(self) -> float: ...
    @property
    def virial(self) -> NDArray[np.float64]: ...
    @property
    def dvdl(self) -> float: ...

class BondedPlan:
    def __init__(
        self, topology: BondedTopology, *, precision: str = "double", on_device: bool = False
    ) -> None: ...
    def rebuild(self, topology: BondedTopology) -> None: ...
    def add_forces(
        self,
        positions: _Array,
        box: Box,
        forces: _Array,
        *,
        energies_and_virial: bool = False,
        lambda_: float = 0.0,
        restraint_positions: _Array | None = None,
        restraint_positions_b: _Array | None = None,
        charges: _Array | None = None,
        sites_are_placed: bool = False,
        lambdas: LambdaComponents | None = None,
        restraint_scaling: RestraintScaling | None = None,
    ) -> BondedResults | None: ...
    def set_order(self, rows: _Array, row_count: int) -> None: ...

class DirectBondedPlan:
    def __init__(
        self, types: InteractionTypes, *, precision: str = "double", on_device: bool = False
    ) -> None: ...
    def rebuild(self, types: InteractionTypes) -> None: ...
    def add_forces(
        self,
        positions: _Array,
        box: Box,
        forces: _Array,
        *,
        energies_and_virial: bool = False,
        lambda_: float = 0.0,
        restraint_positions: _Array | None = None,
        restraint_positions_b: _Array | None = None,
        charges: _Array | None = None,
        sites_are_placed: bool = False,
        lambdas: LambdaComponents | None = None,
        restraint_scaling: RestraintScaling | None = None,
    ) -> BondedResults | None: ...
    def bind(self, lists: Sequence[tuple[Potential, _Array, _Array]], rows: int) -> None: ...

class VirtualSitePlan:
    def __init__(
        self, topology: BondedTopology, *, precision: str = "double", on_device: bool = False
    ) -> None: ...
    def rebuild(self, topology: BondedTopology) -> None: ...
    def bind(self, ids: _Array, home_count: int) -> None: ...
    def place(self, positions: _Array, box: Box) -> None: ...
    def spread(
        self, positions: _Array, box: Box, forces: _Array, *, energies_and_virial: bool = False
    ) -> BondedResults | None: ...

class DomainBondedPlan:
    def __init__(
        self, topology: BondedTopology, *, precision: str = "double", on_device: bool = False
    ) -> None: ...
    def rebuild(self, topology: BondedTopology) -> None: ...
    def bind(self, ids: _Array, home_count: int) -> None: ...
    def add_forces(
        self,
        positions: _Array,
        box: Box,
        forces: _Array,
        *,
        energies_and_virial: bool = False,
        lambda_: float = 0.0,
        restraint_positions: _Array | None = None,
        restraint_positions_b: _Array | None = None,
        charges: _Array | None = None,
        sites_are_placed: bool = False,
        lambdas: LambdaComponents | None = None,
        restraint_scaling: RestraintScaling | None = None,
    ) -> BondedResults | None: ...

class GridFunc(enum.Enum):
    ab = 100
    dadb = 200
    adb_minus_dab_x = 301
    adb_minus_dab_y = 302
    adb_minus_dab_z = 303
    ardb_minus_darb_xx = 411
    ardb_minus_darb_xy = 412
    ardb_minus_darb_xz = 413
    ardb_minus_darb_yx = 421
    ardb_minus_darb_yy = 422
    ardb_minus_darb_yz = 423
    ardb_minus_darb_zx = 431
    ardb_minus_darb_zy = 432
    ardb_minus_darb_zz = 433
    dab_plus_adb_x = 501
    dab_plus_adb_y = 502
    dab_plus_adb_z = 503
    dx = 601
    dy = 602
    dz = 603
    dxdy = 701
    dydz = 702
    dzdx = 703
    dxdx = 801
    dydy = 802
    dzdz = 803
    dab_x = 901
    dab_y = 902
    dab_z = 903
    adb_x = 904
    adb_y = 905
    adb_z = 906
    core_x = 1001
    core_y = 1002
    core_z = 1003

class GaussianSet:
    def __init__(
        self,
        l_min: int,
        l_max: int,
        function_count: int,
        exponents: ArrayLike,
        coefficients: ArrayLike,
    ) -> None: ...
    @property
    def l_min(self) -> int: ...
    @property
    def l_max(self) -> int: ...
    @property
    def first_function(self) -> int: ...
    @property
    def function_count(self) -> int: ...
    @property
    def exponents(self) -> NDArray[np.float64]: ...
    @property
    def coefficients(self) -> NDArray[np.float64]: ...

class BasisSet:
    @property
    def function_count(self) -> int: ...
    @property
    def sets(self) -> tuple[GaussianSet, ...]: ...

def spherical_set(l: int, exponents: ArrayLike, contraction: ArrayLike) -> GaussianSet: ...
def basis_of_sets(sets: Sequence[GaussianSet]) -> BasisSet: ...

class GridLevel:
    def __init__(
        self,
        global_points: ArrayLike,
        local_points: ArrayLike,
        shift: ArrayLike,
        border: ArrayLike,
        steps: ArrayLike,
        inverse_steps: ArrayLike,
    ) -> None: ...
    @staticmethod
    def whole(cell: ArrayLike, points: ArrayLike) -> GridLevel: ...
    @property
    def global_points(self) -> list[int]: ...
    @property
    def local_points(self) -> list[int]: ...
    @property
    def shift(self) -> list[int]: ...
    @property
    def border(self) -> list[int]: ...
    @property
    def steps(self) -> list[list[float]]: ...
    @property
    def inverse_steps(self) -> list[list[float]]: ...

class GridTask:
    def __init__(
        self,
        *,
        level: int = 0,
        block: int = 0,
        atom_a: int = 0,
        atom_b: int = 0,
        set_a: int = 0,
        set_b: int = 0,
        primitive_a: int = 0,
        primitive_b: int = 0,
        radius: float,
        rab: ArrayLike = [0.0, 0.0, 0.0],
        border_mask: int = 0,
    ) -> None: ...
    @property
    def level(self) -> int: ...
    @property
    def block(self) -> int: ...
    @property
    def atom_a(self) -> int: ...
    @property
    def atom_b(self) -> int: ...
    @property
    def set_a(self) -> int: ...
    @property
    def set_b(self) -> int: ...
    @property
    def primitive_a(self) -> int: ...
    @property
    def primitive_b(self) -> int: ...
    @property
    def radius(self) -> float: ...
    @property
    def rab(self) -> list[float]: ...
    @property
    def border_mask(self) -> int: ...

class GridTaskList:
    def __init__(
        self,
        *,
        orthorhombic: bool,
        levels: Sequence[GridLevel],
        basis_sets: Sequence[BasisSet],
        atom_kinds: ArrayLike,
        positions: ArrayLike,
        block_offsets: ArrayLike,
        tasks: Sequence[GridTask],
    ) -> None: ...
    @property
    def orthorhombic(self) -> bool: ...
    @property
    def levels(self) -> tuple[GridLevel, ...]: ...
    @property
    def basis_sets(self) -> tuple[BasisSet, ...]: ...
    @property
    def atom_kinds(self) -> NDArray[np.int32]: ...
    @property
    def positions(self) -> NDArray[np.float64]: ...
    @property
    def block_offsets(self) -> NDArray[np.int64]: ...
    @property
    def tasks(self) -> tuple[GridTask, ...]: ...

class GridSystem:
    def __init__(
        self,
        cell: ArrayLike,
        positions: ArrayLike,
        atom_kinds: ArrayLike,
        basis_sets: Sequence[BasisSet],
        level_cutoffs: ArrayLike = (),
        *,
        relative_cutoff: float = 30.0,
        threshold: float = 1e-10,
        level_points: ArrayLike = (),
        periodic: Sequence[bool] = [True, True, True],
        block_for_each_image: bool = False,
    ) -> None: ...

class ScreenedSystem:
    @property
    def list(self) -> GridTaskList: ...
    @property
    def block_atoms(self) -> NDArray[np.int32]: ...
    @property
    def block_translations(self) -> NDArray[np.int32]: ...

def screen(system: GridSystem) -> ScreenedSystem: ...

class GridCall:
    @property
    def is_integrate(self) -> bool: ...
    @property
    def func(self) -> GridFunc: ...
    @property
    def with_tau(self) -> bool: ...
    @property
    def pab(self) -> NDArray[np.float64]: ...
    @property
    def grids(self) -> list[NDArray[np.float64]]: ...
    @property
    def hab(self) -> NDArray[np.float64]: ...
    @property
    def forces(self) -> NDArray[np.float64]: ...
    @property
    def virial(self) -> NDArray[np.float64]: ...

class GridRecording:
    @property
    def list(self) -> GridTaskList: ...
    @property
    def matrix_size(self) -> int: ...
    @property
    def calls(self) -> tuple[GridCall, ...]: ...

def read_grid_file(path: _Path) -> GridRecording: ...

class GridScreen:
    def __init__(self, system: GridSystem, *, on_device: bool = False) -> None: ...
    def rebuild(self, system: GridSystem) -> None: ...
    def update(self, positions: _Array) -> None: ...
    @property
    def levels(self) -> list[GridLevel]: ...
    @property
    def matrix_size(self) -> int: ...
    @property
    def block_offsets(self) -> NDArray[np.int64]: ...
    @property
    def block_atoms(self) -> NDArray[np.int32]: ...
    @property
    def block_translations(self) -> NDArray[np.int32]: ...

class GridPlan:
    @overload
    def __init__(
        self, tasks: GridTaskList, *, on_device: bool = False, validate: bool = False
    ) -> None: ...
    @overload
    def __init__(self, tasks: GridScreen, *, validate: bool = False) -> None: ...
    @overload
    def rebuild(self, tasks: GridTaskList) -> None: ...
    @overload
    def rebuild(self, tasks: GridScreen) -> None: ...
    @property
    def matrix_size(self) -> int: ...
    def collocate(
        self,
        pab: _Array,
        grids: Sequence[_Array | None],
        *,
        func: GridFunc = GridFunc.ab,
        add: bool = False,
    ) -> None: ...
    def integrate(
        self,
        grids: Sequence[_Array | None],
        hab: _Array,
        *,
        pab: _Array | None = None,
        forces: _Array | None = None,
        virial: _Array | None = None,
        tau: bool = False,
        add: bool = False,
    ) -> None: ...
