"""Whatever the README and the docs point to is there: pages, headings and source files."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
DOCS = sorted((ROOT / "docs").glob("*.md"))
# A page may give a path from any of these.
BASES = [ROOT, ROOT / "service/cutcard", ROOT / "deploy"]
# These only look like paths: the wallet's routes, and a checkpoint's origin.
NOT_PATHS = ("user/", "transaction/", "cutcard/STORE/")
TOP_FOLDERS = "benchmarks|deploy|drivers|examples|proto|service|tests"
FENCED = re.compile(r"^ *```.*?^ *```", re.MULTILINE | re.DOTALL)
PATH = r"\.?\w[\w@.-]*(?:/[\w@.*-]*)+"

each_page = pytest.mark.parametrize("page", [README, *DOCS], ids=lambda page: page.name)


def anchors(text):
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", text), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def broken_links(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text()):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target.read_text())):
            broken.append(link)
    return broken


def missing_paths(text):
    """A path is one that stands alone in backticks, or any word that starts with a top-level folder."""
    alone = re.findall(rf"`({PATH})`", text)
    words = re.findall(rf"(?<![\w/.-])(?:{TOP_FOLDERS})/[\w@./*-]*", text)
    paths = {path.rstrip("./") for path in (*alone, *words) if not path.startswith(NOT_PATHS)}
    return sorted(path for path in paths if not any(any(base.glob(path)) for base in BASES))


@each_page
def test_every_link_leads_somewhere(page):
    assert broken_links(page) == []


@each_page
def test_every_source_path_exists(page):
    assert missing_paths(page.read_text()) == []


def test_a_dead_link_and_a_moved_file_are_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# Top\n```sh\n# comment\n```\n[a](#top) [b](#comment) [c](page.md#gone) [d](gone.md)")
    assert broken_links(page) == ["#comment", "page.md#gone", "gone.md"]
    text = "`cli/main.py`, `table/`, `gone/maths`, `/etc/cutcard`, `user/balance`, `pytest tests/gone.py`"
    assert missing_paths(text) == ["gone/maths", "tests/gone.py"]


def test_the_readme_lists_every_page():
    assert [page.name for page in DOCS if f"(docs/{page.name})" not in README.read_text()] == []
