import os
import shutil
import signal
import subprocess
import sys
import unittest
from ctypes import POINTER, byref

from cp2k_driver import METHANOL, Buffer, Recording, library

PRELUDE = """
from cp2k_driver import *
library.grid_library_init()
file = Recording(METHANOL / "orthorhombic.gridwl")
handle = file.create()
"""


def run(script, **environment):
    command = [sys.executable, "-B", "-c", PRELUDE + script]
    return subprocess.run(
        command, env={**os.environ, **environment}, capture_output=True, text=True, check=False
    )


class DropIn(unittest.TestCase):
    def assert_as_recorded(self, file, handle):
        density = [value for grid in file.grids(0) for value in grid]
        integrals = [*file["call2/hab"], 0, 0, *file["call2/forces"], *file["call2/virial"]]
        got = file.collocate(handle) + file.integrate(handle)
        self.assertEqual(len(got), len(density + integrals))
        self.assertTrue(all(abs(a - b) < 1e-12 for a, b in zip(got, density + integrals)))

    def test_lists_live_side_by_side_and_are_rebuilt_in_place(self):
        library.grid_library_init()
        files = [Recording(METHANOL / f"{name}.gridwl") for name in ("orthorhombic", "triclinic")]
        handles = [file.create() for file in files]
        for _ in range(2):
            for file, handle in zip(files, handles):
                self.assert_as_recorded(file, handle)
            files.reverse()
            for file, handle in zip(files, handles):
                before = handle.value
                self.assertEqual(file.create(handle).value, before)

        files[0]["sizes"][1] = 0
        empty = files[0].create(handles[0])
        self.assertEqual(set(files[0].collocate(empty) + files[0].integrate(empty)), {0})
        library.grid_free_task_list(empty)
        self.assertEqual(set(files[0].collocate(None)), {7})
        self.assert_as_recorded(files[1], handles[1])

    def test_a_buffer_is_kept_while_it_is_large_enough(self):
        buffer = POINTER(Buffer)()
        for length, size in [(10, 80), (4, 80), (20, 160), (0, 0), (1, 8)]:
            library.offload_create_buffer(length, byref(buffer))
            self.assertEqual((buffer.contents.size, bool(buffer.contents.device)), (size, size > 0))
        library.offload_free_buffer(buffer)

    def test_misuse_ends_the_program_with_its_cause(self):
        for cause, script in [
            (
                "was freed",
                "library.grid_free_task_list(handle); file.create(); file.collocate(handle)",
            ),
            ("does not come from", "file.integrate(file['level'])"),
            (
                "basis set 1 was freed",
                "library.grid_free_basis_set(c_void_p(file.bases[1])); file.create()",
            ),
            ("the buffer was freed", "library.offload_free_buffer(byref(Buffer()))"),
            ("there is no func 7", "file.collocate(handle, 7)"),
            ("task 5: the radius is -1", "file['radius'][5] = -1; file.create(handle)"),
            ("when the list was created", "file['npts_local'][0] += 1; file.collocate(handle)"),
            ("pab has 2 values", "file['call0/pab'] = [1, 2]; file.collocate(handle)"),
        ]:
            done = run(script)
            self.assertEqual(done.returncode, -signal.SIGABRT, script)
            self.assertIn(cause, done.stderr)

    def test_the_report_counts_the_calls(self):
        script = "file.collocate(handle); file.collocate(handle); file.integrate(handle)"
        self.assertRegex(
            run(script, SUNDOG_CP2K_REPORT="1").stderr, "^sundog: 2 collocate.* 1 integrate"
        )
        self.assertEqual(run(script).stderr, "")

    def test_only_known_versions_of_cp2k_are_served(self):
        preload = f"{os.environ['SUNDOG_CP2K']} {os.environ['CP2K_MOCK']}"
        known = run("", LD_PRELOAD=preload, MOCK_VERSION="2026.2 (Development Version)")
        self.assertEqual((known.returncode, known.stdout), (0, "CP2K's own library is set up\n"))
        for version in ("2024.1", "2025.2 (Development Version)", "2026.21"):
            other = run("", LD_PRELOAD=preload, MOCK_VERSION=version)
            self.assertEqual(other.returncode, -signal.SIGABRT)
            self.assertIn(f"preloaded into 'CP2K version {version}'", other.stderr)

    def test_statistics_are_printed_as_each_version_asks(self):
        older = "None, 0, CFUNCTYPE(None, c_char_p, c_int)(lambda text, unit: print(unit, text)), 6"
        newer = (
            "0, CFUNCTYPE(None, c_char_p, c_int, c_int)"
            "(lambda text, length, unit: print(unit, text[:length])), 6"
        )
        preload = f"{os.environ['SUNDOG_CP2K']} {os.environ['CP2K_MOCK']}"
        for version in ("2024.2", "2024.3", "2025.1", "2025.2", "2026.1", "2026.2"):
            script = "from ctypes import *; file.collocate(handle)\n"
            script += f"library.grid_library_print_stats({older if version < '2026' else newer})"
            done = run(script, LD_PRELOAD=preload, MOCK_VERSION=version)
            self.assertRegex(done.stdout, r"6 b' Task lists .*sundog: 1 collocate.*\\n'", version)

    def test_a_cp2k_that_ignores_the_preload_is_pointed_out(self):
        def complaint_of(name, *libraries):
            preload = " ".join(os.environ[key] for key in libraries)
            return subprocess.run(
                [name],
                executable=shutil.which("true"),
                env={**os.environ, "LD_PRELOAD": preload},
                capture_output=True,
                text=True,
                check=True,
            ).stderr

        for name in ("cp2k", "/opt/bin/cp2k.psmp", "cp2k_shell.ssmp"):
            self.assertIn("nothing will be served", complaint_of(name, "SUNDOG_CP2K"))
            self.assertEqual(complaint_of(name, "SUNDOG_CP2K", "CP2K_MOCK"), "")
        self.assertEqual(complaint_of("mpirun", "SUNDOG_CP2K"), "")
