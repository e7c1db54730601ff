"""Lua rules, in seaway simulate and in the daemon."""

import re
import signal
import time
import urllib.request

import pytest

from conftest import PATIENCE, SOURCE, run, seaway, seaway_json

WORLD = """rules: game.lua
water: [{name: sea, kind: ocean}]
models:
  crate:
    shapes: [{box: [1, 1, 1]}]
    density: 0.5
    channels: [{name: trigger, kind: button}, {name: aim, kind: angle}]
bodies: [{model: crate, name: first, at: [0, 0, 0]}]
"""


@pytest.fixture
def game(world, tmp_path):
    """game(script) writes a script beside a world, and returns the world's path."""

    def write(script):
        (tmp_path / "game.lua").write_text(script)
        return world(WORLD)

    return write


def simulate(path, ticks, *more):
    return seaway("simulate", path, "--ticks", ticks, *more)


def printed(done):
    return re.findall(r"^tick \d+: \w+\.lua:\d+: (.*)", done.stderr, re.M)


def wait_for(server, text):
    deadline = time.monotonic() + PATIENCE
    while text not in server.log():
        assert time.monotonic() < deadline, server.log()
        time.sleep(0.02)


@pytest.mark.parametrize("script", ["library.lua", "bindings.lua"])
def test_a_script_of_assertions_passes(game, script):
    done = simulate(game(""), 130, "--rules", SOURCE / "tests" / "rules" / script)
    assert printed(done) == ["passed"] and "warning" not in done.stderr, done.stderr


RUNAWAYS = [
    "while true do end",
    "while true do pcall(function() while true do end end) end",
    "xpcall(function() while true do end end, function() while true do end end)",
    "xpcall(error, function() while true do end end)",
    "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
    "coroutine.wrap(function() local x <close> = setmetatable({}, {__close = function()"
    " while true do end end}) while true do end end)()",
    "local x <close> = setmetatable({}, {__close = function() while true do end end})",
    "table.sort({1, 2, 3}, function() while true do end end)",
    "string.find(('a'):rep(40), ('a*'):rep(20) .. 'b')",
    "(('a'):rep(1e5)):gsub('.-b', '')",
    "string.rep('', math.maxinteger)",
    "string.rep('x', 1e10)",
    "table.move({}, 1, 1e15, 2)",
    "table.insert(setmetatable({}, {__len = function() return 1e15 // 1 end}), 1, 0)",
    "local t, s = {}, ('x'):rep(1e6) for i = 1, 1e4 do t[i] = s end table.concat(t)",
    "local s = 'x' while true do s = s .. s end",
    "local t = {} while true do t[#t + 1] = {} end",
    "while true do seaway.spawn{model = 'crate'} seaway.after(1, print) end",
    "local function f() return 1 + f() end f()",
    "setmetatable({}, {__gc = function() while true do end end})",
    "io.open('game.lua')",
    "error({})",
]


def test_a_runaway_costs_its_own_call(game):
    lines = [f"seaway.after({i + 1} / 60, function()\n{each}\nend)"
             for i, each in enumerate(RUNAWAYS)]
    path = game("\n".join(lines) + "\nlocal n = 0 seaway.on('tick', function(tick) n = n + 1\n"
                "if tick == 100 then print(n, #seaway.bodies()) end end)")
    done = simulate(path, 100)
    faults = re.findall(r"^warning: tick (\d+): game.lua:(\d+): ", done.stderr, re.M)
    assert faults == [(str(i + 1), str(3 * i + 2)) for i in range(len(RUNAWAYS))], done.stderr
    assert printed(done) == ["100 1"]


def test_failures_and_prints_do_not_flood_the_log(game):
    done = simulate(game("seaway.on('tick', function() error('no\\n\\27[2J') end)\n"
                         "seaway.on('tick', function() while true do end end)\n"
                         "seaway.on('start', function() for i = 1, 5000 do print(i) end end)"), 601)
    assert done.stderr.count("game.lua:1: no??[2J") == 2
    assert "(and 599 more since tick 1)" in done.stderr
    assert re.findall(r"budget of (\d+)", done.stderr) == ["5000000", "39062"]
    assert len(printed(done)) == 1000 and done.stderr.count("some are dropped") == 1


def test_a_script_that_hoards_is_started_afresh_with_its_values(game):
    done = simulate(game("""local hoard = {}
        seaway.on('start', function() print(seaway.get_world('mark')) end)
        seaway.on('tick', function(tick)
          seaway.set_world('mark', 'kept')
          hoard[tick] = ('x'):rep(1e7)
        end)"""), 10)
    assert "game.lua:5: the script holds over 64 MB" in done.stderr
    assert printed(done) == ["nil", "kept"]


SHUFFLE = """
seaway.on('tick', function(tick)
  local set = {}
  for i = 1, 6 do set['k' .. i], set[{}], set[function() end] = i, i + 6, i + 12 end
  local x = 0
  for key, value in pairs(set) do x = (x * 31 + value + tostring(key):byte(-1)) % 97 end
  local id = seaway.spawn{model = 'crate', at = {3 * tick, x / 50, math.random() * 9}}
  seaway.set(id, 'x', x)
  seaway.join{kind = 'rope', between = {id, 'first'}, length = 500}
  if tick % 7 == 0 then
    seaway.join{kind = 'ball', between = {id, 999999}}
    seaway.spawn{model = 'crate', water = 'none'}
    seaway.spawn{model = 'crate', name = 'after' .. tick, at = {3 * tick, 0, -9}}
    seaway.remove(seaway.bodies()[2].id)
  end
end)"""


def test_runs_repeat_and_a_recording_needs_no_script(game, tmp_path):
    path, file, clip = game(SHUFFLE), tmp_path / "run.swr", tmp_path / "clip.swr"
    first = simulate(path, 40, "--record", file)
    assert "game.lua:11: join was refused: no body has the ID 999999" in first.stderr
    assert {simulate(path, 40).stdout for _ in range(3)} == {first.stdout}
    with_rules = seaway_json("check", path)[0]["content_hash"]
    (tmp_path / "game.lua").unlink()
    path.write_text(path.read_text().replace("rules: game.lua\n", ""))
    assert seaway_json("check", path)[0]["content_hash"] == with_rules
    seaway("replay", "verify", file)
    seaway("replay", "rerun", file, "--tolerance", 0.01)
    seaway("replay", "cut", file, "--from", 10, "--to", 30, "--output", clip)
    seaway("replay", "verify", clip)


@pytest.mark.parametrize("script, cause", [
    ("\nlocal = 1", "game.lua:2: "),
    ("\n\nwhile true do string.rep('x', 1e12) end", "game.lua:3: stopped"),
    ("\x1bLua", "game.lua:1: it is bytecode"),
    ("seaway.on('contat', print)", 'did you mean "contact"?'),
])
def test_a_script_that_does_not_load_is_refused(game, script, cause):
    path = game(script)
    assert cause in seaway("check", path, status=2).stderr
    assert cause in run("seawayd", path, "--listen", "127.0.0.1:0", status=2).stderr


COUNTER = """
seaway.on('start', function()
  print('start', 'EDITION', seaway.get('first', 'count'), seaway.get_world('starts'))
  seaway.set_world('starts', (seaway.get_world('starts') or 0) + 1)
  local crate = seaway.spawn{model = 'crate', at = {5 * seaway.get_world('starts'), 0, 0}}
  seaway.set(crate, 'new', true)
end)
seaway.every(0.05, function()
  seaway.set('first', 'count', math.min(3, (seaway.get('first', 'count') or 0) + 1))
  print('count', seaway.get('first', 'count'))
end)
"""


def test_a_killed_session_resumes_with_its_values_and_its_script(game, daemon, tmp_path):
    file = tmp_path / "run.swr"
    server = daemon(game(COUNTER), "--record", file)
    wait_for(server, "count 3")
    seaway("ctl", "mass", "first", 400, "--durable", "--server", server.address)
    server.stop(signal.SIGKILL)
    (tmp_path / "game.lua").unlink()
    server = daemon("--resume", file)
    wait_for(server, "count 3")
    assert server.stop() == 0
    assert "start EDITION 3 1" in server.log() and "refused" not in server.log()
    seaway("replay", "verify", file)


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL], ids=["stop", "crash"])
def test_the_rules_answer_each_tick_and_event_once_across_a_restart(game, daemon, tmp_path, how):
    file = tmp_path / "run.swr"
    path = game("""
local function count(name) seaway.set_world(name, (seaway.get_world(name) or 0) + 1) end
seaway.on('input', function() count('inputs') end)
seaway.on('tick', function(tick)
  count('ticks')
  seaway.channels('first', {aim = tick % 100})
  print('ticking', tick)
end)""")
    for ending in (how, signal.SIGTERM):
        server = daemon(path, "--record", file, "--continue")
        wait_for(server, "ticking")
        seaway("ctl", "mass", "first", 400, "--durable", "--server", server.address)
        server.stop(ending)
        logged, raised = re.search(r"tick (\d+): .* ticking (\d+)", server.log()).groups()
        assert logged == raised
    seaway("replay", "verify", file)
    lines = seaway_json("replay", "export", file, "--values")
    counts = {line["name"]: line["value"] for line in lines}
    assert counts == {"ticks": lines[-1]["tick"] - 1, "inputs": lines[-1]["tick"] - 2}


DEADLINES = """
seaway.on_deadline('due', function(id, holder)
  print(seaway.tick(), holder, id and holder == 'body' and seaway.body(id).name or id)
end)
seaway.on_deadline('again', function()
  print(seaway.tick(), 'again', seaway.get_world('again'))
  seaway.set_world('again', seaway.deadline(0.4))
end)
seaway.on_deadline('runaway', function() print(seaway.tick(), 'runaway') while true do end end)
seaway.on('start', function()
  for i, name in ipairs{'removed', 'cleared', 'put off', 'text'} do
    seaway.set(seaway.spawn{model = 'crate', name = name, at = {5 * i, 0, 0}}, 'due', 20)
  end
  seaway.set('text', 'due', '5')
  seaway.set('first', 'due', seaway.deadline(0.5))
  seaway.set_player(7, 'due', seaway.deadline(0.25))
  seaway.set_world('due', -3)
  seaway.set_world('again', 2)
  seaway.set_world('runaway', 3)
  seaway.set_world('late', 4)
end)
seaway.on('tick', function(tick)
  seaway.set('first', 'health', tick)
  if tick == 19 then
    seaway.remove('removed')
    seaway.clear('cleared')
    seaway.set('put off', 'due', 40)
  elseif tick == 55 then
    seaway.on_deadline('late', function() print(seaway.tick(), 'late') end)
    print(pcall(seaway.on_deadline, 'late', print))
  end
end)
"""


def test_each_deadline_is_met_once_at_its_tick(game):
    assert printed(simulate(game(DEADLINES), 60)) == [
        "1 world nil", "2 again nil", "3 runaway", "15 player 7", "26 again nil", "30 body first",
        "40 body put off", "50 again nil", 'false on_deadline: "late" has a handler already',
        "56 late"]


def test_deadlines_outlast_a_reload_and_a_crash(game, daemon, tmp_path):
    file = tmp_path / "run.swr"
    path = game("""
seaway.on('start', function()
  seaway.after(1000, print)
  if not seaway.get_world('met') then
    seaway.set_world('met', 0)
    seaway.set_world('beat', 1)
  end
end)
seaway.on_deadline('beat', function()
  assert(seaway.tick() == 1 + 3 * seaway.get_world('met'))
  seaway.set_world('met', seaway.get_world('met') + 1)
  seaway.set_world('beat', seaway.deadline(0.05))
  print('beating')
end)""")
    for ending in (signal.SIGKILL, signal.SIGTERM, signal.SIGTERM):
        server = daemon(path, "--record", file, "--continue")
        wait_for(server, "beating")
        seaway("ctl", "reload", "--server", server.address)
        seaway("ctl", "mass", "first", 400, "--durable", "--server", server.address)
        server.stop(ending)
        assert "dropped 1 of seaway.after's timers" in server.log()
        assert "rules_error" not in server.log() and "assertion" not in server.log()
    lines = seaway_json("replay", "export", file, "--values")
    values = {line["name"]: line["value"] for line in lines}
    assert values["met"] == (lines[-1]["tick"] + 1) // 3
    seaway("replay", "verify", file)


def test_a_timeline_that_grows_long_is_warned_of(game, daemon):
    server = daemon(game("""seaway.on('tick', function(tick)
      for i = 1, tick <= 26 and 2000 or 0 do seaway.change_water{kind = 'wind', speed = 5} end
      if tick == 30 then print('blown') end
    end)"""))
    wait_for(server, "blown")
    assert server.log().count("change the water less often") == 1


def test_a_reload_replaces_the_script_only_if_it_loads(game, daemon, tmp_path):
    file = tmp_path / "run.swr"
    server = daemon(game(COUNTER), "--record", file, "--http", "127.0.0.1:0")
    wait_for(server, "count 3")
    game("seaway.remove('first')\nerror('broken')")
    refusal = seaway("ctl", "reload", "--server", server.address, status=4)
    assert "game.lua:2: broken; the old rules go on" in refusal.stderr
    path = game(COUNTER.replace("EDITION", "second"))
    seaway("ctl", "reload", "--server", server.address)
    assert "start second 3 1" in server.log()
    with urllib.request.urlopen(f"http://{server.http}/metrics") as reply:
        assert "seaway_rules_loads_total 2\n" in reply.read().decode()
    server.stop(signal.SIGKILL)

    game(COUNTER.replace("EDITION", "third"))
    server = daemon(path, "--record", file, "--continue")
    wait_for(server, "start second 3 2")
    assert "`seaway ctl reload` brings it in" in server.log()
    seaway("ctl", "reload", "--server", server.address)
    assert "start third 3 3" in server.log()


def test_a_message_reaches_the_rules_whatever_the_handler_does(game, daemon):
    server = daemon(game("""seaway.on('leave', function(_, event) print(event.reason) end)
        seaway.on('message', function(message)
          local pose = seaway.pose(seaway.find('first'), {time = message.time})
          print(message.name, message.data, pose.name, seaway.players()[1] == message.player,
                seaway.status().bodies, seaway.inspect('first').model)
          while true do end
        end)"""))
    seaway("ctl", "send", "chat", "a\x1bhoy", "--server", server.address)
    wait_for(server, "game.lua:1: ")
    assert "chat a?hoy first true 1 crate" in server.log() and "game.lua:6: stopped" in server.log()


def test_the_annotations_and_the_manual_name_every_function(game, tmp_path):
    names = printed(simulate(game("for name in pairs(seaway) do print(name) end"), 0))
    text = seaway("annotations").stdout
    assert sorted(re.findall(r"^function seaway\.(\w+)", text, re.M) + ["tick_rate"]) == names
    seaway("check", game(text))
    page = (SOURCE / "docs" / "rules.md").read_text()
    assert [name for name in names
            if not re.search(rf"[`.]{name.removesuffix('s')}s?\b", page)] == []
