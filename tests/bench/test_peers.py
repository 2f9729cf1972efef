"""The scripts in bench/peers, with small stand-ins for the programs that they time."""

import json
import shlex
import sys
import unittest

from script import ScriptTest

# isort: split
import cp2k
import gromacs
from comparison import Failure

MD_LOG = """\
   Energies (kJ/mol)
           Bond          Angle    Proper Dih. Per. Imp. Dih.          LJ-14
    1.00000e+02    2.00000e+02    3.00000e+02    4.00000e+01    5.00000e+01
     Coulomb-14        LJ (SR)      Potential    Kinetic En.
   -9.40000e+02    0.00000e+00   -2.50000e+02    7.00000e+00

 Neighbor search           1    2          2       0.018          0.045   6.9
 Force                     1    2 {calls:10} {seconds:11.3f}          0.547  83.7
"""
CP2K_LOG = """\
 CP2K| version string:                  CP2K version 2026.2
 ENERGY| Total FORCE_EVAL ( QS ) energy [hartree]            -17.000000000000000
 ENERGY| Total FORCE_EVAL ( QS ) energy [hartree]            {energy:.15f}
 scf_env_do_scf_inner_loop            2  5.0    0.001    0.002    2.000    3.000
 grid_integrate_task_list             4 10.0    0.100    0.200    0.300    0.800
 grid_collocate_task_list             5  8.0    0.100    0.100    0.100    {collocate:.3f}
"""

# A step takes 1 ms, or 5 ms with energies.
GMX = f"""
if "--version" in sys.argv:
    print("GROMACS version:     2026.3")
if "grompp" in sys.argv:
    Path("preprocessed.top").write_text("[ molecules ]\\nA 1\\n")
if "mdrun" in sys.argv:
    assert os.environ["GMX_NO_NONBONDED"] and os.environ["OMP_NUM_THREADS"] == "2"
    mdp = dict(line.split(" = ") for line in Path("run.mdp").read_text().splitlines() if line)
    calls = int(mdp["nsteps"]) + 1
    with_energies = len(range(0, calls, int(mdp["nstcalcenergy"])))
    seconds = 0.001 * calls + 0.004 * with_energies
    Path("run.log").write_text({MD_LOG!r}.format(calls=calls, seconds=seconds))
"""
SUNDOG = """
assert os.environ["OMP_NUM_THREADS"] == "2"
print(json.dumps({
    "atoms": 50000 * int(sys.argv[-1]), "back_end": "OpenMP", "potential": float(sys.argv[1]),
    "terms": {"Bond": {"energy": 100}}, "seconds": {"forces": 2e-4, "forces_energy_virial": 4e-4},
}))
"""
CP2K = f"""
assert "THRESHOLD 0" in Path(sys.argv[-1]).read_text()
assert Path("parts/atoms.xyz").exists() and not Path("unrelated").exists()
Path("parts/atoms.xyz").write_text("overwritten")
if os.environ.get("LIBRARY"):
    print({CP2K_LOG!r}.format(energy=float(sys.argv[1]), collocate=0.1))
    print(" Task lists of this rank, sundog: 5 collocate in 0.1 s")
else:
    print({CP2K_LOG!r}.format(energy=-17.5, collocate=0.5))
"""
MPIRUN = """
assert sys.argv[2:4] == ["-n", "2"]
times = {"shared_memory": 20, sys.argv[1]: 50}
Path(sys.argv[-1].split("=")[1]).write_text(json.dumps({"benchmarks": [
    {"name": f"halo/block/fzyx/edge:16/{name}/manual_time", "real_time": time, "time_unit": "us"}
    for name, time in times.items()
]}))
"""


class Parsing(unittest.TestCase):
    def test_gromacs_log(self):
        text = MD_LOG.format(calls=501, seconds=0.224)
        self.assertEqual(gromacs.parse_log(text), gromacs.MdLog(501, 0.224, -250))
        for word in ("Force", "Potential"):
            with self.assertRaisesRegex(Failure, f"(?i)no {word}"):
                gromacs.parse_log(text.replace(word, "Other"))

    def test_virtual_sites_count_in_gromacss_time(self):
        text = MD_LOG.format(calls=501, seconds=0.25)
        for name in ("constr.", "spread"):
            text += f" Vsite {name:19} 1    2        501       0.125          0.045   6.9\n"
        self.assertEqual(gromacs.parse_log(text).force_seconds, 0.5)

    def test_copies_repeat_the_whole_list_of_molecules(self):
        top = "[ system ]\nS\n[molecules] ; all\nA 1\nB 2"
        self.assertEqual(gromacs.replicated_topology(top, 2).split()[-8:], [*"A1B2A1B2"])
        with self.assertRaisesRegex(Failure, "cannot be replicated"):
            gromacs.replicated_topology(top + "\n[ intermolecular_interactions ]\n[ bonds ]", 2)

    def test_cp2k_log(self):
        text = CP2K_LOG.format(energy=-17.25, collocate=0.5)
        seconds = {"collocate": 0.1, "integrate": 0.2, "scf_step": 1.5}
        self.assertEqual(cp2k.parse_log(text), cp2k.Cp2kLog("2026.2", -17.25, seconds, False))
        for word, cause in (("ENERGY", "no total energy"), ("grid_integrate", "grid_integrate")):
            with self.assertRaisesRegex(Failure, cause):
                cp2k.parse_log(text.replace(word, "other"))

    def test_cp2k_is_asked_for_its_whole_report(self):
        text = "&global\n print_level silent\n &timings\n  threshold 0.5\n &end\n&end global\n"
        expected = "&global &TIMINGS THRESHOLD 0 &END TIMINGS print_level LOW &end global"
        self.assertEqual(" ".join(cp2k.with_full_report(text).split()), expected)
        with self.assertRaisesRegex(Failure, "&GLOBAL"):
            cp2k.with_full_report("&FORCE_EVAL\n&END\n")


class Scripts(ScriptTest):
    def stand_in(self, name, code, *arguments):
        path = self.write(name, "import json, os, sys\nfrom pathlib import Path\n" + code)
        return shlex.join([sys.executable, str(path), *arguments])

    def run_gromacs(self, *options, potential="-250.01", **expected):
        files = [self.write("protein.top", ""), self.write("protein.gro", "")]
        programs = ["--gmx", self.stand_in("gmx", GMX)]
        programs += ["--sundog", self.stand_in("sundog", SUNDOG, potential)]
        common = ["--threads", 2, "--repeat", 1, "-o", "out.json"]
        return self.run_script("peers/gromacs.py", *files, *programs, *common, *options, **expected)

    def run_cp2k(self, *options, energy="-17.500000000001", **expected):
        self.write("parts/atoms.xyz", "original")
        self.write("unrelated", "")
        self.write("cell.inc", "COORD_FILE_NAME parts/atoms.xyz\n")
        file = self.write("water.inp", "&GLOBAL\n&END\n@INCLUDE 'cell.inc' ! unrelated\n")
        program = ["--cp2k", self.stand_in("cp2k", CP2K, energy), "--preload-variable", "LIBRARY"]
        common = ["--library", self.write("library.so", ""), "--repeat", 1, "-o", "out.json"]
        return self.run_script("peers/cp2k.py", file, *program, *common, *options, **expected)

    def run_halo(self, *options, peer="hand-written", **expected):
        programs = ["--mpirun", self.stand_in("mpirun", MPIRUN, peer), "--bench", sys.executable]
        return self.run_script("peers/hand_written_halo.py", *programs, *options, **expected)

    def written_milliseconds(self):
        self.run_script("report.py", "out.json", "-o", "page.html")
        entries = json.loads((self.scratch / "out.json").read_text())["benchmarks"]
        return {entry["name"]: round(1e3 * entry["real_time"], 6) for entry in entries}

    def assert_failed(self, done, cause):
        self.assertIn(cause, done.stderr)
        self.assertFalse((self.scratch / "out.json").exists())

    def test_gromacs(self):
        self.run_gromacs("--replicate", 1, 1, 1, "--replicate", 1, 1, 2)
        expected = {}
        for atoms in (50000, 100000):
            for what, ours, theirs in (("forces", 0.2, 1), ("energies_and_virial", 0.4, 5)):
                expected[f"bonded/protein/float/{what}/atoms:{atoms}/fused"] = ours
                expected[f"bonded/protein/float/{what}/atoms:{atoms}/gromacs"] = theirs
        self.assertEqual(self.written_milliseconds(), expected)

    def test_cp2k(self):
        self.assertRegex(self.run_cp2k().stdout, r"collocate/sundog +20 ms +100 ms +5\.00")
        times = self.written_milliseconds()
        self.assertEqual(times["grid/water/collocate/sundog"], 20)
        self.assertEqual(times["grid/water/scf_step/cp2k"], 1500)
        self.assertEqual((self.scratch / "parts/atoms.xyz").read_text(), "original")

    def test_halo(self):
        self.assertRegex(self.run_halo().stdout, r"edge:16/shared_memory +20 µs +50 µs +2\.50")
        self.assert_failed(self.run_halo(peer="nvshmem", status=2), "CPU back end")

    def test_differing_energies_get_no_times(self):
        self.assert_failed(self.run_gromacs(potential="-251", status=1), "potential energy")
        self.assert_failed(self.run_cp2k(energy="-17.500001", status=1), "total energy")

    def test_sundog_must_run_on_one_side_only(self):
        self.assert_failed(self.run_cp2k("--preload-variable", "OTHER", status=2), "did not use")
        self.assert_failed(self.run_cp2k(environment={"LIBRARY": "x"}, status=2), "always")

    def test_missing_programs_are_named(self):
        for run, option, name in (
            (self.run_gromacs, "--gmx", "GROMACS"),
            (self.run_gromacs, "--sundog", "sundog"),
            (self.run_cp2k, "--cp2k", "CP2K"),
            (self.run_cp2k, "--library", "absent"),
            (self.run_halo, "--bench", "sundog_bench"),
        ):
            self.assert_failed(run(option, "./absent", status=3), f"{name} was not found")

    def test_a_failed_run_shows_its_last_words(self):
        broken = self.stand_in("broken", "sys.exit('no such basis set')")
        self.assert_failed(self.run_cp2k("--cp2k", broken, status=2), "no such basis set")

    def test_an_input_is_not_overwritten(self):
        self.assert_failed(self.run_gromacs("-o", "protein.top", status=2), "overwrite an input")
