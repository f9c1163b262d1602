"""What is public is listed, and everything else says that it is not."""

import ast

from tests.compatibility.surface.listing import PACKAGES, PAGE, page
from tests.support.harness import ROOT


def test_the_page_lists_the_public_surface_as_it_is():
    assert PAGE.read_text() == page(), "only add to it, then run listing.py as a module"


def test_every_other_package_says_that_it_is_private():
    inits = [
        *ROOT.glob("libs/matchlog/*/__init__.py"),
        ROOT / "services/matchlog_services/__init__.py",
    ]
    marked = {
        ".".join(path.parent.relative_to(ROOT).parts[1:]): "private"
        in ast.get_docstring(ast.parse(path.read_text())).lower()
        for path in inits
    }
    unmarked = {name for name, is_marked in marked.items() if not is_marked}
    assert unmarked <= {*PACKAGES, "matchlog.games", "matchlog.v1"}
    assert len(marked) > len(unmarked)
