"""Turns matches and searches into words for SQLite's full-text index.

Every filter is a word, so any mix of them is an intersection that is read newest first, only as far
as the page goes. A name is its runs of one to three letters. Words are in hexadecimal, so that
nobody's text is ever read as a query.
"""

from matchlog.v1.replay_pb2 import ListMatchesRequest
from matchlog_services.replay.search.listing import Listing, folded, searchable_names

_RUN = 3
_MOST_RUNS, _MOST_STAGES = 40, 8


def terms_of(listing: Listing, stage: int) -> str:
    info, names = listing.info, searchable_names(listing.info)
    runs = {names[at : at + size] for size in range(1, _RUN + 1) for at in range(len(names))}
    terms = [_term("g", info.game), _term("f", info.parent_id), _term("s", str(stage))]
    terms += (_term("p", person_id) for person_id in listing.people)
    terms += (_term("n", run) for run in runs if "\n" not in run)
    return " ".join(sorted(terms))


def query_for(request: ListMatchesRequest) -> str:
    """Empty if nothing is filtered. It can match a name falsely, so check the name as well."""
    filters = {"g": request.game.lower(), "f": request.parent_id, "p": request.person_id}
    parts = [_term(kind, value) for kind, value in filters.items() if value]
    if name := folded(request.player):
        starts = range(max(1, len(name) - _RUN + 1))[:_MOST_RUNS]
        parts += (_term("n", name[at : at + _RUN]) for at in starts)
    if stages := sorted(set(request.stages))[:_MOST_STAGES]:
        parts.append(f"({' OR '.join(_term('s', str(stage)) for stage in stages)})")
    return " AND ".join(parts)


def _term(kind: str, value: str) -> str:
    return kind + value.encode().hex()
