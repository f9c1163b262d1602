"""This game's errors as coded texts. Their templates lie beside the board's words."""

from pathlib import Path

from matchlog.core.wording import Catalogue

coded = Catalogue(Path(__file__).parent / "web/locales/en/server.json").coded
