"""The parts of the limits that do no I/O: addresses, counters, and the sizes of gRPC messages."""

import random
from ipaddress import ip_network

import pytest

from matchlog.runtime.hosting.limits import Limits
from matchlog_services.gateway.proxy.addresses import behind_proxies, counted_as, read_address
from matchlog_services.gateway.proxy.grpc_meter import FILLER, MessageMeter
from matchlog_services.gateway.quotas import REMEMBERED, OverLimit, Quotas

PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
DATA, HEADERS, RST_STREAM, PING = 0, 1, 3, 6
LONGEST = (320 << 10) - 1


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "counted"),
    [
        ("192.0.2.1", ["198.51.100.1"], "192.0.2.1"),
        ("::ffff:192.0.2.1", [], "192.0.2.1"),
        ("2001:db8:1:2:3:4:5:6", [], "2001:db8:1:2::/64"),
        ("fe80::1%eth0", [], "fe80::/64"),
        ("10.0.0.1", [], "10.0.0.1"),
        ("10.0.0.1", ["203.0.113.9, 198.51.100.1"], "198.51.100.1"),
        ("::ffff:10.0.0.1", ["203.0.113.9", "198.51.100.1:443,10.0.0.2"], "198.51.100.1"),
        ("10.0.0.1", ["[2001:db8::1]:443"], "2001:db8::/64"),
        ("10.0.0.1", ["198.51.100.1, unknown, 10.0.0.2"], "10.0.0.2"),
    ],
)
def test_only_a_trusted_proxy_is_believed(peer, forwarded_for, counted):
    client = behind_proxies(read_address(peer), forwarded_for, [ip_network("10.0.0.0/8")])
    assert counted_as(client) == counted


def test_a_rate_forgets_only_whoever_was_seen_longest_ago():
    sign_ups = Quotas(Limits(sign_ups_per_hour=1)).sign_ups
    for number in range(REMEMBERED + 1):
        sign_ups.spend(str(number))
    with pytest.raises(OverLimit) as caught:
        sign_ups.spend("1")
    assert 3000 < caught.value.retry_seconds <= 3600
    sign_ups.spend("0")


def frame(kind, stream, payload=b"", flags=0):
    return len(payload).to_bytes(3) + bytes([kind, flags]) + stream.to_bytes(4) + payload


def message(body):
    return b"\0" + len(body).to_bytes(4) + body


def conversation(streams, seed):
    """Each stream's bytes in frames of any size, mixed with the others' and with pings."""
    chance, left = random.Random(seed), dict(streams)
    frames = [frame(HEADERS, stream, b"head") for stream in streams]
    while left:
        stream, size = chance.choice(list(left)), chance.choice([0, 1, 1, 2, 3, 900, 16384])
        frames += [frame(DATA, stream, left[stream][:size]), frame(PING, 0, bytes(8))]
        left[stream] = left[stream][size:]
        if not left[stream]:
            del left[stream]
    return PREFACE + b"".join(frames)


def passed(meter, sent, seed, may_be_long):
    chance, result, held, at = random.Random(seed), bytearray(), bytearray(), 0
    while at < len(sent) or held:
        size = chance.choice([1, 2, 7, 5000])
        held, at = held + sent[at : at + size], at + size
        count = meter.follow(held)
        result += held[:count]
        if held := held[count:]:
            meter.decide(may_be_long=may_be_long)
    return result


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("may_be_long", [False, True])
def test_only_a_long_message_is_changed_however_it_is_split(seed, may_be_long):
    body = random.Random(seed).randbytes(LONGEST)
    long = message(body + b"!") + message(b"next")
    cut = message(FILLER * LONGEST).ljust(len(long), FILLER)
    streams = {1: message(b"") + message(b"act") * 9, 3: message(body), 5: message(b"x") + long}
    expected = streams if may_be_long else {**streams, 5: message(b"x") + cut}
    sent = conversation(streams, seed)
    assert passed(MessageMeter(), sent, seed, may_be_long) == conversation(expected, seed)


def test_a_message_is_counted_from_its_length_until_it_ends_in_any_way():
    meter, whole = MessageMeter(), message(bytes(100_000))
    meter.follow(bytearray(PREFACE))
    for stream, ending in [
        (1, frame(DATA, 1, whole[10:])),
        (3, frame(RST_STREAM, 3, bytes(4))),
        (5, frame(DATA, 5, b"x", flags=1)),
    ]:
        meter.follow(bytearray(frame(HEADERS, stream) + frame(DATA, stream, whole[:10])))
        assert meter.unfinished_bytes > 100_000
        meter.follow(bytearray(ending))
        assert meter.unfinished_bytes == 0
