"""A data file of branched chains in a tilted box, and coefficients for each style."""

import math
import random

EDGE = 12.0

# Of three types each. The rows of class2 angles name their part.
COEFFICIENTS = {
    ("bond", "harmonic"): ["30 1.0", "50 0.9", "20 1.2"],
    ("bond", "fene"): ["30 1.5 1 1", "10 2.0 0.5 0.8", "20 1.6 2 0.95"],
    ("bond", "morse"): ["20 1.5 1.0", "10 2.0 0.9", "30 0.7 1.2"],
    ("bond", "class2"): ["1.0 30 -10 20", "0.9 20 5 0", "1.1 40 0 7"],
    ("angle", "harmonic"): ["10 110", "20 120", "5 95"],
    ("angle", "charmm"): ["10 110 4 1.7", "20 120 0 0", "5 95 9 1.5"],
    ("angle", "cosine"): ["1.5", "3", "0.2"],
    ("angle", "cosine/squared"): ["10 110", "20 120", "5 95"],
    ("angle", "class2"): [
        "110 10 -2 3|bb 4 1.0 1.1|ba 2 3 0.9 1.2",
        "120 20 1 0|bb -3 0.9 1.0|ba 0 5 1.0 1.0",
        "95 5 0 2|bb 0 1 1|ba -1 2 1.1 0.8",
    ],
    ("dihedral", "charmm"): ["1.5 3 0 1.0", "0.7 2 37 0.5", "2 6 -120 0"],
    ("dihedral", "harmonic"): ["1.5 1 3", "0.7 -1 2", "2 -1 0"],
    ("dihedral", "opls"): ["1.7 -0.2 0.3 0.1", "0 2 0 0", "-1 0.5 0.2 -0.4"],
    ("dihedral", "multi/harmonic"): ["1 2 -3 0.5 0.2", "0 1 0 0 0", "2 -1 0.3 -4 1"],
    ("improper", "harmonic"): ["5 0", "8 35.26", "3 180"],
    ("improper", "cvff"): ["1.5 1 3", "0.7 -1 2", "2 -1 6"],
}


def coefficient_lines(kind, style, types=(1, 2, 3), in_hybrid=False):
    name = style if in_hybrid else ""
    rows = COEFFICIENTS[kind, style]
    return "".join(
        f"{kind}_coeff {t} {name} {part}\n" for t in types for part in rows[t - 1].split("|")
    )


def style_lines(kind, style):
    return f"{kind}_style {style}\n" + coefficient_lines(kind, style)


def step_from(position, neighbours, generator):
    """A place one bond away, at an angle of 80 to 140 degrees to each of the other bonds."""
    while True:
        step = [generator.gauss(0, 1) for _ in range(3)]
        step = [value / math.hypot(*step) for value in step]
        cosines = [
            sum(s * (n - p) for s, n, p in zip(step, other, position)) / math.dist(other, position)
            for other in neighbours
        ]
        if all(-0.76 < cosine < 0.17 for cosine in cosines):
            length = generator.uniform(0.9, 1.1)
            return [p + length * s for p, s in zip(position, step)]


def data_file(chains=20, length=7):
    generator = random.Random(3)
    places, terms = [], {"Bonds": [], "Angles": [], "Dihedrals": [], "Impropers": []}
    for _ in range(chains):
        first = len(places) + 1
        chain = [[generator.uniform(0, EDGE) for _ in range(3)]]
        while len(chain) < length:
            chain.append(step_from(chain[-1], chain[-2:-1], generator))
        places += [*chain, step_from(chain[2], [chain[1], chain[3]], generator)]
        for name, atoms in (("Bonds", 2), ("Angles", 3), ("Dihedrals", 4)):
            terms[name] += [range(a, a + atoms) for a in range(first, first + length - atoms + 1)]
        terms["Bonds"].append((first + 2, len(places)))
        terms["Impropers"].append((first + 2, first + 1, first + 3, len(places)))

    lines = ["Branched chains", "", f"{len(places)} atoms", "2 atom types"]
    for name, rows in terms.items():
        lines += [f"{len(rows)} {name.lower()}", f"3 {name.lower()[:-1]} types"]
    lines += [f"0 {EDGE} {axis}lo {axis}hi" for axis in "xyz"] + ["2 -1 1.5 xy xz yz"]
    lines += ["", "Masses", "", "1 1", "2 2", "", "Atoms # full", ""]
    for atom, (x, y, z) in enumerate(places):
        charge = generator.uniform(-0.3, 0.3)
        lines.append(f"{atom + 1} {atom // (length + 1) + 1} {atom % 2 + 1} {charge} {x} {y} {z}")
    for name, rows in terms.items():
        lines += ["", name, ""]
        lines += [f"{n + 1} {n % 3 + 1} {' '.join(map(str, row))}" for n, row in enumerate(rows)]
    return "\n".join(lines) + "\n"
