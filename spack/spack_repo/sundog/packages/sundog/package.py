# Spack is absent where mypy runs, so whatever comes from it has no type.
# mypy: allow-subclassing-any, allow-untyped-decorators
# mypy: disable-error-code="import-not-found, no-redef"
"""Sundog for Spack 0.23 and 1.x."""

import os
import re
import shutil
from pathlib import Path
from typing import List  # noqa: UP035 (Spack runs on Python 3.6)

try:
    from spack_repo.builtin.build_systems.cmake import CMakePackage
    from spack_repo.builtin.build_systems.cuda import CudaPackage
    from spack_repo.builtin.build_systems.rocm import ROCmPackage
except ImportError:
    from spack.package import CMakePackage, CudaPackage, ROCmPackage

from spack.package import (
    Executable,
    SkipTest,
    conflicts,
    depends_on,
    install_test_root,
    license,
    requires,
    run_after,
    variant,
    version,
)

CHECKOUT = Path(__file__).resolve().parents[5]
TEST_PROJECT = "tests/package/jobs"
CUDA_GPUS = [f"+cuda cuda_arch={arch}" for arch in CudaPackage.cuda_arch_values]
ROCM_GPUS = [f"+rocm amdgpu_target={arch}" for arch in ROCmPackage.amdgpu_targets]
INTEL_GPUS = [f"intel_{name}" for name in ("gen", "gen9", "gen11", "gen12lp", "dg1", "xehp", "pvc")]


def checkout_version() -> str:
    project = (CHECKOUT / "CMakeLists.txt").read_text().split("project(Sundog VERSION")[1]
    return project.split()[0]


class Sundog(CMakePackage, CudaPackage, ROCmPackage):
    """Halo exchange, bonded forces and Gaussian multigrid collocation on Kokkos."""

    # There is nothing to download: the source is the tree that holds this file.
    has_code = False
    homepage = (CHECKOUT / "README.md").as_uri()
    test_requires_compiler = True
    sanity_check_is_file = ["include/sundog/Sundog_BondedPlan.hpp"]

    license("BSD-3-Clause")
    version(checkout_version())

    variant("openmp", default=True, description="Use Kokkos's OpenMP back end on the host")
    variant("sycl", default=False, description="Use Kokkos's SYCL back end")
    variant(
        "intel_gpu_arch",
        default="none",
        values=("none", *INTEL_GPUS),
        when="+sycl",
        description="The Intel GPU; none leaves the choice to Kokkos",
    )
    variant(
        "cpu_arch",
        default="target",
        values=str,
        description="The -march of the CPU kernels, such as native; by default, the spec's target",
    )
    variant("mpi", default=True, description="Build the halo exchange")
    variant(
        "transport",
        default="auto",
        values=("auto", "host-staged", "gpu-aware", "shared-memory", "nvshmem"),
        when="+mpi",
        description="The default transport of the halo exchange",
    )
    variant("nvshmem", default=False, description="Build the nvshmem transport")
    variant("grid", default=True, description="Build collocation and integration")
    variant("tools", default=True, description="Build the sundog command")
    variant("cp2k", default=False, description="Build libsundog_cp2k.so, to preload into CP2K")
    variant("benchmarks", default=False, description="Build sundog_bench and sundog_report")
    variant("shared", default=False, description="Build shared libraries")
    variant("tests", default=False, description="Build the test suite and run it before installing")

    for one, other in (("cuda", "rocm"), ("cuda", "sycl"), ("rocm", "sycl")):
        conflicts(f"+{one}+{other}", msg="Kokkos has one GPU back end at a time")
    conflicts("+cuda cuda_arch=none", msg="+cuda needs a cuda_arch, such as 90")
    requires("%oneapi", when="+sycl", msg="+sycl needs the oneAPI compiler")
    conflicts("+cp2k~grid", msg="+cp2k needs +grid")
    conflicts("+nvshmem~cuda", msg="+nvshmem needs +cuda")
    conflicts("+nvshmem~mpi", msg="+nvshmem needs +mpi")
    conflicts("transport=nvshmem ~nvshmem", msg="transport=nvshmem needs +nvshmem")
    conflicts("transport=gpu-aware ~cuda~rocm~sycl", msg="transport=gpu-aware needs a GPU back end")
    for gpu in ("cuda", "rocm", "sycl"):
        conflicts(f"transport=shared-memory +{gpu}", msg="transport=shared-memory is for CPUs")

    depends_on("cxx", type="build")
    depends_on("cmake@3.22:", type="build")

    depends_on("kokkos@3.4.01:5")
    for back_end in ("openmp", "cuda", "rocm", "sycl"):
        depends_on(f"kokkos+{back_end}", when=f"+{back_end}")
        depends_on(f"kokkos~{back_end}", when=f"~{back_end}")
    for gpu in ("cuda", "rocm", "sycl"):
        depends_on("kokkos@4:", when=f"+{gpu}")
    depends_on("kokkos+wrapper", when="+cuda")
    conflicts("+cuda ^kokkos@:4~cuda_lambda", msg="+cuda needs kokkos+cuda_lambda")
    for gpu in CUDA_GPUS + ROCM_GPUS:
        depends_on(f"kokkos{gpu}", when=gpu)
    for arch in INTEL_GPUS:
        depends_on(f"kokkos intel_gpu_arch={arch}", when=f"+sycl intel_gpu_arch={arch}")
    for library in ("shared", "cp2k"):
        conflicts(f"+{library} ^kokkos~shared~pic", msg=f"+{library} needs kokkos+pic or +shared")

    depends_on("kokkos-kernels", when="+grid", type="build")  # for its headers alone
    depends_on("mpi@3:", when="+mpi")
    depends_on("openmpi+cuda", when="+cuda transport=gpu-aware ^[virtuals=mpi] openmpi")
    for gpu in CUDA_GPUS + ROCM_GPUS:
        depends_on(f"mpich{gpu}", when=f"{gpu} transport=gpu-aware ^[virtuals=mpi] mpich")
    depends_on("nvshmem@3: +mpi", when="+nvshmem")
    for gpu in CUDA_GPUS:
        depends_on(f"nvshmem{gpu}", when=f"+nvshmem{gpu}")

    depends_on("cli11@2", when="+tools", type="build")
    depends_on("nlohmann-json@3.9:3", when="+tools", type="build")
    depends_on("benchmark@1.7:", when="+benchmarks")
    depends_on("python@3.9:", when="+benchmarks", type="run")
    depends_on("py-matplotlib", when="+benchmarks", type=("build", "run"))
    depends_on("googletest+gmock", when="+tests")
    depends_on("python@3.9:", when="+tests", type="build")

    @property
    def root_cmakelists_dir(self) -> str:
        return str(self.stage.source_path if self.spec.is_develop else CHECKOUT)

    def cpu_arch(self) -> str:
        chosen = str(self.spec.variants["cpu_arch"].value)
        if chosen != "target":
            return chosen
        # nvcc_wrapper and hipcc bypass Spack's wrapper, which would add the target's flags.
        flags = os.environ.get("SPACK_TARGET_ARGS_CXX") or os.environ.get("SPACK_TARGET_ARGS", "")
        march = re.search(r"-march=(\S+)", flags)
        return march.group(1) if march else ""

    def compiler_args(self) -> List[str]:  # noqa: UP006
        """What any project needs in order to compile for this back end."""
        if self.spec.satisfies("+cuda"):
            wrapper = self.spec["kokkos-nvcc-wrapper"].prefix.bin.nvcc_wrapper
            return [self.define("CMAKE_CXX_COMPILER", wrapper)]
        if self.spec.satisfies("+rocm"):
            return [self.define("CMAKE_CXX_COMPILER", self.spec["hip"].prefix.bin.hipcc)]
        if self.spec.satisfies("+sycl"):
            return [self.define("CMAKE_CXX_FLAGS", "-fp-model=precise")]
        return []

    def cmake_args(self) -> List[str]:  # noqa: UP006
        options = {
            "BUILD_SHARED_LIBS": "shared",
            "SUNDOG_ENABLE_MPI": "mpi",
            "SUNDOG_ENABLE_NVSHMEM": "nvshmem",
            "SUNDOG_ENABLE_GRID": "grid",
            "SUNDOG_BUILD_TOOLS": "tools",
            "SUNDOG_BUILD_CP2K": "cp2k",
            "SUNDOG_BUILD_BENCHMARKS": "benchmarks",
            "SUNDOG_BUILD_TESTS": "tests",
        }
        args = [self.define_from_variant(option, name) for option, name in options.items()]
        args.append(self.define("SUNDOG_CPU_ARCH", self.cpu_arch()))
        if self.spec.satisfies("+mpi"):
            args.append(self.define_from_variant("SUNDOG_TRANSPORT", "transport"))
        if self.spec.satisfies("+nvshmem"):
            args.append(self.define("NVSHMEM_ROOT", self.spec["nvshmem"].prefix))
            args.append(self.define_from_variant("CMAKE_CUDA_ARCHITECTURES", "cuda_arch"))
        return args + self.compiler_args()

    def ctest(self, build: str) -> None:
        ctest = Executable(self.spec["cmake"].prefix.bin.ctest)
        ctest("--test-dir", build, "--output-on-failure", "--no-tests=error")

    @run_after("build", when="+tests")
    def run_test_suite(self) -> None:
        if not self.run_tests:  # with --test, Spack runs it
            self.ctest(self.build_directory)

    @run_after("install")
    def keep_test_sources(self) -> None:
        for folder in ("examples", TEST_PROJECT):
            source = Path(self.root_cmakelists_dir, folder)
            shutil.copytree(source, Path(install_test_root(self), folder))

    def test_command(self) -> None:
        """check the bonded forces of a peptide against GROMACS's"""
        if not self.spec.satisfies("+tools"):
            raise SkipTest("the command is not installed")
        peptide = Path(self.test_suite.current_test_cache_dir, "examples/inputs/peptide")
        top, gro, expected = (str(peptide / f) for f in ("topol.top", "conf.gro", "reference.txt"))
        Executable(self.prefix.bin.sundog)("bonded", top, gro, "--expect", expected)

    def test_libraries(self) -> None:
        """build and run an example of each installed job"""
        source = os.path.join(self.test_suite.current_test_cache_dir, TEST_PROJECT)
        cmake = Executable(self.spec["cmake"].prefix.bin.cmake)
        cmake("-S", source, "-B", "build", f"-DSundog_ROOT={self.prefix}", *self.compiler_args())
        cmake("--build", "build")
        self.ctest("build")
