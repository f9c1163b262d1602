"""The docs show the very code that the tests run, and it is well typed."""

import re

import pytest

from tests.system.plugins.examples import DOCS, EXAMPLES, ROOT, python


@pytest.mark.parametrize(("page", "folder"), [("bots.md", "bots"), ("adding-a-game.md", "bluff")])
def test_a_page_shows_its_examples_whole_and_nothing_else(page, folder):
    blocks = re.findall(r"```(?:python|toml)\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)
    files = [path for path in (EXAMPLES / folder).rglob("*") if path.suffix in (".py", ".toml")]
    sources = [path.read_text() for path in files]
    assert all(any(block in source for source in sources) for block in blocks)
    assert sorted("".join(blocks).split()) == sorted("".join(sources).split())


def test_the_examples_pass_a_strict_type_check():
    sources = [*EXAMPLES.glob("bots/*.py"), EXAMPLES / "bluff/bluff"]
    printed = python("-m", "mypy", "--strict", "--follow-imports=silent", *sources, cwd=ROOT)
    assert "no issues found in 3" in printed
