"""The list of tournaments. It keeps a line for each, and reads a log again only if it has grown."""

from dataclasses import dataclass

from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.messaging.subjects import TOURNAMENT_LOGS
from matchlog.runtime.storage.log_store import LogStore
from matchlog.tournament.formats import pairing
from matchlog.v1.tournament_pb2 import TournamentSummary
from matchlog_services.matchmaking.tournaments.log import TournamentLog
from matchlog_services.matchmaking.tournaments.registry import Venue


@dataclass(frozen=True, slots=True)
class _Line:
    summary: TournamentSummary
    people: frozenset[str]
    good_for: int | None
    """The log's length, unless a delay holds some of it back: then time alone changes the line."""


class Programme:
    def __init__(self, bus: Bus, venue: Venue) -> None:
        self._bus = bus
        self._venue = venue
        self._lines: dict[str, _Line] = {}

    async def summaries(self, person_id: str) -> list[TournamentSummary]:
        """The newest first."""
        stream = await self._bus.js.stream_info(TOURNAMENT_LOGS.stream, TOURNAMENT_LOGS.all)
        found = []
        for subject, length in (stream.state.subjects or {}).items():
            line = await self._line(subject.partition(".")[2], length)
            found.append(TournamentSummary(entered=person_id in line.people))
            found[-1].MergeFrom(line.summary)
        return sorted(found, key=lambda summary: -summary.created_ms)

    async def _line(self, tournament_id: str, length: int) -> _Line:
        line = self._lines.get(tournament_id)
        if line is None or line.good_for != length:
            log = TournamentLog(LogStore(self._bus, TOURNAMENT_LOGS), tournament_id)
            if line or tournament_id in self._venue.halls:  # It is going on, so keep it at hand.
                log = self._venue.director(tournament_id).log
            await log.catch_up()
            line = self._lines[tournament_id] = _line_of(log)
        return line


def _line_of(log: TournamentLog) -> _Line:
    shown, _ = log.public()
    summary = TournamentSummary(
        tournament_id=shown.id,
        name=shown.settings.name,
        game=shown.settings.game,
        format=shown.settings.format,
        created_ms=log.created_ms,
        players=len(shown.players),
        rounds=len(shown.rounds),
        finished=pairing.finished(shown),
    )
    people = frozenset(player.person_id for player in log.live.players.values()) - {""}
    return _Line(summary, people, shown.length if shown.length == log.live.length else None)
