"""Compares clocks with NATS's, which stamps each message that it stores."""

from nats.js.api import RawStreamMsg

from matchlog_services.operations.doctor.findings import Finding, ok, problem

SKEW_MS = 2000
"""The threshold of an outage. With more skew, a match that changes replica pauses or loses time."""


def stored_ms(message: RawStreamMsg) -> int:
    assert message.time
    return int(message.time.timestamp() * 1000)


def check_skew(whose: str, ahead_ms: int) -> Finding:
    if abs(ahead_ms) <= SKEW_MS:
        return ok("clocks", f"{whose} agrees with NATS")
    how = f"{abs(ahead_ms) / 1000:.1f} s {'ahead of' if ahead_ms > 0 else 'behind'}"
    return problem("clocks", f"{whose} is {how} NATS", "have every machine set its clock by NTP")
