"""A service's process where there is no fork server, as on macOS."""

import os

from matchlog_services.operations.launcher import forked_child
from matchlog_services.operations.launcher.children import process_group


async def test_without_forks_a_command_runs_as_python_m_matchlog(tmp_path, monkeypatch):
    monkeypatch.setattr(forked_child, "FORK_IS_SAFE", False)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "matchlog.py").write_text("print('a file that happens to have the name')")
    async with process_group() as group:
        child = forked_child.ForkedChild("bare", [], tmp_path / "log", group, os.environ)
        await child.start()
        assert (await child.next_line()).startswith("usage: matchlog")
        assert await child.process.wait() == 2
