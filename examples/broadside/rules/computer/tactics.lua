-- What a computer captain wants: whom to fight, where to go, and when to fire and pump.
local chart = require "chart"
local clock = require "clock"
local damage = require "damage"
local fleet = require "fleet"
local guns = require "guns"
local loot = require "loot"
local plane = require "plane"

local tactics = {}

local FIGHTING_RANGE, FIRING_RANGE, GRUDGE_RANGE = 30, 60, 100
local GRUDGE_SECONDS, MERCY_SECONDS = 20, 30
local PUMP_AT, FLEE_AT = 0.2, 0.6  -- shares of the water that sinks her
local DETOUR = 70  -- how far it goes for more loot, with some in tow

-- A new ship, one at home and one whose player is away are left alone, unless they start it. So is
-- one that another computer captain is fighting.
local function is_fair_game(ship, other, ships)
  for _, rival in ipairs(ships) do
    if rival.id ~= ship.id and seaway.get(rival.id, "foe") == other.id then return false end
  end
  return clock.seconds_since(seaway.get(other.id, "launched")) > MERCY_SECONDS and
         not chart.is_home(other.position) and not seaway.get_player(other.captain, "away")
end

function tactics.choose_foe(ship, ships, character)
  local attacker = damage.attacker(ship, GRUDGE_SECONDS)
  local is_laden = seaway.get(ship.id, "towing") > 0
  local foe = plane.best(ships, function(other)
    local range = plane.distance(ship.position, other.position)
    if other.id == ship.id or fleet.is_safe(other) then return nil end
    if other.captain == attacker then return range < GRUDGE_RANGE and 0 end
    return range < character.temper / (is_laden and 2 or 1) and
           is_fair_game(ship, other, ships) and range
  end)
  seaway.set(ship.id, "foe", foe and foe.id, "server")
  return foe
end

local function towards(ship, point)
  return plane.bearing(ship.position, point), plane.distance(ship.position, point)
end

-- Closes from afar, and then keeps the foe on whichever beam is nearer.
local function engage(ship, foe)
  local bearing, range = towards(ship, foe.position)
  local off = plane.clamp(90 - 2 * (range - FIGHTING_RANGE), 10, 120)
  return bearing + (guns.side_towards(ship, foe) == "port" and off or -off), math.huge
end

local function choose_loot(ship, reach)
  return plane.best(loot.all(), function(piece)
    local bearing, distance = towards(ship, piece.position)
    local turn = math.abs(plane.turn(ship.heading, bearing))  -- so that it keeps to its choice
    local trip = distance + turn / 4 + plane.distance(piece.position, chart.home())
    return not piece.towed_by and distance < reach and chart.is_deep(piece.position) and
           trip / math.sqrt(piece.worth)
  end)
end

-- A bearing, and how far it means to go on it.
function tactics.course(ship, foe, character)
  local towing = seaway.get(ship.id, "towing")
  if seaway.get(ship.id, "flood") > FLEE_AT or towing >= character.greed and not foe then
    return towards(ship, chart.home())
  end
  if foe then return engage(ship, foe) end
  local piece = choose_loot(ship, towing > 0 and DETOUR or math.huge)
  return towards(ship, piece and piece.position or chart.home())
end

function tactics.fire_at_will(ship, ships, foe)
  if not foe then return end
  local side = guns.side_towards(ship, foe)
  local target, range = guns.target(ship, side, ships)
  if target == foe and range < FIRING_RANGE then guns.fire(ship, side) end
end

-- In a fight it lets the water rise for a while, to keep the guns served.
function tactics.should_pump(ship)
  local flood = seaway.get(ship.id, "flood")
  local may_wait = seaway.get(ship.id, "foe") and ship.channels.pump == 0
  return flood > (may_wait and PUMP_AT or 0) or #ship.holes > 0 and not may_wait
end

return tactics
