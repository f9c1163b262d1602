"""The four complaints in docs/disputes.md print what the comments under their commands say."""

import re

import pytest

from tests.support.harness import ROOT, matchlog

DOCS = ROOT / "docs"
EXAMPLES = DOCS / "examples/disputes"
SHOWN = re.findall(
    r"^matchlog (.*)\n((?:# .*\n)+)", (DOCS / "disputes.md").read_text(), re.MULTILINE
)


@pytest.mark.parametrize(("command", "comments"), SHOWN, ids=[command for command, _ in SHOWN])
def test_the_command_prints_what_the_page_says(command, comments, tmp_path):
    key = (EXAMPLES / "key.txt").read_text()
    printed = matchlog(*command.split(), home=tmp_path, cwd=EXAMPLES, MATCHLOG_KEY=key).stdout
    for comment in comments.splitlines():
        assert comment.removeprefix("# ") in printed
