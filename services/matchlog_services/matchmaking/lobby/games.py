"""Describes the installed games to a lobby."""

from functools import cache

import msgspec

from matchlog.core.catalog import find_game, game_names
from matchlog.core.game import AnyGame
from matchlog.v1.match_pb2 import GameInfo, LegalAction


@cache
def describe_games() -> list[GameInfo]:
    return [_describe(find_game(name)) for name in game_names()]


def _describe(game: AnyGame) -> GameInfo:
    schema = msgspec.json.schema(game.options_type)
    own = schema["$defs"].pop(schema.pop("$ref").rpartition("/")[2])
    return GameInfo(
        name=game.name,
        title=game.title,
        min_players=game.players[0],
        max_players=game.players[-1],
        default_players=game.default_players,
        cooperative=game.cooperative,
        rules_version=game.rules_version,
        options_schema_json=msgspec.json.encode(own | schema).decode(),
        file_options=game.file_options,
        bot_levels=game.bot_levels,
        bot_pace_ms=game.bot_pace_ms,
        notation=[LegalAction(action=text, words=words) for text, words in game.notation.items()],
    )
