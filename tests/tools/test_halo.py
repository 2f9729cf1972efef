from command import CommandTest


class HaloCommand(CommandTest):
    def test_no_ghost_is_wrong_on_one_to_four_ranks(self):
        for ranks, layout in [(1, "fzyx"), (2, "zyxf"), (3, "fzyx"), (4, "zyxf"), (4, "fzyx")]:
            options = ["--size", 5, 2, 7, "--components", 3, "--ghosts", 2, "--layout", layout]
            report = self.report("halo", "block", *options, "--repeat", 2, ranks=ranks)
            self.assertEqual(report["checked_values"], ranks * 3 * (9 * 6 * 11 - 5 * 2 * 7))
            self.assertEqual(report["wrong_values"], 0)
            self.assertGreater(report["seconds"]["exchange"], 0)

    def test_no_halo_value_of_a_mesh_is_wrong(self):
        # On two ranks along x the halos meet, and hold the other rank's 3 or 4 lines once.
        for ranks, checked in [(1, 0), (2, 7 * 20), (3, 3 * 4 * 20), (4, 4 * 7 * 14 - 7 * 20)]:
            report = self.report("halo", "mesh", "--size", 7, 20, 5, "--ghosts", 2, ranks=ranks)
            self.assertEqual((report["checked_values"], report["wrong_values"]), (5 * checked, 0))
        self.assert_refused("narrowest slab", "halo", "mesh", "--ghosts", 33, ranks=2)

    def test_two_ranks_are_split_along_z_by_default(self):
        self.assertEqual(self.report("halo", "block", ranks=2)["rank_grid"], [1, 1, 2])

    def test_it_runs_without_a_launcher(self):
        self.assertIn("0 wrong", self.run_command("halo", "block").stdout)

    def test_bad_input_is_refused(self):
        self.assert_refused(
            "wider than", "halo", "block", "--size", 4, 4, 1, "--ghosts", 2, ranks=2
        )
        self.assert_refused("2 are running", "halo", "block", "--ranks", 3, 1, 1, ranks=2)
        self.assert_refused("GB", "halo", "block", "--size", 99999, 99999, 99999)
        self.assert_refused("--size", "halo", "block", "--size", 4, 0, 4)
        self.assert_refused("--size", "halo", "block", "--size", 4, 4)

    def test_what_is_not_built_is_named(self):
        self.assert_refused("particle halo", "halo", "particle")
        self.assert_refused("nvshmem", "halo", "block", environment={"SUNDOG_TRANSPORT": "nvshmem"})
        self.assert_refused("domain decomposition", "bonded", "a.top", "a.gro", ranks=2)

    def test_info_comes_from_one_rank(self):
        self.assertEqual(self.report("info", ranks=2)["transports"], ["host-staged", "gpu-aware"])
