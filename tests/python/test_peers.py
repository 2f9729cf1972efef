"""The scripts in bench/peers that need NumPy, on their smallest cases."""

import os
import subprocess
import sys
import unittest

from samples import ROOT


def run(script, *arguments):
    command = [sys.executable, "-B", ROOT / "bench/peers" / script, "--repeat", "1", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


class Peers(unittest.TestCase):
    def test_the_scf_of_water_ends_where_that_of_pyscf_does(self):
        done = run("pyscf_scf.py", "--systems", "water2", "--basis", "gth-szv")
        self.assertRegex(done.stdout, r"pyscf/water2/scf/sundog .* \d+\.\d\d\n", done.stderr)

    def test_the_sweep_runs_with_the_drop_in_on_both_sides(self):
        library = os.environ["SUNDOG_CP2K"]
        done = run("cp2k_sweep.py", library, "--library", library, "--shells", "1", "--radii", "40")
        self.assertEqual(done.stdout.count("/l1/radius:40/sundog"), 6, done.stderr)
        done = run("cp2k_sweep.py", __file__, "--library", library)
        self.assertEqual(done.returncode, 2)
        self.assertIn("is no library with CP2K's grid interface", done.stderr)
