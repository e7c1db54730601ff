-- The harpoon game as rules that seawayd runs. All its state is in values, since a restart or a
-- reload loses Lua's variables. See README.md.
local DAMAGE, RANGE, MUZZLE_HEIGHT, BERTH_WIDTH = 25, 40, 1, 8

-- A boat is found by its name, which lasts across reconnections and restarts.
local function boat_name(player)
  return "boat-" .. player
end

local function give_boat(player)
  local boat = seaway.find(boat_name(player))
  if not boat then
    local berth = seaway.get_world("boats") or 0
    boat = seaway.spawn{model = "boat", name = boat_name(player),
                        at = {0, 0.3, BERTH_WIDTH * berth}}
    seaway.set_world("boats", berth + 1)
  end
  seaway.grant(player, boat)
end

seaway.on("join", function(player, join)
  if join.role == "player" then give_boat(player) end
end)

-- "fire" carries the point aimed at, as "X Y Z". The bytes are the player's, so trust none.
local function read_aim(message)
  if message.role ~= "player" or message.name ~= "fire" or #message.data > 100 then return nil end
  local aim = {message.data:match("^(%S+) (%S+) (%S+)$")}
  for i = 1, 3 do
    local number = aim[i] and tonumber(aim[i])
    if not number or number < -1e6 or number > 1e6 then return nil end
    aim[i] = number
  end
  return aim
end

-- The harpoon's path, from and to. Nil if the aim is too near to give a direction.
local function flight(boat, aim)
  local from, to = {boat[1], boat[2] + MUZZLE_HEIGHT, boat[3]}, {}
  local distance = math.sqrt((aim[1] - from[1]) ^ 2 + (aim[2] - from[2]) ^ 2 +
                             (aim[3] - from[3]) ^ 2)
  if distance < 1 then return nil end
  for i = 1, 3 do
    to[i] = from[i] + (aim[i] - from[i]) * RANGE / distance
  end
  return from, to
end

seaway.on("message", function(message)
  local player, aim = message.player, read_aim(message)
  local boat = seaway.find(boat_name(player))
  if not aim or not boat or seaway.exists(seaway.get_player(player, "prize")) then return end

  -- Both queries are of the world as it was drawn when the message was sent.
  local pose = seaway.pose(boat, {time = message.time})
  if not pose then return end
  local from, to = flight(pose.position, aim)
  local hit = from and seaway.ray(from, to, {time = message.time, ignore = boat})
  local health = hit and seaway.exists(hit.body) and seaway.get(hit.body, "health")
  if not health then return end

  -- From the boat's stern to the point struck. The prize has moved since, so that is in its frame.
  seaway.join{kind = "rope", between = {boat, hit.body}, stiffness = 5000,
              local_at = {-2, 0, 0}, local_to = hit.local_point}
  seaway.controls(hit.body, {})
  seaway.set_player(player, "prize", hit.body)
  seaway.set(hit.body, "hunter", player)
  seaway.set(hit.body, "health", math.max(health - DAMAGE, 0))
end)

-- The goal is the world's only sensor.
seaway.on("sensor_enter", function(event)
  local prize = event.other
  local hunter = seaway.exists(prize) and seaway.get(prize, "hunter")
  if hunter then
    seaway.increment_player(hunter, "score", seaway.get(prize, "health"))
    seaway.remove(prize)
  end
end)
