"""How long it takes to pair a Swiss round."""

import time

from matchlog.tournament.commands import directing
from tests.libs.tournament.event import Event


def pairing_seconds(players=1024, table_size=2, rounds=10):
    """Processor time for each round of an event with random results, standings included."""
    event, seconds = Event(players, table_size=table_size, rounds=rounds), []
    for _ in range(rounds):
        began = time.process_time()
        event.do(directing.pair)
        seconds.append(time.process_time() - began)
        assert not event.state.proposal.warnings, "a rematch was paired"
        event.do(directing.start)
        event.finish_round()
    return seconds


def run():
    print("The slowest of ten Swiss rounds for 1,024 players (goal: under 2 CPU seconds)")
    for size in (2, 3, 4):
        print(f"  tables of {size}  {max(pairing_seconds(table_size=size)):.2f} s")
    return {}
