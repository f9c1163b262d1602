"""What the list of matches shows of rulings, behind a broadcast delay."""

from matchlog.log.info import seat_names
from matchlog.v1 import log_pb2 as pb
from matchlog.v1.internal_pb2 import Milestone
from matchlog.v1.log_pb2 import Nothing, Result, Ruling, SeatPlan, Substitution
from matchlog.v1.match_pb2 import STAGE_OVER, STAGE_PLAYING, STAGE_WAITING
from matchlog_services.replay.search.listing import Listing
from tests.support.stored_logs import LONG_AGO_MS, Log, person


def test_a_listing_shows_each_ruling_only_once_the_delay_has_passed(signer):
    ada, bo, cy = map(person, ("Ada", "Bo", "Cy"))
    log = Log(signer, 1, broadcast_delay_ms=60_000, tournament_id="event").seat(ada, bo)

    def order(**fields):
        log.now_ms += 1000
        log.add(actor="organizer", ruling=Ruling(name="Organizer", reason="test", **fields))

    order(substitute=Substitution(seat=1, plan=SeatPlan(person=cy)))
    order(result=Result(places=[1, 2], scores=[0, 0]))
    order(note=Nothing(), origin=pb.RULING_ORIGIN_TOURNAMENT_VOID)
    log.now_ms += 1000
    log.add(actor=ada.person_id, called=pb.Called(seat=0))
    listing = Listing(1, log.id)
    for record in log.history.records:
        listing.note(Milestone(entry=record.entry))

    def known(later_ms, person_id=""):
        info = listing.known_at(LONG_AGO_MS + later_ms, person_id)
        return info.stage, seat_names(info)[1], info.HasField("voided"), info.calling_seats

    assert known(60_999) == (STAGE_PLAYING, "Bo", False, [])
    assert known(60_999, cy.person_id) == (STAGE_PLAYING, "Cy", False, [])
    assert known(61_999) == (STAGE_WAITING, "Cy", False, [])
    assert known(62_000) == (STAGE_OVER, "Cy", True, [0])  # Released, so nothing is held back.
