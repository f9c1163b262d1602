"""The compiled ChaCha20 against OpenSSL's, and the draws that are made from it."""

import random
import struct
from collections import Counter

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms

from matchlog.core import Chance

DEAL = bytes(range(32))
WORD = 1 << 32


def openssl_words(deal, purpose, index):
    """The key stream from block 0, with the purpose and the index as the nonce."""
    counter_and_nonce = struct.pack("<4I", 0, purpose, index, 0)
    stream = Cipher(algorithms.ChaCha20(deal, counter_and_nonce), mode=None).encryptor()
    while True:
        yield from struct.unpack("<16I", stream.update(bytes(64)))


def fair_draw(words, bound):
    return next(word for word in words if word >= WORD % bound) % bound


@pytest.mark.parametrize("bound", [1, 2, 6, 1000, WORD // 2 + 1, WORD - 1])
def test_draws_are_openssls_key_stream_without_the_unfair_words(bound):
    rng = random.Random(bound)
    for purpose, index in [(0, 0), (1, 0), (0, 1), (WORD - 1, WORD - 1)]:
        deal = rng.randbytes(32)
        chance, words = Chance(deal, purpose, index), openssl_words(deal, purpose, index)
        drawn = [chance.below(bound) for _ in range(500)]
        assert drawn == [fair_draw(words, bound) for _ in range(500)]


def test_a_shuffle_is_fisher_yates_from_the_last_item_down():
    words, expected = openssl_words(DEAL, 3, 0), list(range(52))
    for last in range(51, 0, -1):
        chosen = fair_draw(words, last + 1)
        expected[last], expected[chosen] = expected[chosen], expected[last]
    assert Chance(DEAL, 3).shuffled(range(52)) == expected


def test_every_order_is_about_as_likely():
    orders = Counter(tuple(Chance(DEAL, 0, index).shuffled("abc")) for index in range(6000))
    assert len(orders) == 6
    assert all(880 < count < 1120 for count in orders.values())


@pytest.mark.parametrize("deal", [b"", bytes(31), bytes(33), None])
def test_a_deal_of_another_size_never_reaches_c(deal):
    with pytest.raises(ValueError, match="32 bytes"):
        Chance(deal, 0)


@pytest.mark.parametrize(
    ("bound", "error"), [(0, ValueError), (-1, OverflowError), (WORD, OverflowError)]
)
def test_a_bound_out_of_range_is_refused_rather_than_wrapped(bound, error):
    with pytest.raises(error):
        Chance(DEAL, 0).below(bound)
