-- Making, finding and moving ships. The other modules take a ship as `fleet.ship` gives it.
local chart = require "chart"
local clock = require "clock"
local plane = require "plane"

local fleet = {}

local SAFE_SECONDS = 8

fleet.WHEEL = {-4.2, 2, 0}  -- where a sailor's centre is, in the ship's frame

-- The body, with its `captain` and `heading`. Nil if it has gone, is sinking or is no ship.
function fleet.ship(id)
  local ship = seaway.body(id)
  if not ship or ship.model ~= "ship" or seaway.get(id, "sinking") then return nil end
  ship.captain = seaway.get(id, "captain")
  ship.heading = plane.direction(seaway.rotate(ship.rotation, {1, 0, 0}))
  return ship.captain and ship
end

function fleet.ship_of(captain)
  return fleet.ship(seaway.get_player(captain, "ship"))
end

-- A ship that was launched in this tick is not yet among them.
function fleet.afloat()
  local ships = {}
  for _, captain in ipairs(seaway.players_with("ship")) do
    local ship = fleet.ship_of(captain)
    if ship and ship.interiors then ships[#ships + 1] = ship end
  end
  return ships
end

function fleet.is_safe(ship)
  return not clock.passed(seaway.get(ship.id, "safe_until"))
end

-- With her sailor and her tow.
function fleet.move(ship, point, heading)
  seaway.place(ship.id, {at = chart.on_surface(point), rotation = plane.rotation(heading),
                         velocity = {0, 0, 0}, spin = {0, 0, 0}, teleport = true})
end

-- Players start at home unless it is crowded, and computer captains within sight of it. Of several
-- places, this is the first that has room, or else the one that has most.
local function find_berth(captain)
  local is_computer, places = seaway.get_player(captain, "computer"), {}
  for i = 1, 16 do
    places[i] = is_computer and chart.anywhere(80, 130) or chart.anywhere(5, i <= 8 and 25 or 90)
  end
  return plane.best(places, function(place)
    local _, nearest = plane.best(seaway.players_with("ship"), function(other)
      local ship = seaway.body(seaway.get_player(other, "ship"))
      return ship and plane.distance(place, ship.position)
    end)
    return -math.min(nearest, is_computer and 80 or 20)
  end)
end

function fleet.grant(captain)
  if seaway.get_player(captain, "computer") then return end
  for _, name in ipairs{"ship", "sailor"} do
    local body = seaway.get_player(captain, name)
    if seaway.exists(body) then seaway.grant(captain, body) end
  end
end

function fleet.remove(captain)
  for _, name in ipairs{"ship", "sailor"} do
    local body = seaway.get_player(captain, name)
    if seaway.exists(body) then seaway.remove(body) end
  end
end

-- Gives a captain a new ship and sailor. She lies across the wind, where she sails best.
function fleet.launch(captain)
  fleet.remove(captain)
  local berth = find_berth(captain)
  local outward = plane.turn(chart.windward(), plane.bearing(chart.home(), berth))
  local rotation = plane.rotation(chart.windward() + (outward > 0 and 90 or -90))
  local ship = seaway.spawn{model = "ship", at = chart.on_surface(berth), rotation = rotation}
  local sailor = seaway.spawn{model = "sailor", at = seaway.to_world(ship, fleet.WHEEL),
                              rotation = rotation}
  for name, value in pairs{captain = captain, flood = 0, leaks = 0, towing = 0, port_ready = 0,
                           starboard_ready = 0, safe_until = seaway.deadline(SAFE_SECONDS)} do
    seaway.set(ship, name, value)
  end
  seaway.set(ship, "launched", seaway.tick(), "server")
  seaway.set(sailor, "captain", captain)
  seaway.set_player(captain, "ship", ship)
  seaway.set_player(captain, "sailor", sailor)
  seaway.set_player(captain, "respawn", nil)
  fleet.grant(captain)
  return fleet.ship(ship)
end

return fleet
