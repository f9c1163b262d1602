"""How long it takes to pair a Swiss round: `python -m tests.benchmarks.pairing`."""

import sys
import time

from matchlog.tournament import running
from tests.tournament.event import Event

TARGET_SECONDS = 2.0


def pairing_seconds(players=1024, table_size=2, rounds=10):
    """Processor time for each round of an event with random results, standings included."""
    event, seconds = Event(players, table_size=table_size, rounds=rounds), []
    for _ in range(rounds):
        began = time.process_time()
        event.do(running.pair)
        seconds.append(time.process_time() - began)
        assert not event.state.proposal.warnings, "a rematch was paired"
        event.do(running.start)
        event.finish_round()
    return seconds


def main():
    slowest = {size: max(pairing_seconds(table_size=size)) for size in (2, 3, 4)}
    for size, seconds in slowest.items():
        print(f"1,024 players at tables of {size}: the slowest of 10 rounds took {seconds:.2f} s")
    return int(max(slowest.values()) > TARGET_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
