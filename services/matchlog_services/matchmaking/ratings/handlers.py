"""The calls of PlayersService that are about ratings."""

from itertools import islice

from matchlog.core.catalog import find_game
from matchlog.core.errors import InputError
from matchlog.core.wording import coded
from matchlog.runtime.auth.tokens import Tokens
from matchlog.runtime.storage.redaction_store import RedactionStore
from matchlog.v1 import players_pb2 as pb
from matchlog.v1.internal_pb2 import Grant
from matchlog.v1.log_pb2 import Person
from matchlog_services.matchmaking.ratings.ladder import points_of
from matchlog_services.matchmaking.ratings.log import RatingsLog
from matchlog_services.matchmaking.ratings.state import Ratings

LEADERBOARD_SIZE = 100


class RatingHandlers:
    def __init__(self, log: RatingsLog, tokens: Tokens, redactions: RedactionStore) -> None:
        self._log = log
        self._tokens = tokens
        self._redactions = redactions

    async def get_profile(self, request: pb.GetProfileRequest, _: Grant) -> pb.GetProfileResponse:
        person, ratings = (
            (await self._tokens.person(request.person_id)).person,
            await self._log.current(),
        )
        games = (
            game for game, ladder in ratings.ladders.items() if person.person_id in ladder.ratings
        )
        return pb.GetProfileResponse(
            person=self._redactions.shown(person),
            ratings=[self._rating(person.person_id, game, ratings) for game in sorted(games)],
        )

    async def get_leaderboard(
        self, request: pb.GetLeaderboardRequest, _: Grant
    ) -> pb.GetLeaderboardResponse:
        game = find_game(request.game)
        if game.cooperative:
            raise InputError(coded("game-unrated", game=game.title))
        ratings = await self._log.current()
        ladder = ratings.ladder(game.name)
        best = islice(ladder.ranks, LEADERBOARD_SIZE)
        return pb.GetLeaderboardResponse(
            ratings=[self._rating(person_id, game.name, ratings) for person_id in best],
            rated_players=len(ladder.ratings),
        )

    def _rating(self, person_id: str, game: str, ratings: Ratings) -> pb.PlayerRating:
        ladder = ratings.ladder(game)
        rating = ladder.ratings[person_id]
        return pb.PlayerRating(
            person=self._redactions.shown(
                Person(person_id=person_id, name=ratings.names[person_id])
            ),
            game=game,
            points=points_of(rating),
            rank=ladder.ranks[person_id],
            matches=rating.matches,
            mu=rating.mu,
            sigma=rating.sigma,
        )
