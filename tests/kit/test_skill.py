"""Every command that the skill shows, run in the order in which it is shown."""

import re
import shutil
import subprocess

import pytest
from conftest import CLEAN, SKILL

PAGES = [SKILL / "SKILL.md", *sorted(SKILL.glob("references/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_of_a_page_succeed(server, tmp_path, page):
    shutil.copytree(SKILL / "scripts", tmp_path / "scripts")
    blocks = "".join(re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL))
    commands = re.split(r"\n(?=\S)", blocks.replace("http://127.0.0.1:5003", server.url))
    printed = {}
    assert blocks
    for command in commands:
        command = command.replace("GAME", printed.get("game", "")).replace("TOKEN", printed.get("white token", ""))
        command = command.replace("MATCH", printed.get("match", "")).replace("KEY", printed.get("a key", ""))
        command = command.replace("curl -s", "curl -s --fail-with-body")
        env = CLEAN | {"CHESS_API": server.url}
        done = subprocess.run(command, shell=True, cwd=tmp_path, env=env, capture_output=True, text=True, check=False)
        assert (done.returncode, done.stderr) == (0, ""), command + done.stdout
        printed |= dict(re.findall(r"^([\w ]+): (\w+)$", done.stdout, re.MULTILINE))


def test_the_skill_is_short_and_names_each_reference():
    text = PAGES[0].read_text()
    assert re.match(rf"---\nname: {SKILL.name}\ndescription: .{{1,1024}}\n---\n", text)
    assert len(text.splitlines()) < 150
    assert {SKILL / link for link in re.findall(r"\]\((.*?)\)", text)} == set(PAGES[1:])
