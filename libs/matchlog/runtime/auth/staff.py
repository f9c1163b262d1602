"""The two identities that come with a server. Whoever holds its key can work out their tokens."""

from dataclasses import dataclass

from matchlog.log.ruling_origin import ORGANIZER_ID
from matchlog.log.signing import Signer
from matchlog.v1.matchmaking_pb2 import ROLE_HOUSE_BOT, ROLE_ORGANIZER, Role


@dataclass(frozen=True, slots=True)
class Staff:
    person_id: str
    name: str
    role: Role.ValueType

    def token(self, signer: Signer) -> str:
        return signer.derive_token("staff", self.person_id, generation=signer.generation)


ORGANIZER = Staff(ORGANIZER_ID, "Organizer", ROLE_ORGANIZER)
HOUSE_BOTS = Staff("house-bots", "Bot", ROLE_HOUSE_BOT)
