"""Runs examples/md, whose path is in SUNDOG."""

import math
import struct

from command import ROOT, CommandTest

PEPTIDE = ROOT / "examples/inputs/peptide"
TOP, GRO = PEPTIDE / "topol.top", PEPTIDE / "conf.gro"


def records_in(path):
    data, at = path.read_bytes(), 0
    while at < len(data):
        (length,) = struct.unpack_from("<i", data, at)
        assert struct.unpack_from("<i", data, at + 4 + length) == (length,)
        yield data[at + 4 : at + 4 + length]
        at += length + 8


def frames_in(path):
    """The positions in a DCD file, in nm."""
    header, _, count, *rest = records_in(path)
    assert header[:4] == b"CORD"
    assert struct.unpack_from("<i", header, 4) == (len(rest) // 4,)
    (atoms,) = struct.unpack("<i", count)
    axes = [[x / 10 for x in struct.unpack(f"<{atoms}f", r)] for i, r in enumerate(rest) if i % 4]
    return [list(zip(*axes[i : i + 3])) for i in range(0, len(axes), 3)]


class MolecularDynamics(CommandTest):
    def simulate(self, ranks):
        trajectory = self.scratch / f"{ranks}.dcd"
        output = self.run_command(TOP, GRO, 10_000, trajectory, ranks=ranks).stdout
        rows = [[float(word) for word in line.split()] for line in output.splitlines()[2:]]
        return rows, frames_in(trajectory)

    def test_four_ranks_conserve_energy_as_well_as_one(self):
        (one, one_frames), (four, four_frames) = self.simulate(1), self.simulate(4)
        self.assertEqual([row[0] for row in four], list(range(0, 10_001, 100)))
        self.assertAlmostEqual(four[3][2], one[3][2], places=4)
        self.assertGreater(len({row[5] for row in four}), 3, "no atoms migrated")
        drifts = [max(abs(row[4] - rows[0][4]) for row in rows) for rows in (one, four)]
        self.assertLess(drifts[0], 0.01 * one[0][3])
        self.assertLess(drifts[1], 1.5 * drifts[0])

        self.assertEqual(len(four_frames), 101)
        lines = GRO.read_text().splitlines()[2:-1]
        start = [[float(line[at : at + 8]) for at in (20, 28, 36)] for line in lines]
        self.assertLess(max(map(math.dist, four_frames[0], start)), 1e-5)
        self.assertLess(max(map(math.dist, four_frames[3], one_frames[3])), 1e-5)

    def test_virtual_sites_conserve_energy_across_ranks(self):
        sites = ROOT / "tests/physics/bonded/gromacs/sites"
        tables = [
            self.run_command(sites / "topol.top", sites / "conf.gro", 600, ranks=ranks).stdout
            for ranks in (1, 3)
        ]
        one, three = ([list(map(float, row.split())) for row in t.splitlines()[2:]] for t in tables)
        self.assertAlmostEqual(three[-1][2], one[-1][2], places=4)
        self.assertGreater(abs(three[-1][2] - three[0][2]), 1)
        self.assertLess(abs(three[-1][4] - three[0][4]), 1e-3 * three[0][4])

    def test_bad_input_is_named_and_keeps_an_earlier_trajectory(self):
        trajectory = self.scratch / "md.dcd"
        trajectory.write_text("earlier")
        for cause, *arguments in [
            ("not a GROMACS topology", GRO, TOP, 10, trajectory),
            ("has 42 atoms", TOP, ROOT / "tests/physics/bonded/sampler/conf.gro", 10, trajectory),
            ("not a number of steps", TOP, GRO, "ten", trajectory),
            ("must end in .dcd", TOP, GRO, 10, self.scratch / "conf.gro"),
        ]:
            self.assertIn(cause, self.run_command(*arguments, status=2, ranks=2).stderr)
        self.assertEqual([path.read_text() for path in self.scratch.iterdir()], ["earlier"])
