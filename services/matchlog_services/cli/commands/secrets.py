"""`matchlog secrets DIR`: the keys, passwords and certificates of an installation."""

from argparse import Namespace
from datetime import UTC, datetime, timedelta

from matchlog_services.cli.terminal import say
from matchlog_services.operations.secrets.folder import ORGANIZER_LINK, SIGNING_KEY, fill

_RENEW_WITHIN = timedelta(days=60)


def run(arguments: Namespace) -> None:
    folder = arguments.folder
    report = fill(folder, arguments.host)
    say(f"Made in {folder}: {', '.join(report.made)}." if report.made else f"{folder} is whole.")
    for name, expiry in report.expiries.items():
        if expiry - datetime.now(UTC) > _RENEW_WITHIN:
            say(f"  {name:<12} valid until {expiry:%Y-%m-%d}")
        else:
            say(f"  {name:<12} ends {expiry:%Y-%m-%d}: delete it, and run this again", "yellow")
    say(f"The organizer's link is in {folder / ORGANIZER_LINK}.")
    if SIGNING_KEY in report.made:
        say(f"Keep a copy of {SIGNING_KEY} somewhere safe: nothing can replace it.", "bold")
