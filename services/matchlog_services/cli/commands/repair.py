"""`matchlog repair`: brings back what a disk has damaged, and closes what is lost for good."""

from argparse import Namespace

from matchlog.core.errors import InputError
from matchlog.runtime.hosting.service_log import configure_logs
from matchlog_services.cli.damage_report import print_losses
from matchlog_services.cli.dispatch import CHECK_FAILED, print_error
from matchlog_services.cli.installation import installation, witnesses
from matchlog_services.cli.terminal import print_json, say, suggest
from matchlog_services.operations.backups.repair import FolderRepair, has_history, repair_nats
from matchlog_services.operations.integrity.damage import Damage, describe
from matchlog_services.operations.integrity.witnesses import Witnesses
from matchlog_services.operations.launcher.data_folder import DataFolder


async def run(arguments: Namespace) -> int:
    configure_logs("repair", "error")
    place = installation(arguments)
    journals = witnesses(arguments, place)
    if isinstance(place, DataFolder):
        damage = await _repair_folder(place, journals, arguments)
    else:
        damage = await repair_nats(place, journals, arguments.replicas)
    if arguments.json:
        print_json(damage.summary())
    else:
        if mended := damage.mended:
            say(f"Mended from the second copy: {describe(mended, in_full=True)}.", "green")
        elif not damage.needs_repair:
            say("Nothing needed mending.")
        print_losses(damage, say)
        if isinstance(place, DataFolder):
            suggest((f"matchlog up --data {place.quoted}", "play goes on from there"))
    return CHECK_FAILED if damage.broken else 0


async def _repair_folder(folder: DataFolder, journals: Witnesses, arguments: Namespace) -> Damage:
    if not has_history(folder, journals):
        raise InputError(f"there is nothing to repair in {folder.path}; pass --data or --copy")
    with folder.locked() as lock:
        repair = FolderRepair(folder, lock, journals, print_error if arguments.json else say)
        repair.prepare()
        return await repair.run(even_if_sound=await repair.is_needed())
