"""How a deal is made so that neither the server nor a player can choose it."""

from collections.abc import Iterable

from matchlog.log.signing import Signer, sha256
from matchlog.v1.log_pb2 import Commitment, Signed

SEED_BYTES = 32
RANDOMNESS_BYTES = 32


def commitment_to(match_id: str, seed: bytes) -> Commitment:
    return Commitment(match_id=match_id, seed_hash=sha256(b"matchlog seed\n", seed))


def commit(signer: Signer, match_id: str, seed: bytes) -> Signed:
    return signer.sign(commitment_to(match_id, seed))


def mix_deal(seed: bytes, randomness: Iterable[bytes]) -> bytes:
    """The deal, from the server's seed and each seat's randomness in seat order."""
    return sha256(b"matchlog deal\n", seed, *randomness)
