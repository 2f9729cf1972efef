"""The plugin inside LAMMPS, beside the same input without it."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from lammps_system import COEFFICIENTS, coefficient_lines, data_file, style_lines

LMP = Path(os.environ["LMP"])
KINDS = ("bond", "angle", "dihedral", "improper")

READ = """
atom_style full
read_data system.data extra/bond/per/atom 4 extra/special/per/atom 40
"""
NO_TERMS = "".join(f"{kind}_style zero\n{kind}_coeff *\n" for kind in KINDS)
NO_PAIRS = "pair_style zero 3.5\npair_coeff * *\n"
CHARMM_PAIRS = """
pair_style lj/charmm/coul/charmm 3.0 3.5
pair_coeff 1 1 0 1 0.3 1.1
pair_coeff 2 2 0 1 0.7 1.4
special_bonds charmm
"""
CHARMM = CHARMM_PAIRS + "".join(
    map(style_lines, KINDS, ("harmonic", "charmm", "charmm", "harmonic"))
)
STRESS = "compute stress all stress/atom NULL virial\n"
RUN = """
compute energy all pe/atom
dump atoms all custom {steps} atoms.txt fx fy fz c_energy c_stress[*]
dump_modify atoms sort id format float %.17g
thermo_style custom ebond eangle edihed eimp evdwl ecoul pxx pyy pzz pxy pxz pyz
thermo_modify format float %.17g norm no
thermo {thermo}
velocity all create 0.3 7 loop geom
fix move all nve
timestep 0.002
run {steps}
"""


def run(steps=10, stress=STRESS):
    return stress + RUN.format(steps=steps, thermo=max(1, steps // 2))


def columns_of(text, least=3):
    rows = [line.split() for line in text.splitlines()]
    numbers = [r for r in rows if len(r) > least and all(re.match(r"-?\d", word) for word in r)]
    return [[float(word) for word in column] for column in zip(*numbers)]


class Plugin(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        (self.folder / "system.data").write_text(data_file())

    def lammps(self, script, plugin, ranks=1, threads=1, fails=False):
        (self.folder / "input").write_text(script)
        launcher = [LMP.with_name("mpiexec"), "-n", str(ranks)] if ranks > 1 else []
        command = [*launcher, LMP, "-in", "input", "-log", "none"]
        environment = {**os.environ, "OMP_NUM_THREADS": str(threads), "OMP_WAIT_POLICY": "passive"}
        if plugin:
            command += ["-sf", "sundog"]
            environment["LAMMPS_PLUGIN_PATH"] = os.environ["PLUGIN_FOLDER"]
        done = subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, text=True, check=False
        )
        self.assertEqual(done.returncode != 0, fails, done.stdout + done.stderr)
        return done.stdout

    def results(self, script, plugin, **options):
        """The columns of the thermodynamic output, and then those of the atoms."""
        screen = self.lammps(script, plugin, **options)
        atoms = (self.folder / "atoms.txt").read_text()
        return columns_of(screen, 11) + columns_of(atoms)

    def assert_close(self, got, expected):
        self.assertEqual([len(column) for column in got], [len(column) for column in expected])
        for index, (ours, theirs) in enumerate(zip(got, expected)):
            error = max(abs(a - b) for a, b in zip(ours, theirs))
            self.assertLessEqual(error, 1e-10 * max(map(abs, theirs)), f"column {index}")

    def assert_as_stock(self, script, **options):
        got, expected = (self.results(script, plugin, **options) for plugin in (True, False))
        self.assertGreaterEqual(len(expected), 22)
        self.assertNotEqual(got, expected, "not even the last bits differ, so Sundog did not run")
        self.assert_close(got, expected)

    def test_each_style(self):
        for kind, style in COEFFICIENTS:
            pairs = CHARMM_PAIRS if (kind, style) == ("dihedral", "charmm") else NO_PAIRS
            with self.subTest(kind=kind, style=style):
                self.assert_as_stock(READ + NO_TERMS + pairs + style_lines(kind, style) + run())

    def test_ranks_and_newton_in_a_changing_box(self):
        deform = "fix box all deform 1 x scale 1.03 xy delta 0.2\nneigh_modify every 5 check no\n"
        for ranks, newton in ((1, "off"), (2, "on"), (2, "off"), (2, "off on"), (3, "on off")):
            with self.subTest(ranks=ranks, newton=newton):
                script = f"newton {newton}\n" + READ + CHARMM + deform + run(20)
                self.assert_as_stock(script, ranks=ranks)

    def test_threads(self):
        script = "newton off\n" + READ + CHARMM + "replicate 4 4 4 bond/periodic\n" + run(2)
        self.assert_as_stock(script, threads=3)

    def test_hybrid_with_styles_of_lammps(self):
        hybrid = "bond_style hybrid fene gromos morse\nbond_coeff 1 gromos 20 1.0\n"
        hybrid += coefficient_lines("bond", "fene", [2], True)
        hybrid += coefficient_lines("bond", "morse", [3], True)
        hybrid += "angle_style hybrid class2 cosine\nangle_coeff 1 none\n"
        hybrid += coefficient_lines("angle", "class2", [3], True)
        hybrid += coefficient_lines("angle", "cosine", [2], True)
        hybrid += "dihedral_style hybrid opls charmm\n"
        hybrid += coefficient_lines("dihedral", "charmm", [1, 2], True)
        hybrid += coefficient_lines("dihedral", "opls", [3], True)
        self.assert_as_stock(READ + CHARMM + hybrid + run())

    def test_coefficients_and_types_that_change(self):
        adapt = """
variable k equal ramp(10,60)
fix adapt all adapt 1 bond harmonic k 2 v_k angle charmm k 1 v_k
fix swap all atom/swap 1 2 5 100.0 types 1 2 ke no semi-grand yes mu 0 0
"""
        again = "bond_coeff 1 70 1.05\npair_coeff 1 1 0 1 0.9 1.2\nrun 10\n"
        uncharged = "set atom * charge 0.1\n"
        self.assert_as_stock(READ + CHARMM + uncharged + adapt + run() + again)

    def test_bonds_that_break_and_form(self):
        changes = "fix break all bond/break 2 1 1.05\nfix form all bond/create 3 1 2 1.3 2\n"
        script = READ + CHARMM + changes + run(20) + 'print "bonds: $(f_break[2]) $(f_form[2])"\n'
        self.assert_as_stock(script)
        self.assertRegex(self.lammps(script, True), r"bonds: [1-9]\d* [1-9]")

    def test_what_is_left_to_lammps(self):
        centroid = "compute stress all centroid/stress/atom NULL virial\n"
        self.assert_as_stock(READ + CHARMM + run(stress=centroid))
        implicit = CHARMM.replace("coul/charmm", "coul/charmm/implicit")
        self.assert_as_stock(READ + implicit + run())

    def test_single_interactions(self):
        script = READ + CHARMM + "compute b all bond/local engpot force\n"
        script += "compute a all angle/local eng\n"
        script += "compute sums all reduce sum c_b[1] c_b[2] c_a inputs local\n"
        script += "thermo_style custom c_sums[*] ebond\nrun 0\n"
        got, expected = (columns_of(self.lammps(script, plugin)) for plugin in (True, False))
        self.assertEqual(len(expected), 4)
        self.assertEqual(got, expected)

    def test_files_are_those_of_lammps(self):
        for style in ("charmm", "class2"):
            write = READ + CHARMM + style_lines("angle", style)
            write += "write_restart state.restart\nwrite_data state.data\n"
            written = []
            for plugin in (False, True):
                self.lammps(write, plugin)
                written.append(
                    [(self.folder / f"state.{e}").read_bytes() for e in ("data", "restart")]
                )
            self.assertEqual(written[0][0], written[1][0])
            self.assertNotIn(b"sundog", written[1][1])
            self.assert_as_stock(
                "read_restart state.restart\nwrite_restart again.restart\n" + run()
            )
            self.lammps("read_restart state.restart\nwrite_restart again.restart\n", True)
            self.assertNotIn(b"sundog", (self.folder / "again.restart").read_bytes())

    def test_a_fene_bond_that_is_too_long(self):
        def script(greatest_length):
            fene = style_lines("bond", "fene") + f"bond_coeff 3 20 {greatest_length} 1 0.9\n"
            return READ + NO_TERMS + NO_PAIRS + fene + run(2)

        self.assert_as_stock(script(1.12))
        ours, theirs = (
            re.findall(
                r"FENE bond too long: \d+ \d+ \d+ \d\.\d{8}", self.lammps(script(1.12), plugin)
            )
            for plugin in (True, False)
        )
        self.assertTrue(theirs)
        self.assertEqual(ours, theirs)
        self.assertIn("Bad FENE bond", self.lammps(script(0.5), True, fails=True))

    def test_bad_input_is_named(self):
        start = READ + NO_TERMS + NO_PAIRS
        for lines, message in (
            ("bond_style harmonic\nbond_coeff 1 30 1\n", "All bond coeffs are not set"),
            ("angle_style cosine\nangle_coeff * 1 2\n", "Incorrect args for angle coefficients"),
            ("bond_style fene\nbond_coeff * 30 0 1 1\n", "the greatest length is 0"),
        ):
            self.assertIn(message, self.lammps(start + lines + "run 0\n", True, fails=True))

    def test_the_peer_script(self):
        (self.folder / "input").write_text(READ + CHARMM + "fix move all nve\nrun 5\n")
        script = Path(__file__).parents[2] / "bench/peers/lammps.py"
        plugin = Path(os.environ["PLUGIN_FOLDER"]) / "sundogplugin.so"
        command = [sys.executable, "-B", script, self.folder / "input", "--repeat", "1"]
        table = subprocess.check_output([*command, "--lmp", LMP, "--plugin", plugin], text=True)
        self.assertRegex(table, r"lammps/input/bonded/sundog +\d")
        self.assertRegex(table, r"lammps/input/step/lammps-openmp +\d")

    def test_a_second_system_in_one_process(self):
        self.assert_as_stock(READ + CHARMM + "run 0\nclear\n" + READ + CHARMM + run())
