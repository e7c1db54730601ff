-- Holes, repairs and foundering. Seaway lets the water in, and runs the pump.
local chart = require "chart"
local clock = require "clock"
local fleet = require "fleet"
local loot = require "loot"
local plane = require "plane"
local sailors = require "sailors"
local scores = require "scores"
local tell = require "tell"

local damage = {}

local HOLE_AREA, SEAM_Y, RAIL_Y = 0.17, -0.5, 1.7
local HULL_MIN, HULL_MAX = {-5.5, -0.9, -2}, {6.5, 1.1, 2}
local FOUNDERS_AT = 20000  -- kg of water
local WRECK_MASS, RESPAWN_SECONDS = 45000, 6
local PLUG_SECONDS, CREDIT_SECONDS, PEACE_SECONDS = 4, 90, 5
local SINKING_POINTS = 50
local UPDATE_SECONDS = 0.25  -- how often main.lua calls `update`

-- The captain who hit her within so many seconds, if any.
function damage.attacker(ship, seconds)
  local when = seaway.get(ship.id, "hit_at")
  return when and clock.seconds_since(when) < seconds and seaway.get(ship.id, "hit_by") or nil
end

-- A hole above the water lets in only the waves, so such a hit also starts a seam below it.
function damage.hole(ship, struck, gunner)
  if struck[2] > RAIL_Y then return end  -- the mast
  local at = {}  -- below a rail that was struck
  for axis = 1, 3 do at[axis] = plane.clamp(struck[axis], HULL_MIN[axis], HULL_MAX[axis]) end
  seaway.hole(ship.id, {local_at = at, area = HOLE_AREA})
  if at[2] > SEAM_Y / 2 then
    local seam = {plane.clamp(at[1], -3, 2), SEAM_Y, at[3] < 0 and -1.3 or 1.3}
    seaway.hole(ship.id, {local_at = seam, area = HOLE_AREA})
  end
  seaway.set(ship.id, "hit_by", gunner, "server")
  seaway.set(ship.id, "hit_at", seaway.tick(), "server")
  tell.hint(ship.captain, "holed", "We are holed! Pump to plug the leaks, or run for home.")
end

function damage.founder(ship)
  local by = damage.attacker(ship, CREDIT_SECONDS)
  by = by and seaway.get_player(by, "name") and by
  loot.cast_off(ship)
  seaway.set(ship.id, "sinking", true)
  seaway.set(ship.id, "flood", 1)
  seaway.set_player(ship.captain, "respawn", seaway.deadline(RESPAWN_SECONDS))
  seaway.hole(ship.id, {local_at = {-4.6, -0.8, 0}, area = 3})
  seaway.mass(ship.id, WRECK_MASS)
  local name = tell.name(ship.captain)
  tell.news("sunk", by and ("%s sank %s"):format(tell.name(by), name) or name .. " foundered",
            {player = ship.captain, by = by})
  if by then
    loot.drop("crate", plane.step(ship.position, ship.heading, -8))
    seaway.set_player(by, "sinkings", seaway.get_player(by, "sinkings") + 1)
    scores.add(by, SINKING_POINTS)
  end
end

function damage.on_wrecked(event)
  local ship = fleet.ship(event.body)
  if ship then damage.founder(ship) end
end

-- The lowest hole, and with it the highest if that is dry.
local function plug(ship)
  local lowest = plane.best(ship.holes, function(hole) return hole.at[2] end)
  local dry = plane.best(ship.holes, function(hole)
    return hole ~= lowest and hole.at[2] > SEAM_Y / 2 and -hole.at[2]
  end)
  for _, hole in ipairs{lowest, dry} do
    seaway.patch(ship.id, {local_at = hole.at, radius = 12})  -- a new hit may merge with it first
  end
end

-- The crew works while it pumps, twice as fast with the sailor there. So does the yard at home.
local function mend(ship, is_pumping)
  local in_yard = chart.is_home(ship.position) and not damage.attacker(ship, PEACE_SECONDS)
  local hands = (is_pumping and (sailors.is_at_pump(ship) and 2 or 1) or 0) + (in_yard and 2 or 0)
  if hands == 0 or #ship.holes == 0 then return end
  local work = (seaway.get(ship.id, "mending") or 0) + hands * UPDATE_SECONDS
  if work >= PLUG_SECONDS then
    plug(ship)
    work = 0
  end
  seaway.set(ship.id, "mending", work, "server")
end

-- Half of the gunners are at the pump.
local function delay_loading(ship)
  for _, name in ipairs{"port_ready", "starboard_ready"} do
    local ready = seaway.get(ship.id, name)
    if not clock.passed(ready) then
      seaway.set(ship.id, name, ready + math.floor(UPDATE_SECONDS / 2 * seaway.tick_rate))
    end
  end
end

function damage.update(ship)
  if ship.floodwater >= FOUNDERS_AT then return damage.founder(ship) end
  local is_pumping = ship.channels.pump == 1
  mend(ship, is_pumping)
  if is_pumping then delay_loading(ship) end
  seaway.set(ship.id, "flood", math.floor(100 * ship.floodwater / FOUNDERS_AT + 0.5) / 100)
  seaway.set(ship.id, "leaks", #ship.holes)
end

return damage
