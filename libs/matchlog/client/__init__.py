"""A typed asyncio client for a matchlog server. docs/bots.md shows it at work."""

from matchlog.client.client import Client, Identity
from matchlog.client.connection import DEFAULT_ADDRESS, ServerError
from matchlog.client.lobby import Lobby
from matchlog.client.seat import Seat, Verdict
from matchlog.client.update import Update

__all__ = [
    "DEFAULT_ADDRESS",
    "Client",
    "Identity",
    "Lobby",
    "Seat",
    "ServerError",
    "Update",
    "Verdict",
]
