"""Real logs that are written with no server and then stored in bulk, as a platform's past."""

from functools import cache
from random import Random

import msgspec

from matchlog.core import find_game, open_table
from matchlog.core.game import deal_from_seed
from matchlog.log.history import History
from matchlog.log.identifiers import derive_match_id
from matchlog.log.recorder import NO_RANDOMNESS
from matchlog.log.statements import opening
from matchlog.runtime.messaging.subjects import MATCH_LOGS
from matchlog.v1.log_pb2 import Action, Entry, Joined, Person, SeatPlan

LONG_AGO_MS = 1_700_000_000_000
_UNACKNOWLEDGED = 500


def person(name, bot=False):
    return Person(person_id=derive_match_id("p", name, "")[2:], name=name, bot=bot)


@cache
def _table(game, players, options_json):
    return open_table(find_game(game), players, msgspec.json.decode(options_json))


class Log:
    """A match that has been opened. `now_ms` is the wall time of its next entry."""

    def __init__(
        self, signer, label, game="volt", plans=2, options=None, now_ms=LONG_AGO_MS, **opened
    ):
        plans = [SeatPlan()] * plans if isinstance(plans, int) else plans
        table = _table(game, len(plans), msgspec.json.encode(options or {}))
        self.id = derive_match_id(game, "stored", str(label))
        self.history, self.now_ms, self.stored = History(), now_ms, 0
        seed = deal_from_seed(Random(self.id).getrandbits(32))
        entry = Entry(wall_time_ms=now_ms, opened=opening(signer, self.id, table, seed, plans))
        entry.opened.MergeFrom(type(entry.opened)(**opened))
        self._append(entry)

    def seat(self, *people):
        for seat, one in enumerate(people):
            joined = Joined(seat=seat, name=one.name, bot=one.bot, randomness=NO_RANDOMNESS)
            self.add(actor=one.person_id, joined=joined)
        return self

    def act(self, seat, text):
        holder = self.history.head.info.seats[seat].person.person_id
        request_id = str(len(self.history))
        return self.add(actor=holder, request_id=request_id, action=Action(seat=seat, text=text))

    def add(self, **fields):
        entry = self.history.head.stamp(self.now_ms)
        entry.MergeFrom(Entry(**fields))
        self._append(entry)
        while due := self.history.head.due(self.now_ms):
            self._append(due)
        return self

    def _append(self, entry):
        entry.writer = "stored"
        self.history.commit(self.history.propose(entry))


def long_heist(signer, entries):
    """Magic Maze, in which four players move at random twice a second, and then give up."""
    log = Log(signer, "long", "magic-maze", 4, {"scenario": 7, "sand_seconds": 100_000})
    log.seat(*map(person, ["Ada", "Bo", "Cy", "Di"]))
    match, random = log.history.head, Random(entries)
    while len(log.history) < entries - 2:
        seat, now_ms = random.randrange(4), match.time_at(log.now_ms)
        if legal := match.position.legal(seat):
            action, trial = random.choice(legal), match.position.copy()
            trial.act(seat, action, now_ms)
            # Turning the sand timer would leave too little time.
            if not trial.result and (trial.deadline_ms or 0) >= now_ms + 500 * entries:
                log.act(seat, str(action))
                log.now_ms += 500
    return log.act(0, "resign")


async def store(bus, *logs):
    """Stores what is new in each. Returns the sequence of the last entry."""
    messages = []
    for log in logs:
        subject = MATCH_LOGS.subject(log.id)
        messages += ((subject, record.data) for record in log.history.records[log.stored :])
        log.stored = len(log.history)
    return await publish(bus, messages)


async def publish(bus, messages):
    """In order. Waiting for one acknowledgement now and then keeps the server from dropping any."""
    for number, (subject, data) in enumerate(messages, 1):
        if number % _UNACKNOWLEDGED and number < len(messages):
            await bus.connection.publish(subject, data)
        else:
            acknowledged = await bus.js.publish(subject, data, timeout=60)
    return acknowledged.seq
