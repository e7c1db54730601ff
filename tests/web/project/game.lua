-- Gives each player a boat, and says back what it hears.
seaway.on("join", function(player, join)
  if join.role ~= "player" then return end
  if not seaway.get_player(player, "boat") then
    local boats = (seaway.get_world("boats") or 0) + 1
    local at = {-160, 0.4, -20 * boats}
    local boat = seaway.spawn{model = "boat", name = "boat " .. boats, at = at}
    seaway.set_world("boats", boats)
    seaway.set_player(player, "boat", boat)
    seaway.set(boat, "health", 100)
    seaway.grant(player, boat)
  end
  seaway.send(player, "welcome", "ahoy")
end)

seaway.on("message", function(message)
  if message.name == "echo" then
    seaway.send(message.player, "echo", message.data)
  elseif message.name == "set" then
    seaway.set_player(message.player, message.data, true)
  elseif message.name == "unset" then
    seaway.set_player(message.player, message.data, nil)
  end
end)

seaway.on("input", function(input)
  if input.name == "fire" then
    seaway.set(input.body, "shots", (seaway.get(input.body, "shots") or 0) + input.presses)
  end
end)
