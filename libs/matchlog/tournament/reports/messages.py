"""The sentences of a report: warnings for the staff, and notices for everyone."""

from collections import Counter

from matchlog.core.wording import coded
from matchlog.tournament.formats import pairing
from matchlog.tournament.reports.schema import Notice
from matchlog.tournament.state import DISQUALIFIED, WITHDRAWN, Discard, Round, Tournament
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry


def team_warnings(tournament: Tournament) -> list[str]:
    if not tournament.duplicate:
        return []
    found: list[str] = []
    sizes = Counter(map(len, tournament.line_ups().values()))
    if tournament.settings.rank_by_size:
        alone = sorted(size for size, teams in sizes.items() if teams == 1)
        found += [coded("tournament/team-alone", size=size) for size in alone]
    elif len(sizes) > 1:
        found.append(coded("tournament/team-sizes", fewest=min(sizes), most=max(sizes)))
    if teamless := sum(not player.team for player in tournament.ready_players()):
        found.append(coded("tournament/without-team", count=teamless))
    return found


def proposal_warnings(tournament: Tournament, proposal: Round, labels: dict[str, str]) -> list[str]:
    found = pairing.stored_warnings(tournament, proposal)
    tables = [table.entrants for table in proposal.tables]
    if not proposal.seeds:
        found += [
            coded("tournament/rematch", first=labels[a], second=labels[b], table=number)
            for number, a, b in pairing.rematches(tournament, tables)
        ]
    late = left_out(tournament, proposal)
    return found + [coded("tournament/latecomer", name=labels[entrant]) for entrant in late]


def left_out(tournament: Tournament, proposal: Round) -> list[str]:
    """Those whom pairing again would seat."""
    if proposal.seeds and (tournament.rounds or not tournament.knockout_only):
        return []
    paired = {entrant for table in proposal.tables for entrant in table.entrants}
    return [entrant for entrant in tournament.ready() if entrant not in paired]


def discarded(discard: Discard) -> str:
    match discard.cause.WhichOneof("cause"):
        case "configured":
            return coded("tournament/discarded-for-settings")
        case "corrected" | "forfeited":
            return coded("tournament/discarded-for-result")
        case "excused":
            return coded("tournament/discarded-for-bye", name=discard.name)
        case _ if discard.name:
            return coded("tournament/discarded-for-leaver", name=discard.name)
    return coded("tournament/discarded-for-teams")


def notice(tournament: Tournament, entry: Entry, labels: dict[str, str]) -> Notice:
    kind, text = entry.WhichOneof("cause") or "", entry.announced.text
    if kind == "forfeited":
        names = [labels[id_] for id_ in (entry.forfeited.entrant, *entry.forfeited.others)]
        text = _describe_forfeit(names, by_clock=not entry.actor)
    elif kind == "status_changed":
        text = _describe_status(labels[entry.status_changed.id], entry.status_changed.status)
    elif kind == "corrected":
        names = [labels[e] for e in tournament.match(entry.corrected.match)[2].entrants]
        text = _describe_correction(names, entry.corrected)
    consequence = coded("tournament/later-annulled") if entry.corrected.annulled else ""
    return Notice(
        kind, entry.wall_time_ms, entry.actor_name, text, entry.reason, entry.index, consequence
    )


def _describe_correction(names: list[str], correction: Entry.Corrected) -> str:
    if correction.confirmed:
        return coded("tournament/confirmed", names=names)
    if correction.HasField("result"):
        return coded("tournament/corrected", names=names)
    return coded("tournament/replayed", names=names)


def _describe_forfeit(names: list[str], by_clock: bool) -> str:
    if by_clock:
        return coded("tournament/forfeit-unseated", names=names)
    if len(names) > 1:
        return coded("tournament/forfeit-together", names=names)
    return coded("tournament/forfeits", name=names[0])


def _describe_status(name: str, status: Entry.Status.ValueType) -> str:
    if status == WITHDRAWN:
        return coded("tournament/withdrawn", name=name)
    if status == DISQUALIFIED:
        return coded("tournament/disqualified", name=name)
    return coded("tournament/reinstated", name=name)
