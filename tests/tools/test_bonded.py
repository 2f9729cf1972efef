import os
import shutil
import subprocess

from command import ROOT, CommandTest, rms_error

PEPTIDE = ROOT / "examples/inputs/peptide"
SAMPLER = ROOT / "tests/physics/bonded/sampler"
RARE = ROOT / "tests/physics/bonded/rare"
RARE_FILES = RARE / "topol.top", SAMPLER / "conf.gro"
TERMS = ROOT / "tests/physics/bonded/gromacs/terms"
TOP, GRO = PEPTIDE / "topol.top", PEPTIDE / "conf.gro"


class BondedCommand(CommandTest):
    def test_the_shipped_systems_match_gromacs(self):
        for folder in (PEPTIDE, SAMPLER):
            names = ("topol.top", "conf.gro", "reference.txt", "forces.txt")
            self.assert_matches_gromacs(*(folder / name for name in names))

    def test_restraints_and_lambda_match_gromacs(self):
        files = [RARE / "topol.top", SAMPLER / "conf.gro"]
        options = ["--restraints", RARE / "restraints.gro", "-D", "MIXED"]
        reference, forces = RARE / "mixed/reference.txt", RARE / "mixed/forces.txt"
        self.assert_matches_gromacs(*files, reference, forces, *options)
        one = self.report("bonded", *files, *options, "--lambda", 0.3, "--expect", reference)
        many = self.report("bonded", *files, *options, "--lambda", 0.3, "--replicate", 2, 3, 1)
        self.assertAlmostEqual(many["dvdl"], 6 * one["dvdl"], places=7)
        self.assertAlmostEqual(many["potential"], 6 * one["potential"], places=7)

    def test_settings_and_state_b_positions_match_gromacs(self):
        run = TERMS / "mixed"
        files = [TERMS / "topol.top", TERMS / "conf.gro", run / "reference.txt", run / "forces.txt"]
        options = ["--restraints", TERMS / "a.gro", "--restraints-b", TERMS / "b.gro"]
        self.assert_matches_gromacs(*files, *options, "--mdp", run / "run.mdp")
        table = self.run_command("bonded", *files[:2], *options).stdout
        self.assertIn("no bond was taken as a constraint", table)

    def test_the_virial_of_an_angle_restraint_is_the_same_across_a_face(self):
        lines = (TERMS / "conf.gro").read_text().splitlines()
        atoms = [f"{line[:20]}{float(line[20:28]) - 1.5:8.3f}{line[28:]}" for line in lines[2:-1]]
        moved = self.scratch / "moved.gro"
        moved.write_text("\n".join([*lines[:2], *atoms, lines[-1]]))
        settings = self.scratch / "run.mdp"
        settings.write_text("refcoord-scaling = all")
        whole, split = (
            self.report("bonded", TERMS / "topol.top", gro, "--restraints", gro, "--mdp", settings)
            for gro in (TERMS / "conf.gro", moved)
        )
        self.assertLess(rms_error(split["virial"], whole["virial"]), 1e-10)
        self.assertNotIn("gromacs_virial", whole)
        self.assertGreater(rms_error(split["gromacs_virial"], whole["virial"]), 1e-3)

    def test_replicas_multiply_counts_and_energies(self):
        one = self.report("bonded", TOP, GRO)
        many = self.report("bonded", TOP, GRO, "--replicate", 2, 1, 3)
        share = {"home_atoms": 6 * 162, "ghost_atoms": 0, "interactions": 6 * 1351}
        self.assertEqual(many["ranks"], [share])
        self.assertAlmostEqual(many["potential"], 6 * one["potential"], places=7)
        self.assertEqual(many["dvdl"], 0)
        self.assertEqual(many["seconds"].keys(), {"plan", "forces", "forces_energy_virial"})

    def test_results_do_not_depend_on_the_thread_count(self):
        results = []
        for threads in ("1", "3"):
            forces = self.scratch / threads
            options = ["--replicate", 4, 4, 4, "--precision", "float", "--forces", forces]
            report = self.report(
                "bonded", TOP, GRO, *options, environment={"OMP_NUM_THREADS": threads}
            )
            results.append((report["terms"], report["virial"], forces.read_text()))
        self.assertEqual(results[0], results[1])

    def test_an_altered_expectation_exits_with_1(self):
        for option, name, old, new in [
            ("--expect", "reference.txt", "term Bond 166 214.3", "term Bond 166 214.4"),
            ("--expect", "reference.txt", "term Bond 166", "term Bond 167"),
            ("--expect", "reference.txt", "virial 350.76", "virial 350.77"),
            ("--expect-forces", "forces.txt", "\n", "e-1\n"),
        ]:
            self.run_command("bonded", TOP, GRO, option, PEPTIDE / name)
            altered = self.scratch / name
            altered.write_text((PEPTIDE / name).read_text().replace(old, new, 1))
            self.assertFalse(self.report("bonded", TOP, GRO, option, altered, status=1)["passed"])

    def test_forces_that_are_only_rounding_pass_the_check(self):
        top, gro = self.scratch / "rest.top", self.scratch / "rest.gro"
        top.write_text(
            "[defaults]\n1 1\n[atomtypes]\nA 1 0 A 0 0\n[moleculetype]\nM 1\n[atoms]\n"
            "1 A 1 R A 1\n2 A 1 R A 1\n[bonds]\n1 2 1 0.13 3e5\n[molecules]\nM 1\n"
        )
        gro.write_text(
            "at rest\n2\n    1R        A    1   1.100   0.700   0.300\n"
            "    1R        A    2   1.130   0.740   0.420\n3 3 3\n"
        )
        for precision in ("float", "double"):
            self.assertTrue(self.report("bonded", top, gro, "--precision", precision)["passed"])

    def test_a_minimum_of_zero_passes_the_check_but_a_wrong_energy_there_does_not(self):
        top, gro, expected = (self.scratch / name for name in ("a.top", "a.gro", "a.txt"))
        atoms = "".join(f"{atom} A 1 R A 1\n" for atom in range(1, 5))
        top.write_text(
            f"[defaults]\n1 1\n[atomtypes]\nA 1 0 A 0 0\n[moleculetype]\nM 1\n[atoms]\n{atoms}"
            "[dihedrals]\n1 2 3 4 9 270 6.1 1\n1 2 3 4 9 90 3.3 3\n1 2 3 4 9 0 1.7 2\n"
            "[molecules]\nM 1\n"
        )
        points = [(1.23, 0.7, 0.3), (1.1, 0.7, 0.3), (1.1, 0.7, 0.44), (1.1, 0.85, 0.44)]
        lines = [f"    1R        A    1{x:8.3f}{y:8.3f}{z:8.3f}\n" for x, y, z in points]
        gro.write_text(f"at rest\n4\n{''.join(lines)}3 3 3\n")
        for precision in ("float", "double"):
            for energy, status in ((0, 0), (0.001, 1)):
                expected.write_text(f"term Proper_Dih 3 {energy}\n" + 3 * "virial 0 0 0\n")
                options = ["--precision", precision, "--expect", expected]
                report = self.report("bonded", top, gro, *options, status=status)
                self.assertEqual(report["passed"], status == 0)

    def test_a_long_bond_in_a_tilted_box_takes_its_nearest_image(self):
        top, gro = self.scratch / "long.top", self.scratch / "long.gro"
        top.write_text(
            "[defaults]\n1 1\n[atomtypes]\nA 1 0 A 0 0\n[moleculetype]\nM 1\n[atoms]\n"
            "1 A 1 R A 1\n2 A 1 R A 1\n[bonds]\n1 2 1 0 2\n[molecules]\nM 1\n"
        )
        gro.write_text(
            "tilted\n2\n    1R        A    1   1.900   1.900   0.900\n"
            "    1R        A    2   0.000   0.000   0.000\n4 4 2 0 0 0 0 2 2\n"
        )
        self.assertAlmostEqual(self.report("bonded", top, gro)["potential"], 0.01 + 0.01 + 1.21)

    def test_the_cost_of_rounding_positions_to_float_is_reported(self):
        options = ["--replicate", 200, 1, 1, "--precision", "float"]
        errors = self.report("bonded", TOP, GRO, *options)["errors"]
        self.assertLess(errors["reference"]["forces"], 3e-4)
        self.assertGreater(errors["with_rounding"]["forces"], 1e-3)

    def test_forces_can_be_appended_to_a_log(self):
        log = self.scratch / "log"
        log.write_text("earlier\n")
        with log.open("a") as stream:
            command = [os.environ["SUNDOG"], "bonded", TOP, GRO, "--forces", "/dev/stdout"]
            subprocess.run(command, stdout=stream, check=True)
        lines = log.read_text().splitlines()
        self.assertEqual(
            (lines[0], lines[163][:6], lines[-1][-6:]), ("earlier", "system", "passed")
        )

    def test_a_file_name_stays_text_in_json(self):
        name = self.scratch / os.fsdecode(b'a"b\\\n\xff.top')
        shutil.copy(TOP, name)
        self.assertTrue(self.report("bonded", name, GRO)["top"].endswith('a"b\\\n\ufffd.top'))

    def test_bad_input_is_refused_and_writes_nothing(self):
        forces = self.scratch / "forces.txt"
        forces.write_text("earlier")
        for cause, *arguments in [
            ("not a GROMACS topology", GRO, TOP),
            ("there are 42 atoms", TOP, SAMPLER / "conf.gro"),
            ("cannot open", TOP, "absent.gro"),
            ("lambda is nan", TOP, GRO, "--lambda", "nan"),
            ("give their positions with --restraints", *RARE_FILES),
            ("there are 12 atoms, but atom", *RARE_FILES, "--restraints", TERMS / "a.gro"),
            ("gmx editconf", TOP, self.scratch / "run.tpr"),
            ("the limit is", TOP, GRO, "--replicate", 999, 999, 999),
            ("--precision", TOP, GRO, "--precision", "half"),
            ("overwrite an input", TOP, GRO, "--expect-forces", forces),
        ]:
            self.assert_refused(cause, "bonded", *arguments, "--forces", forces)
        self.assert_refused("overwrite", "bonded", TOP, GRO, "--forces", self.scratch / "a.itp")
        self.assert_refused("cannot write", "bonded", TOP, GRO, "--forces", self.scratch / "a/b")
        self.assertEqual([path.read_text() for path in self.scratch.iterdir()], ["earlier"])
