"""A history remembers where it was last asked for, which must never change an answer."""

from random import Random

from matchlog.log.history import History
from matchlog.log.updates import updates_after
from tests.support.matches import DRAFT, ENDLESS_VOLT
from tests.support.stored_logs import Log, person


def test_the_newest_updates_are_the_same_whatever_was_asked_before(signer):
    log = Log(signer, "followed", options=ENDLESS_VOLT).seat(person("Ada"), person("Bo"))
    history, random, answers = log.history, Random(1), []
    while len(history) < 40:
        seat = random.randrange(2)
        legal = history.head.position.legal(seat)
        log.act(seat, str(random.choice(legal)) if legal and random.random() < 0.5 else DRAFT)
        for audience in random.choices([0, 1, None], k=2):
            newest = history.head.newest_update[audience]
            after = max(0, newest - random.randint(1, 3))
            answers.append((audience, after, newest, list(updates_after(history, audience, after))))

    fresh = History.read(history.entries)
    whole = {audience: list(updates_after(fresh, audience, 0)) for audience in (0, 1, None)}
    for audience, after, newest, updates in answers:
        assert updates == whole[audience][after:newest]
