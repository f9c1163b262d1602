# cython: boundscheck=False, wraparound=False, cdivision=True, binding=True
"""ChaCha20 (RFC 8439) as a source of chance. docs/log-format.md gives the exact use.

It is written out here because steps draw without the GIL; the tests compare it with OpenSSL's.
"""

from libc.string cimport memcpy


cdef int read_deal(Deal* deal, bytes key) except -1:
    if key is None or len(key) != DEAL_BYTES:
        raise ValueError(f"a deal is {DEAL_BYTES} bytes")
    cdef int word
    for word in range(DEAL_WORDS):
        deal.key[word] = little_endian(<const uint8_t*>key + 4 * word)
    return 0


cdef bytes bytes_of(const Deal* deal):
    cdef int place
    return bytes([deal.key[place // 4] >> place % 4 * 8 & 0xFF for place in range(DEAL_BYTES)])


cdef void open_stream(
    Stream* stream, const Deal* deal, uint32_t purpose, uint32_t index
) noexcept nogil:
    cdef int word
    for word in range(4):
        stream.state[word] = little_endian(<const uint8_t*>b"expand 32-byte k" + 4 * word)
    memcpy(&stream.state[4], deal.key, DEAL_BYTES)
    stream.state[12] = 0
    stream.state[13] = purpose
    stream.state[14] = index
    stream.state[15] = 0
    stream.used = 16


cdef uint32_t draw_below(Stream* stream, uint32_t bound) noexcept nogil:
    # Words below 2**32 % bound are passed over, or small results would be likelier. The first
    # test only saves a division.
    cdef uint32_t word = next_word(stream)
    while word < bound and word < (<uint32_t>0 - bound) % bound:
        word = next_word(stream)
    return word % bound


cdef void shuffle(Stream* stream, uint8_t* items, int count) noexcept nogil:
    cdef int last, chosen
    for last in range(count - 1, 0, -1):
        chosen = draw_below(stream, last + 1)
        items[last], items[chosen] = items[chosen], items[last]


cdef inline uint32_t little_endian(const uint8_t* data) noexcept nogil:
    return data[0] | <uint32_t>data[1] << 8 | <uint32_t>data[2] << 16 | <uint32_t>data[3] << 24


cdef inline uint32_t rotate(uint32_t word, int bits) noexcept nogil:
    return word << bits | word >> (32 - bits)


cdef inline void quarter_round(uint32_t* x, int a, int b, int c, int d) noexcept nogil:
    x[a] += x[b]
    x[d] = rotate(x[d] ^ x[a], 16)
    x[c] += x[d]
    x[b] = rotate(x[b] ^ x[c], 12)
    x[a] += x[b]
    x[d] = rotate(x[d] ^ x[a], 8)
    x[c] += x[d]
    x[b] = rotate(x[b] ^ x[c], 7)


cdef void next_block(Stream* stream) noexcept nogil:
    cdef uint32_t x[16]
    cdef int word
    memcpy(x, stream.state, sizeof(x))
    for _ in range(10):
        quarter_round(x, 0, 4, 8, 12)
        quarter_round(x, 1, 5, 9, 13)
        quarter_round(x, 2, 6, 10, 14)
        quarter_round(x, 3, 7, 11, 15)
        quarter_round(x, 0, 5, 10, 15)
        quarter_round(x, 1, 6, 11, 12)
        quarter_round(x, 2, 7, 8, 13)
        quarter_round(x, 3, 4, 9, 14)
    for word in range(16):
        stream.block[word] = x[word] + stream.state[word]
    stream.state[12] += 1
    stream.used = 0


cdef inline uint32_t next_word(Stream* stream) noexcept nogil:
    if stream.used == 16:
        next_block(stream)
    stream.used += 1
    return stream.block[stream.used - 1]


cdef class Chance:
    """One stream of a deal, for games in plain Python. Compiled games draw the same numbers.

    Give each purpose (a deck, a reshuffle) a stream of its own, so that one more draw for one
    purpose shifts no other.
    """

    cdef Stream stream

    def __init__(self, bytes deal, uint32_t purpose, uint32_t index=0):
        cdef Deal key
        read_deal(&key, deal)
        open_stream(&self.stream, &key, purpose, index)

    def below(self, uint32_t bound):
        """A number from 0 to bound - 1, each as likely."""
        if bound == 0:
            raise ValueError("there is no number from 0 to -1")
        return draw_below(&self.stream, bound)

    def shuffled(self, items):
        """The items in a new order, each order as likely."""
        order = list(items)
        for last in range(len(order) - 1, 0, -1):
            chosen = draw_below(&self.stream, last + 1)
            order[last], order[chosen] = order[chosen], order[last]
        return order
