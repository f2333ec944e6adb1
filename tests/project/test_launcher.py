"""The launcher for macOS and Linux, run with stand-ins for Python, uv and uv's installer."""

import shutil
import subprocess
import sys

import pytest
from support.paths import ROOT

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it is a shell script")
LAUNCHER = "Start Gambeson.command"
PLAIN_TOOLS = ("sh", "dirname", "rm", "cmp", "cp", "mkdir")
LOGS = '#!/bin/sh\necho "{name} $*" >> "$HOME/log"\n'
MAKES_A_PYTHON = (
    'case "$*" in *venv*) mkdir -p .program/bin; cp "$HOME/installed" .program/bin/python;; esac\n'
)
FAILS_OFFLINE = 'case "$*" in *install*) [ ! -f "$HOME/offline" ];; esac\n'
STAND_INS = {
    "installed": LOGS.format(name="python") + FAILS_OFFLINE,
    "python3": LOGS.format(name="python3") + MAKES_A_PYTHON,
    "uv": LOGS.format(name="uv") + MAKES_A_PYTHON + FAILS_OFFLINE,
    "curl": '#!/bin/sh\necho \'mkdir -p "$HOME/.local/bin"; cp "$HOME/uv" "$HOME/.local/bin"\'\n',
}
SERVES = "python -m gambeson serve"


class Computer:
    """A home folder, a PATH of its own, and an unzipped download in a folder with spaces in its name."""

    def __init__(self, home):
        self.home, self.tools, self.folder = home, home / "tools", home / "My games" / "Gambeson (1)"
        self.tools.mkdir()
        self.folder.mkdir(parents=True)
        for tool in PLAIN_TOOLS:
            (self.tools / tool).symlink_to(shutil.which(tool))
        for name, script in STAND_INS.items():
            (home / name).write_text(script)
            (home / name).chmod(0o755)
        # The launcher also looks in the usual places, which must not lead it to this computer's own tools.
        script = (ROOT / LAUNCHER).read_text().replace(":/opt/homebrew/bin:/usr/local/bin", "")
        (self.folder / LAUNCHER).write_text(script)
        (self.folder / "pyproject.toml").write_text("version = 1")

    def has(self, tool):
        shutil.copy(self.home / tool, self.tools)

    def start(self, typed=""):
        """Run the launcher, and return its exit code, what it said, and the commands that it ran."""
        log = self.home / "log"
        log.write_text("")
        environment = {"HOME": str(self.home), "PATH": str(self.tools)}
        command = [self.tools / "sh", self.folder / LAUNCHER]
        done = subprocess.run(
            command, input=typed, env=environment, capture_output=True, text=True, check=False
        )
        return done.returncode, done.stdout, log.read_text().splitlines()


@pytest.fixture
def computer(tmp_path):
    return Computer(tmp_path)


@pytest.mark.parametrize(
    ("tool", "installs"),
    [("uv", "uv pip install --python .program/bin/python -e ."), ("python3", "python -m pip install -e .")],
)
def test_it_installs_once_and_again_for_a_newer_download(computer, tool, installs):
    computer.has(tool)
    code, _, ran = computer.start()
    assert code == 0 and ran[-2:] == [installs, SERVES]
    assert computer.start()[2] == [SERVES]
    (computer.folder / "pyproject.toml").write_text("version = 2")
    assert computer.start()[2][-2:] == [installs, SERVES]


def test_with_neither_it_asks_before_installing_uv(computer):
    computer.has("curl")
    code, said, ran = computer.start("\n\n")
    assert (
        code == 1 and "Nothing was installed" in said and not ran and not (computer.home / ".local").exists()
    )
    code, said, ran = computer.start("y\n")
    assert code == 0 and "May I install uv" in said and ran[-1] == SERVES


def test_a_setup_that_fails_says_so_and_is_done_again(computer):
    computer.has("uv")
    (computer.home / "offline").touch()
    code, said, ran = computer.start("\n")
    assert code == 1 and "could not be set up" in said and "Press Enter" in said and SERVES not in ran
    (computer.home / "offline").unlink()
    assert [command.split()[1] for command in computer.start()[2]] == ["venv", "pip", "-m"]


def test_a_launcher_on_its_own_says_to_unzip(computer):
    (computer.folder / "pyproject.toml").unlink()
    code, said, _ = computer.start("\n")
    assert code == 1 and "Unzip the whole download" in said


def test_the_launcher_for_windows_has_the_line_ends_that_command_prompt_needs():
    script = (ROOT / "Start Gambeson.bat").read_bytes()
    assert script.count(b"\n") == script.count(b"\r\n") > 0
