#!/usr/bin/env python3
"""Times Sundog's block halo beside the hand-written MPI exchange in sundog_bench.

Each time is the median of the repetitions.
"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from comparison import BUILD, Comparison, Failure, conclude, find_program, new_parser, positive, run

PEER = "hand-written"


def measure(arguments: argparse.Namespace, folder: Path) -> Comparison:
    mpirun = find_program("MPI", "--mpirun", arguments.mpirun, "mpirun", "mpiexec")
    usual = (BUILD / "bin/sundog_bench", "sundog_bench")
    bench = find_program("sundog_bench", "--bench", arguments.bench, *usual)
    options = [
        f"--benchmark_filter=^halo/block/fzyx.*{arguments.filter}",
        f"--benchmark_repetitions={arguments.repeat}",
        "--benchmark_out=halo.json",
    ]
    environment = {"OMP_NUM_THREADS": str(arguments.threads)}
    run([*mpirun, "-n", arguments.ranks, *bench, *options], folder, environment)
    comparison = Comparison.read(PEER, folder / "halo.json")
    if not any(name.endswith(f"/{PEER}") for name in comparison.seconds):
        raise Failure("the hand-written exchange did not run; it needs MPI and a CPU back end")
    return comparison


def main() -> int:
    parser = new_parser(__doc__)
    parser.add_argument("--ranks", type=positive, default=2, help="default: 2")
    parser.add_argument("--filter", default="", metavar="REGEX", help="such as edge:64/")
    parser.add_argument("--mpirun", metavar="COMMAND", help="default: mpirun or mpiexec")
    parser.add_argument("--bench", metavar="COMMAND", help="default: build/bin/sundog_bench")
    arguments = parser.parse_args()
    return conclude(lambda folder: measure(arguments, folder), arguments.output)


if __name__ == "__main__":
    sys.exit(main())
