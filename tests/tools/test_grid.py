import struct

from command import ROOT, CommandTest

METHANOL = ROOT / "examples/inputs/methanol"
TASK = ROOT / "tests/physics/grid/product.task"


class GridCommand(CommandTest):
    def edited(self, edit):
        data = bytearray((METHANOL / "orthorhombic.gridwl").read_bytes())
        path = self.scratch / "edited.gridwl"
        path.write_bytes(edit(data) or data)
        return path

    def test_the_shipped_files_match_cp2k(self):
        for path in (METHANOL / "orthorhombic.gridwl", METHANOL / "triclinic.gridwl", TASK):
            report = self.report("grid", path)
            self.assertEqual(report["calls"][-1]["errors"].keys(), {"hab", "forces", "virial"})
            for call in report["calls"]:
                self.assertTrue(call["recorded"])
                self.assertLess(max(e["relative"] for e in call["errors"].values()), 1e-12)

    def test_one_altered_value_exits_with_1(self):
        for name, change in [
            (b"call0/grid2", 1e-10),
            (b"call0/grid0", float("nan")),
            (b"call1/hab", 1e-10),
            (b"call2/forces", 1e-6),
            (b"call2/virial", 1e-6),
        ]:

            def alter(data, name=name, change=change):
                at = data.index(name) + 64 + 5 * 8
                struct.pack_into("<d", data, at, struct.unpack_from("<d", data, at)[0] + change)

            self.assertIn("DIFFERS", self.run_command("grid", self.edited(alter), status=1).stdout)

    def test_a_list_without_data_is_checked_against_the_reference(self):
        def forget(data):
            for call in (b"call0/", b"call1/", b"call2/"):
                data = data.replace(call, call.upper())
            return data

        calls = self.report("grid", self.edited(forget))["calls"]
        self.assertEqual([call["recorded"] for call in calls], [False] * 3)
        self.assertEqual(calls[0]["errors"].keys(), {"grids", "adjoint"})

    def test_an_unknown_func_is_named_unless_its_call_is_left_out(self):
        def ask_for_another(data):
            struct.pack_into("<i", data, data.index(b"calls\0") + 64 + 4, 201)

        path = self.edited(ask_for_another)
        self.assert_refused("there is no func 201", "grid", path)
        report = self.report("grid", "--calls", "ifv,i", path)
        self.assertEqual([call["name"] for call in report["calls"]], ["ifv", "i"])
        by_degree = report["tasks_by_degree"]
        self.assertEqual(sum(tasks["orthorhombic"] for tasks in by_degree), report["tasks"])

    def test_bad_input_is_refused(self):
        self.assert_refused("cut off", "grid", self.edited(lambda data: data[:100_000]))
        self.assert_refused("only: c100 ifv", "grid", TASK, "--calls", "c7")
        self.assert_refused("is a folder", "grid", METHANOL)
        self.assert_refused("FILE", "grid")
