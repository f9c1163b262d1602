"""`matchlog fork MATCH --at N`: a new match that shares the first entries of an old one."""

from argparse import Namespace

from matchlog.core.catalog import find_game
from matchlog.log.audit import audit
from matchlog.v1.match_pb2 import STAGE_OVER
from matchlog_services.cli.commands.new import print_how_to_join
from matchlog_services.cli.inputs import connect, load_export, match_id_of, read_bots
from matchlog_services.cli.terminal import match_json, print_json, say, suggest


async def run(arguments: Namespace) -> None:
    match_id, export = match_id_of(arguments.match), b""
    if not match_id:
        export = await load_export(arguments.match, arguments)
        audit(export).history.at(arguments.at)  # Fail on a bad --at before importing.
    async with connect(arguments) as client:
        parent = await (client.get_match(match_id) if match_id else client.import_match(export))
        bots = read_bots(find_game(parent.game), arguments.bot, len(parent.seats))
        info = await client.fork(
            parent.match_id,
            arguments.at,
            bots=bots,
            bot_pace_ms=arguments.pace,
            replace=arguments.replace,
            deal_afresh=arguments.deal_afresh,
        )
    stop = {"entry": info.rerun_stop.index, "reason": info.rerun_stop.reason}
    if arguments.json:
        print_json(match_json(info) | {"stopped": stop if info.HasField("rerun_stop") else None})
        return
    say(f"{info.match_id} is {parent.match_id} up to entry {info.forked_at}.", "bold")
    if info.HasField("rerun_stop"):
        say(
            f"The old actions were played again, up to its entry {stop['entry']}: {stop['reason']}."
        )
    elif arguments.replace:
        say("All the later actions were still legal, and were played again.")
    if info.stage == STAGE_OVER:
        suggest((f"matchlog diff {parent.match_id} {info.match_id}", "how it ends otherwise"))
    else:
        say("It goes on when every seat is taken.")
        print_how_to_join(info, arguments)
