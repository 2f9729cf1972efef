from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PEPTIDE = ROOT / "examples/inputs/peptide"
RECORDING = ROOT / "examples/inputs/methanol/triclinic.gridwl"
