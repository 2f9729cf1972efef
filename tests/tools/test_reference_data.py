"""Other people's systems and task lists, in the folder that SUNDOG_REFERENCE_DATA names."""

import itertools
import lzma
import os
import re
import tarfile
import unittest
from pathlib import Path

from command import PATHS, TOLERANCES, CommandTest

DATA = Path(os.environ.get("SUNDOG_REFERENCE_DATA", ""))


@unittest.skipUnless(os.environ.get("SUNDOG_REFERENCE_DATA"), "SUNDOG_REFERENCE_DATA is not set")
class ReferenceData(CommandTest):
    def unpack(self, folder):
        target = self.scratch / folder
        target.mkdir(parents=True)
        for path in (DATA / folder).iterdir():
            if path.name.endswith(".tar.xz"):
                with tarfile.open(path) as archive:
                    archive.extractall(target)
            elif path.suffix == ".xz":
                (target / path.stem).write_bytes(lzma.decompress(path.read_bytes()))
            else:
                (target / path.name).write_bytes(path.read_bytes())
        return target

    def test_systems_match_gromacs(self):
        names = sorted(path.name for path in (DATA / "bonded/systems").iterdir())
        self.assertEqual(len(names), 8)
        for name in names:
            folder = self.unpack(f"bonded/systems/{name}")
            for reference in folder.glob("reference*.txt"):
                variant = reference.stem.removeprefix("reference")
                with self.subTest(name + variant):
                    rest = [folder / "conf.gro", reference, folder / f"forces{variant}.txt"]
                    self.assert_matches_gromacs(folder / f"topol{variant}.top", *rest)
                    for ranks in (2, 3, 4, 8) if os.environ["MPIEXEC"] else ():
                        top = folder / f"topol{variant}.top"
                        self.assert_matches_gromacs(top, *rest, ranks=ranks)
                    if (folder / "raw").exists():
                        defines = re.findall(r"^define (\S+)", reference.read_text(), re.M)
                        options = [f"-D{define}" for define in defines]
                        self.assert_matches_gromacs(folder / "raw/topol.top", *rest, *options)

    def test_small_cases_match_gromacs(self):
        folders = sorted(path.parent for path in (DATA / "bonded/cases").glob("*/args"))
        self.assertGreaterEqual(len(folders), 21)
        for folder in folders:
            words = (folder / "args").read_text().split()
            options = [word if word.startswith("-") else folder / word for word in words]
            options += ["--repeat", 1, "--expect", folder / "reference.txt"]
            options += ["--expect-forces", folder / "forces.txt"]
            ways = [(*way, None) for way in itertools.product(TOLERANCES, PATHS)]
            ways += [("double", "fused", 3)] if os.environ["MPIEXEC"] else []
            for precision, path, ranks in ways:
                with self.subTest(folder.name, precision=precision, path=path, ranks=ranks):
                    choices = ["--precision", precision, "--path", path]
                    report = self.report("bonded", *options, *choices, ranks=ranks)
                    self.assertTrue(report["passed"])

    @unittest.skipUnless(os.environ["HAS_GRID"], "this build has no grid")
    def test_task_lists_match_cp2k(self):
        paths = [*(DATA / "grid/captures").glob("*.gridwl")]
        paths += self.unpack("grid/sample_tasks").rglob("*.task")
        self.assertEqual(len(paths), 19)
        for path in paths:
            with self.subTest(path.name):
                calls = self.report("grid", path, "--repeat", 1)["calls"]
                self.assertTrue(all(call["recorded"] for call in calls))
