-- Answers a greeting, and after "flow" keeps events, values and messages coming.
local flowing, dropped = false, {}

seaway.on("message", function(message)
  if message.name == "hello" then
    seaway.send(message.player, "echo", message.data)
    seaway.set(seaway.find("launch"), "health", 70)
  end
  flowing = flowing or message.name == "flow"
end)

seaway.on("tick", function(tick)
  if not flowing then return end
  seaway.set_world("count", tick)
  seaway.set_world("clock", "tick " .. tick)
  seaway.set_world("motto", tick % 2 == 0 and "ebb" or "flød")
  seaway.broadcast("beat", "beat " .. tick)
  if tick % 10 == 0 then
    -- In turn into the sea and onto the quay.
    local at = {45 + 2 * (tick // 10 % 6), 3, tick % 20 == 0 and 60 or 80}
    local name = "crate " .. tick
    local crate = seaway.spawn{model = "crate", name = name, at = at, velocity = {0, -8, 0}}
    table.insert(dropped, crate)
    if #dropped > 4 then seaway.remove(table.remove(dropped, 1)) end
  end
end)
