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

    def test_no_ghost_particle_is_wrong(self):
        for ranks, shell, routing, cutoff in [
            (1, "full", "staged", 1),
            (2, "eighth", "direct", 3),
            (3, "full", "direct", 0.5),
            (4, "eighth", "staged", 3),
        ]:
            options = ["--particles", 800, "--cutoff", cutoff, "--shell", shell]
            report = self.report("halo", "particle", *options, "--routing", routing, ranks=ranks)
            cells = (1 + (2 if shell == "full" else 1) * cutoff / 2) ** 3  # of edge 2 nm
            ghosts = ranks * 800 * (cells - 1)
            self.assertAlmostEqual(report["checked_values"] / 3 / ghosts, 1, delta=0.1)
            self.assertEqual(report["wrong_values"], 0)
            self.assertEqual(set(report["seconds"]), {"exchange", "step", "plan"})
            parts = {"migrate", "ghosts", "forward", "reverse", "step", "cycle"}
            self.assertEqual(set(report["cycle_seconds"]), parts)
            self.assertEqual(
                set(report.get("hand_written_seconds", ())), parts if shell == "full" else set()
            )
        self.assert_refused("limit is 10", "halo", "particle", "--particles", 1, "--cutoff", 3)
        self.assert_refused("GB", "halo", "particle", "--particles", 10**9, "--cutoff", 1000)

    def test_the_environment_chooses_the_transport(self):
        info = self.report("info", ranks=2)
        built = info["transports"]
        self.assertEqual(built[:3], ["host-staged", "gpu-aware", "shared-memory"])
        name = built[-1]
        gives_way = name == "shared-memory" and info["back_end"] in ("Cuda", "HIP", "SYCL")
        used = "host-staged" if gives_way else name
        for pattern in ["block", "mesh", "particle"]:
            report = self.report("halo", pattern, ranks=2, environment={"SUNDOG_TRANSPORT": name})
            self.assertEqual((report["transport"], report["wrong_values"]), (used, 0))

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
        self.assert_refused("pigeon", "halo", "block", environment={"SUNDOG_TRANSPORT": "pigeon"})
