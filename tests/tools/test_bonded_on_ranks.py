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
        roomy = self.scratch / "roomy.gro"
        roomy.write_text("\n".join([*GRO.read_text().splitlines()[:-1], "40 40 40 0 0 3 0 -5 7"]))
        report = self.assert_matches_gromacs(TOP, roomy, *RESULTS, ranks=8)
        self.assertIn(0, [rank["home_atoms"] for rank in report["ranks"]])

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
