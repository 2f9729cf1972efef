"""The command on an emulated processor of 2008, which has no AVX."""

import os
import unittest
from pathlib import Path

from command import PATHS, ROOT, CommandTest

PEPTIDE = [ROOT / "examples/inputs/peptide" / name for name in ("topol.top", "conf.gro")]
NEHALEM = [os.environ["QEMU"], "-cpu", "Nehalem"]
CAUSE = "which this one lacks. Build Sundog on this machine, or set SUNDOG_CPU_ARCH"


@unittest.skipUnless("avx" in Path("/proc/cpuinfo").read_text(), "this processor is as old")
class OlderCpu(CommandTest):
    def test_bonded_says_what_is_wrong(self):
        for path in PATHS:
            self.assert_refused(CAUSE, "bonded", *PEPTIDE, "--path", path, through=NEHALEM)

    @unittest.skipUnless(os.environ["MPIEXEC"], "this build has no MPI")
    def test_particles_still_find_their_ghosts(self):
        options = ["--particles", 900, "--repeat", 1]
        report = self.report("halo", "particle", *options, through=NEHALEM)
        self.assertEqual(report["wrong_values"], 0)

    @unittest.skipUnless(os.environ["HAS_GRID"], "this build has no grid")
    def test_grid_says_what_is_wrong(self):
        methanol = ROOT / "examples/inputs/methanol/orthorhombic.gridwl"
        self.assert_refused(CAUSE, "grid", methanol, through=NEHALEM)
