"""Rules in several files: `require`."""

import signal

import pytest

from conftest import seaway
from test_rules import simulate, wait_for


@pytest.fixture
def game(world, tmp_path):
    """game(script, name=text...) writes a script and its modules, and returns the world's path."""

    def write(script, **modules):
        for name, text in {"game": script, **modules}.items():
            file = tmp_path / "rules" / f"{name.replace('__', '/')}.lua"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
        return world("rules: rules/game.lua\n")

    return write


def test_a_module_runs_once_and_its_lines_are_its_own(game):
    done = simulate(game(
        "local helm = require 'crew.helm'\n"
        "seaway.on('tick', function() error('in the script') end)\n"
        "seaway.on('start', function() print(helm == require 'crew.helm', require 'guns') end)\n"
        "seaway.on('start', function() require 'late' end)",
        crew__helm="require 'guns'\nseaway.on('tick', function() error('at the helm') end)\n"
                   "seaway.on('start', function() while true do end end) return {}",
        guns="\ufeffprint(...)\nseaway.remove(999999)", late=""), 2)
    for line in ["guns.lua:1: guns", "game.lua:3: true true", "crew/helm.lua:3: stopped",
                 "guns.lua:2: remove was refused", 'game.lua:4: require: "late" is new',
                 "game.lua:2: in the script", "crew/helm.lua:2: at the helm"]:
        assert done.stderr.count(f": {line}") == 1, done.stderr
    assert len(done.stderr.splitlines()) == 7


@pytest.mark.parametrize("script, module, cause", [
    ("\nrequire 'absent'", "", "rules/absent.lua: "),
    ("require 'a'", "\n\nlocal = 1", "a.lua:3: "),
    ("require 'a'", "\nerror({})", "a.lua:2: an error that is a table"),
    ("require 'a'", "\x1bLua", "a.lua:1: it is bytecode"),
    ("require 'a'", "\nrequire 'a'", "a.lua:2: require: a.lua requires itself"),
    ("require 'a'", " " * (2**20 - 10), "a.lua: rules may have 256 modules, and 1 MB in all"),
    ("require 'a.lua'", "", 'leave ".lua" out'),
    *[(f"require '{name}'", "", "game.lua:1: require: a module's name is")
      for name in ["", ".a", "..a", "a.", "../rules/a", "b/a", "a\\0", "a" * 56]],
], ids=range(15))
def test_a_module_that_does_not_load_is_refused(game, script, module, cause):
    assert cause in seaway("check", game(script, a=module, b__a=""), status=2).stderr


def test_modules_are_recorded_and_reloaded_with_the_script(game, daemon, tmp_path):
    file = tmp_path / "run.swr"
    script = "local word = require 'a.word' seaway.on('start', function() print(word) end)"
    path = game(script, a__word="return 'first'")
    server = daemon(path, "--record", file)
    game(script, a__word="return +")
    refusal = seaway("ctl", "reload", "--server", server.address, status=4)
    assert "a/word.lua:1: " in refusal.stderr
    game(script, a__word="return require 'b'", b="return 'second'")
    seaway("ctl", "reload", "--server", server.address)
    wait_for(server, "game.lua:1: second")
    assert server.stop() == 0

    server = daemon(path, "--record", file, "--continue")
    wait_for(server, "game.lua:1: second")
    assert "is not what the session ran" not in server.log()
    server.stop(signal.SIGKILL)

    game(script, b="return 'third'")
    server = daemon(path, "--record", file, "--continue")
    wait_for(server, "game.lua:1: second")
    assert "is not what the session ran" in server.log()
    seaway("ctl", "reload", "--server", server.address)
    wait_for(server, "game.lua:1: third")
    assert server.stop() == 0

    for each in tmp_path.glob("rules/**/*.lua"):
        each.unlink()
    wait_for(daemon("--resume", file), "game.lua:1: third")
