"""The package as users get it: installed, typed, and as the manual shows it."""

import ast
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import sundog
from samples import PEPTIDE, ROOT

PACKAGE = Path(sundog.__file__).parent


def python(*arguments, folder=PEPTIDE, **environment):
    command = [sys.executable, "-B", *arguments]
    return subprocess.check_output(
        command, cwd=folder, env={**os.environ, **environment}, text=True
    )


def names_and_arguments(stub):
    """All but the types, which the generated stub gives too narrowly."""
    classes = [
        node for node in ast.parse(stub.read_text()).body if getattr(node, "name", "_")[0] != "_"
    ]
    names = []
    for node in (node for top in classes for node in ast.walk(top)):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.append(node.name)
        elif isinstance(node, ast.arg):
            names.append(node.arg)
        elif isinstance(node, ast.Assign):
            names.append(ast.unparse(node))
    return names


class Package(unittest.TestCase):
    def test_the_examples_give_their_results(self):
        for name, expected in [
            ("forces", "angles: 393.458"),
            ("density", "2.000000 electrons"),
            ("silicon", "converged SCF energy = -7.71254"),
        ]:
            self.assertIn(expected, python(ROOT / f"examples/{name}.py"))

    def test_the_stub_is_that_of_the_module(self):
        with tempfile.TemporaryDirectory() as folder:
            python("-m", "nanobind.stubgen", "-q", "-m", "sundog._core", "-O", ".", folder=folder)
            generated = names_and_arguments(Path(folder, "_core.pyi"))
        self.assertEqual(names_and_arguments(PACKAGE / "_core.pyi"), generated)

    def test_what_a_wheel_gets_works_elsewhere(self):
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(ROOT / "integrations/python/sundog", Path(folder, "sundog"))
            install = ["--install", PACKAGE.parents[1], "--component", "python", "--prefix", folder]
            subprocess.run([os.environ["CMAKE"], *install], check=True, capture_output=True)
            self.assertIn("393.458", python(ROOT / "examples/forces.py", PYTHONPATH=folder))
