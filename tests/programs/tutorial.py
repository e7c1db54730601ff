"""Follows docs/tutorial.md as its reader would, with this build's programs and on free ports.

Words after a block's language say what to do with it:

    file=NAME   add it to the end of that file
    varies      its numbers depend on the clock, so only the rest of its output is compared
    waits       a player, who joins and then runs beside the next block
    fails       its commands exit with an error

"Ctrl-C" in the text stops the server. With SEAWAY_UPDATE_TUTORIAL=1, output that differs is written
into the page, and the test goes on.
"""

import os
import re
import signal
import subprocess
import time

from tests.programs.conftest import BUILD, PATIENCE, SANITIZED, SOURCE

PAGE = SOURCE / "docs" / "tutorial.md"
SANITIZERS = "-fsanitize=address,undefined,float-cast-overflow" if SANITIZED else ""


def agrees(shown, printed, varies):
    """Whether a command printed what the page shows. "..." stands for any lines."""
    def lines(text):
        if varies:
            text = re.sub(r" +", " ", re.sub(r" *(\b[0-9a-f]{16}\b|-?\d[\d.]*)", " 0", text))
        return [line.rstrip() + "\n" for line in text.splitlines()]

    pattern = "".join(r"(.*\n)*" if line == "...\n" else re.escape(line) for line in lines(shown))
    return re.fullmatch(pattern, "".join(lines(printed))) is not None


class Reader:
    def __init__(self, folder):
        self.folder = folder
        self.log = folder / "server.log"
        page = PAGE.read_text()
        self.setup = re.search(r"^export .*", page, re.M)[0].replace("$PWD/build", str(BUILD))
        self.steps = {int(step[1]): step[2] for step in
                      re.finditer(r"^## (\d+)\. (.*?)(?=^## )", page, re.S | re.M)}
        self.heading = self.server = None
        self.addresses = {}  # the server's own, by those that the page names
        self.started = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.started:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
            process.communicate()

    def write_files(self, *numbers):
        for number in numbers:
            for name, text in re.findall(r"^```\w+ file=(\S+)\n(.*?)^```", self.steps[number],
                                         re.S | re.M):
                with open(self.folder / name, "a") as file:
                    file.write(text)

    def follow(self, *numbers, before_stop=lambda: None):
        for number in numbers:
            self.write_files(number)
            self.heading = f"## {number}. "
            self.follow_step(self.steps[number], before_stop)

    def follow_step(self, step, before_stop):
        waiting = []
        for found in re.finditer(r"^```(\w+)([^\n]*)\n(.*?)^```|Ctrl-C", step, re.S | re.M):
            language, words, text = found[1], (found[2] or "").split(), found[3]
            if not language:
                before_stop()
                self.server.send_signal(signal.SIGINT)
                assert self.server.wait(PATIENCE) == 0
            elif language == "console":
                for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
                    if re.match("seawayd|seaway view", command):
                        self.serve(command, shown)
                        continue
                    waiting.append((self.start(command), command, shown, words))
                    if "waits" in words:
                        self.wait_for_player()
                    while waiting and "waits" not in words:
                        self.finish(*waiting.pop())

    def start(self, command, stderr=subprocess.STDOUT):
        if re.match("seaway (ctl|watch)", command):
            command += " --server 127.0.0.1:7447"
        if command.startswith("cc "):
            command += f" -Wall -Wextra -Wpedantic -Werror {SANITIZERS}"
        command = re.sub(r"127\.0\.0\.1:744\d", lambda usual: self.addresses[usual[0]], command)
        script = f"unset SEAWAY_TOKEN; {self.setup}:$PKG_CONFIG_PATH\n{command}"
        self.started.append(subprocess.Popen(
            ["bash", "-c", script], cwd=self.folder, text=True, stdout=subprocess.PIPE,
            stderr=stderr, start_new_session=True))
        return self.started[-1]

    def serve(self, command, shown):
        self.addresses = {}
        option = "--http" if command.startswith("seaway view") else "--listen"
        command = f"exec {command} {option} 127.0.0.1:0".replace(":7448", ":0")
        with open(self.log, "w") as log:
            self.server = self.start(command, log)
        assert shown, command
        for line in shown.splitlines():
            words, _, usual = line.rpartition(" ")
            printed = self.server.stdout.readline()
            assert printed.startswith(words), printed + self.log.read_text()
            self.addresses[usual] = printed.split()[-1]

    def wait_for_player(self):
        deadline = time.monotonic() + PATIENCE
        while "as player" not in self.log.read_text() and self.started[-1].poll() is None:
            assert time.monotonic() < deadline
            time.sleep(0.02)

    def finish(self, process, command, shown, words):
        printed = process.communicate(timeout=PATIENCE)[0]
        assert (process.returncode != 0) == ("fails" in words), f"{command}\n{printed}"
        for usual, own in self.addresses.items():
            printed = printed.replace(own, usual)
        if not agrees(shown, printed, "varies" in words):
            assert os.environ.get("SEAWAY_UPDATE_TUTORIAL"), (
                f"{command} printed this; SEAWAY_UPDATE_TUTORIAL=1 puts it in the page:\n{printed}")
            printed = re.sub(r" +$", "", printed, flags=re.M)
            if shown.endswith("...\n"):
                printed = "".join(printed.splitlines(True)[:shown.count("\n") - 1]) + "...\n"
            before, heading, rest = PAGE.read_text().partition(self.heading)
            PAGE.write_text(before + heading
                            + rest.replace(f"$ {command}\n{shown}", f"$ {command}\n{printed}", 1))
