"""`matchlog key`: shows the server's public keys, gives it a new one, or renews its own tokens."""

from argparse import Namespace
from pathlib import Path

from matchlog.core.errors import InputError
from matchlog.log.signing import Signer
from matchlog.runtime.auth.staff import HOUSE_BOTS, ORGANIZER
from matchlog_services.cli.inputs import connect, data_folder
from matchlog_services.cli.terminal import print_json, say


async def run(arguments: Namespace) -> None:
    shows_tokens = arguments.tokens or arguments.renew_tokens
    tokens = {}
    if arguments.key or arguments.rotate or shows_tokens:
        signer = _from_file(arguments)
        keys = signer.public_keys
        if shows_tokens:
            tokens["organizer_token"] = ORGANIZER.token(signer)
            tokens["bots_token"] = HOUSE_BOTS.token(signer)
    else:
        async with connect(arguments) as client:
            keys = await client.public_keys()
    current, *earlier = (key.hex() for key in keys)
    if arguments.json:
        print_json({"current": current, "earlier": earlier, **tokens})
        return
    say(f"{current}  signs new matches")
    for key in earlier:
        say(f"{key}  signs only the matches that it opened", "dim")
    if tokens:
        say(f"{tokens['organizer_token']}  is the organizer's token")
        say(f"{tokens['bots_token']}  is the house bots' token")
    if arguments.renew_tokens:
        say("The earlier tokens end when the server starts with this key file.", "bold")


def _from_file(arguments: Namespace) -> Signer:
    if arguments.key and arguments.data:
        raise InputError("pass --key or --data, not both")
    if arguments.key:
        return _changed(arguments.key, arguments)
    folder = data_folder(arguments)
    if not folder.key_file.exists():
        purpose = " to rotate" if arguments.rotate else ""
        raise InputError(f"there is no key{purpose} in {folder.path}")
    if not (arguments.rotate or arguments.renew_tokens):
        return folder.signer()
    with folder.locked():
        return _changed(folder.key_file, arguments)


def _changed(path: Path, arguments: Namespace) -> Signer:
    signer = stored = Signer.load(path)
    if arguments.rotate:
        signer = signer.rotated()
    if arguments.renew_tokens:
        signer = signer.with_new_tokens()
    if signer is not stored:
        signer.save(path)
    return signer
