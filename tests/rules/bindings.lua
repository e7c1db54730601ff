-- For the world of tests/programs/test_rules.py: a crate named "first" floats at the origin.
local function refuses(cause, ...)
  local passed, message = pcall(...)
  if passed or not message:find(cause, 1, true) then error(tostring(message), 2) end
end

local function near(a, b) return math.abs(a - b) < 0.05 end

local first = seaway.find("first")
refuses('velocty: unknown key; did you mean "velocity"?', seaway.spawn, {velocty = {}})
refuses('did you mean "crate"?', seaway.spawn, {model = "crat"})
refuses("spawn.at: needs a list of 3 numbers", seaway.spawn, {model = "crate", at = {1, 2}})
refuses("must be a finite number", seaway.mass, first, 0 / 0)
refuses("one of dynamic, kinematic", seaway.motion, first, "still")
refuses('did you mean "trigger"?', seaway.channels, first, {triger = 1})
refuses('needs a value for "speed"', seaway.change_water, {kind = "wind"})
refuses('did you mean "spawn"?', function() return seaway.spwan end)
refuses("4096 bytes", seaway.set, first, "long", ("x"):rep(4097))
refuses("ray", seaway.ray, {0, 9, 0}, {0, 0, 0}, {time = 500})

local falling = seaway.spawn{model = "crate", name = "falling", at = {0, 2, 0}}
local fixed = seaway.spawn{model = "crate", at = {20, 5, 0}, motion = "kinematic",
                           velocity = {0, 0, 6}}
local rope = seaway.join{kind = "rope", between = {falling}, to = {0, 30, 0}, length = 50}
seaway.winch(rope, {length = 49, speed = 2})
seaway.channels(falling, {trigger = 1, aim = 90})
seaway.change_water{kind = "wind", speed = 5, over = 0}
assert(seaway.find("falling") == falling and seaway.body(fixed).position[1] == 20)
local brief = seaway.spawn{model = "crate", name = "brief"}
seaway.remove("brief")
assert(not seaway.find("brief") and not seaway.exists(brief) and not seaway.body(brief))

seaway.set(falling, "health", 60)
seaway.set(falling, "word", "ahoy", "server")
seaway.set_player(7, "gone", true)
seaway.clear_player(7)
seaway.set_player(7, "ready", false)
assert(seaway.get(falling, "health") .. seaway.values(falling).word == "60ahoy")
assert(seaway.get_player(7, "gone") == nil and seaway.get_player(7, "ready") == false)
seaway.increment_player(7, "laps")
seaway.increment_player(7, "laps", 2)
assert(seaway.get_player(7, "laps") == 3 and not pcall(seaway.increment, falling, "word"))
seaway.after(0.05, function()
  assert(seaway.get_player(7, "laps") == 3)
  seaway.set_player(7, "laps", nil)
end)
seaway.set_player(5, "ready", 1)
seaway.set_player(5, "ready", 2)
assert(table.concat(seaway.players_with("ready"), " ") == "5 7")
assert(#seaway.players_with("gone") == 0)
assert(seaway.bodies_with("word")[1] == falling and #seaway.bodies_with("ready") == 0)
seaway.after(0.1, function()
  seaway.set_player(5, "ready", nil)
  seaway.set_player(9, "ready", true)
  assert(table.concat(seaway.players_with("ready"), " ") == "7 9")
  seaway.clear_player(9)
end)
assert(#seaway.players() == 0 and not seaway.send(7, "chat", "ahoy"))

local contact, input, beats = nil, nil, 0
seaway.on("contact", function(hit) contact = contact or hit end)
seaway.on("input", function(event) input = event.name == "trigger" and event or input end)
seaway.every(0.5, function() beats = beats + 1 end)
assert(seaway.cancel(seaway.after(0.1, error)))

seaway.after(2, function()
  assert(seaway.tick() == 120 and beats == 4)
  assert(contact.body + contact.other == first + falling and contact.impulse > 100)
  assert(near(math.abs(contact.normal[2]), 1) and contact.event == "contact")
  local copy = {}
  for key, value in pairs(contact) do copy[key] = value end
  assert(copy.tick == contact.tick and copy.position[2] == contact.position[2])
  assert(input.body == falling and input.presses == 1 and input.value == 1)
  assert(seaway.body(falling).channels.aim == 90 and seaway.get(falling, "health") == 60)
  assert(near(seaway.joint(rope).length, 49) and #seaway.joints(first) == 0)
  assert(near(seaway.wind()[1], 5) and seaway.height(3, 4) == 0)
  assert(seaway.column({1, 2, 3}).water == "sea" and seaway.heights{{0, 0}, {1, 1}}[2] == 0)

  -- It was at z = 9 half a second ago.
  local from, to = {10, 5, 9}, {30, 5, 9}
  local hit = seaway.ray(from, to, {time = 90})
  assert(hit.kind == "body" and hit.body == fixed and near(hit.local_point[1], -0.5))
  assert(not seaway.ray(from, to) and seaway.rays({{from, to}}, {ago = 30})[1].body == fixed)
  assert(near(seaway.to_world(seaway.pose(fixed, {ago = 30}), hit.local_point)[3], 9))
  assert(seaway.sweep(from, to, {radius = 3}).body == fixed)
  assert(#seaway.overlaps{at = {20, 5, 12}, radius = 1} == 1 and #seaway.bodies() == 3)
  print("passed")
end)
