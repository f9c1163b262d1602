"""The fork server imports this, and so loads all that its forks need."""

from importlib import import_module

from matchlog_services.cli.flags.hosting import SERVICES
from matchlog_services.cli.loading import without_collecting

with without_collecting():
    for name in (
        "operations.launcher.forked_child",
        "cli.dispatch",
        "cli.commands.serve",
        *SERVICES,
    ):
        import_module(f"matchlog_services.{name}")
