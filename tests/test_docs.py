"""The docs' examples run, and their links lead somewhere."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from rbf_desktop import limits
from rbf_desktop.cli import main
from tests.storage.samples import drawings
from tests.writing import coverage, paint

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("name", ["README.md", "docs/reference.md"])
def test_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    paint(coverage("2027")).save("photo.jpg")
    Path("drawings.jsonl").write_text(drawings("7", "41"))
    commands = re.findall(r"^rbf-desktop (.*)", (ROOT / name).read_text("utf-8"), re.MULTILINE)
    assert {main(shlex.split(command)) for command in commands} == {0}
    failed, attempted = doctest.testfile(str(ROOT / name), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 0) == (0, True)


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_the_stated_limits_are_the_real_ones():
    page = (ROOT / "docs" / "formats.md").read_text("utf-8")
    for name, value in vars(limits).items():
        if name.endswith("BYTES"):
            assert f"{value >> 30} GiB" in page or f"{value >> 20} MiB" in page, name
        elif name.isupper():
            assert f"| {value:,} |" in page, name
