"""The manual shows only code that is compiled, its links resolve, and it names every header."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^ *```(\S*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
ELISION = "// ..."


def read(path):
    return path.read_text(encoding="utf-8")


def bare_lines(text):
    return "\n" + "".join(line.strip() + "\n" for line in text.splitlines() if line.strip())


def is_excerpt(snippet, source):
    """Whole lines in order, whatever their indentation. A line of ELISION stands for any lines."""
    parts = bare_lines(snippet.replace("# ...", ELISION)).split(f"\n{ELISION}\n")
    pattern = r"\n(?:.*\n)*?".join(re.escape(part.strip("\n")) for part in parts if part.strip())
    return re.search(rf"\n{pattern}\n", bare_lines(source)) is not None


def prose(page):
    return FENCE.sub("", read(page))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def relative_links(page):
    text = re.sub(r"`[^`]*`", "", prose(page))
    found = re.findall(r'\]\(([^)\s]+)|(?:src|href)="([^"]+)"', text)
    return [link for link in map("".join, found) if not re.match(r"\w+:", link)]


class Manual(unittest.TestCase):
    def test_an_excerpt_has_whole_lines_in_order(self):
        source = "int a;\n  int b;\n\nint c;\n"
        for snippet in ("int b;\nint c;", "int a;\n// ...\nint c;", "int a;\n// ..."):
            self.assertTrue(is_excerpt(snippet, source), snippet)
        for snippet in ("int a;\nint c;", "int c;\n// ...\nint a;", "nt a;", "int a", "// ..."):
            self.assertFalse(is_excerpt(snippet, source), snippet)

    def test_every_snippet_is_from_an_example(self):
        sources = [
            read(path) for path in (*ROOT.glob("examples/**/*.[ch]pp"), *ROOT.glob("examples/*.py"))
        ]
        for page in PAGES:
            for language, snippet in FENCE.findall(read(page)):
                if language not in ("cpp", "c++", "python"):
                    continue
                with self.subTest(page=page.name):
                    found = any(is_excerpt(snippet, source) for source in sources)
                    self.assertTrue(found, f"no example has this; {ELISION} elides:\n{snippet}")

    def test_relative_links_resolve(self):
        for page in PAGES:
            for link in relative_links(page):
                with self.subTest(page=page.name, link=link):
                    path, _, anchor = link.partition("#")
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists(), "there is no such file")
                    if anchor and target.suffix == ".md":
                        self.assertIn(anchor, anchors(target))

    def test_the_reference_names_the_public_headers_and_no_others(self):
        folders = [ROOT / "core", ROOT / "comm", *ROOT.glob("physics/*")]
        files = [path for folder in folders for path in folder.glob("*.hpp*")]
        headers = {path.name.removesuffix(".in") for path in files}
        self.assertEqual(set(re.findall(r"Sundog_\w+\.hpp", read(ROOT / "docs/api.md"))), headers)
