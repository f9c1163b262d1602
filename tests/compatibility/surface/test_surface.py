"""A change to the public names, RPCs or flags shows as a change to docs/public.md."""

from tests.compatibility.surface.listing import PAGE, page


def test_the_page_lists_the_public_surface_as_it_is():
    assert PAGE.read_text() == page(), "only add to it, then run listing.py as a module"
