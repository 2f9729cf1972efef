from command import ROOT, CommandTest

PEPTIDE = ROOT / "examples/inputs/peptide"
SAMPLER = ROOT / "tests/physics/bonded/sampler"
RARE = ROOT / "tests/physics/bonded/rare"
TOP, GRO = PEPTIDE / "topol.top", PEPTIDE / "conf.gro"
RESULTS = PEPTIDE / "reference.txt", PEPTIDE / "forces.txt"


class BondedCommandOnRanks(CommandTest):
    def test_the_shipped_systems_match_gromacs(self):
        rare = [RARE / "topol.top", SAMPLER / "conf.gro"]
        rare += [RARE / "mixed/reference.txt", RARE / "mixed/forces.txt"]
        rare += ["--restraints", RARE / "restraints.gro", "-D", "MIXED"]
        for ranks in (2, 3, 4, 8):
            self.assert_matches_gromacs(TOP, GRO, *RESULTS, ranks=ranks)
            self.assert_matches_gromacs(*rare, ranks=ranks)

    def test_ranks_may_hold_no_atoms(self):
        top, gro = self.scratch / "pair.top", self.scratch / "pair.gro"
        top.write_text(
            "[defaults]\n1 1\n[atomtypes]\nA 1 0 A 0 0\n[moleculetype]\nM 1\n[atoms]\n"
            "1 A 1 R A 1\n2 A 1 R A 1\n[bonds]\n1 2 1 0.1 1000\n[molecules]\nM 1\n"
        )
        gro.write_text(
            "across a face\n2\n    1R        A    1   0.100   0.700   0.300\n"
            "    1R        A    2   3.900   0.700   0.300\n4 4 4 0 0 1 0 -1 1\n"
        )
        report = self.report("bonded", top, gro, ranks=8)
        self.assertAlmostEqual(report["potential"], 500 * 0.1**2, places=10)
        self.assertEqual(sorted(rank["home_atoms"] for rank in report["ranks"]), 6 * [0] + [1, 1])

    def test_it_prints_what_one_rank_prints(self):
        options = ["--replicate", 3, 2, 2, "--precision", "float"]
        one, three = (self.report("bonded", TOP, GRO, *options, ranks=n) for n in (1, 3))
        self.assertEqual(three.keys(), one.keys())
        self.assertEqual(three["seconds"].keys(), one["seconds"].keys())
        self.assertAlmostEqual(three["potential"] / one["potential"], 1, places=5)
        self.assertEqual(self.run_command("bonded", TOP, GRO, ranks=3).stdout.count("passed"), 1)

    def test_bad_input_is_refused_on_all_ranks(self):
        for cause, *arguments in [
            ("not a GROMACS topology", GRO, TOP),
            ("cannot write", TOP, GRO, "--forces", self.scratch / "a/b"),
            ("runs on one rank only", TOP, GRO, "--path", "direct"),
        ]:
            self.assert_refused(cause, "bonded", *arguments, ranks=3)
