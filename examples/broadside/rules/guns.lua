-- Laying and firing the guns. A ball is a body, so what it hits is Seaway's to say.
local clock = require "clock"
local damage = require "damage"
local fleet = require "fleet"
local plane = require "plane"
local tell = require "tell"

local guns = {}

local SIDES = {port = -1, starboard = 1}
local GUNS_AT, MUZZLE_Y, MUZZLE_Z = {1.8, -0.4, -2.6}, 1.4, 2.3
local RANGE, ARC, UNAIMED_RANGE = 90, 40, 60  -- metres, and degrees either side of the beam
local BALL_SPEED, GRAVITY, BALL_SECONDS = 55, 9.81, 4
local RIPPLE_SECONDS, HOLING_SPEED = 0.12, 8

-- Seconds to load, and scatter as a share of the range. Computers have the worse crews.
local PLAYERS_CREW, COMPUTERS_CREW = {load = 3, scatter = 0.025}, {load = 5, scatter = 0.08}

local function crew_of(ship)
  return seaway.get_player(ship.captain, "computer") and COMPUTERS_CREW or PLAYERS_CREW
end

function guns.side_towards(ship, other)
  local turn = plane.turn(ship.heading, plane.bearing(ship.position, other.position))
  return turn < 0 and "port" or "starboard"
end

-- The nearest ship on which that side's guns bear, and its range.
function guns.target(ship, side, ships)
  local beam = ship.heading + 90 * SIDES[side]
  return plane.best(ships, function(other)
    local range = plane.distance(ship.position, other.position)
    local off_beam = plane.turn(beam, plane.bearing(ship.position, other.position))
    return other.id ~= ship.id and range < RANGE and math.abs(off_beam) < ARC and range
  end)
end

-- The velocity that takes a ball to a moving point, give or take the scatter.
local function lay(muzzle, point, velocity, scatter)
  local function after(seconds)
    return {point[1] + velocity[1] * seconds, point[2], point[3] + velocity[3] * seconds}
  end
  local aim = after(plane.distance(muzzle, point) / BALL_SPEED)
  local seconds = math.max(plane.distance(muzzle, aim), 1) / BALL_SPEED
  aim = after(seconds)
  local laid = {}
  for axis = 1, 3 do
    laid[axis] = (aim[axis] - muzzle[axis]) / seconds + BALL_SPEED * scatter * plane.between(-1, 1)
  end
  laid[2] = laid[2] + GRAVITY * seconds / 2
  return laid
end

local function fire_gun(id, side, along)
  local ship = fleet.ship(id)
  if not ship then return end
  local local_at = {along, MUZZLE_Y, MUZZLE_Z * SIDES[side]}
  local muzzle = seaway.to_world(ship, local_at)
  local target = guns.target(ship, side, fleet.afloat())
  local point
  if target then
    point = plane.step(target.position, ship.heading, along)
    point[2] = point[2] + 0.4
  else
    point = plane.step(muzzle, ship.heading + 90 * SIDES[side], UNAIMED_RANGE)
    point[2] = 0
  end
  local velocity = lay(muzzle, point, (target or ship).velocity, crew_of(ship).scatter)
  local ball = seaway.spawn{model = "ball", at = muzzle, velocity = velocity}
  seaway.set(ball, "gunner", ship.captain, "server")
  seaway.set(ball, "spent", seaway.deadline(BALL_SECONDS), "server")
  tell.all("shot", {ship = id, ball = ball, local_at = local_at})
end

-- Nothing happens unless that side is loaded.
function guns.fire(ship, side)
  if not clock.passed(seaway.get(ship.id, side .. "_ready")) then return end
  seaway.set(ship.id, side .. "_ready", seaway.deadline(crew_of(ship).load))
  seaway.set(ship.id, "safe_until", nil)
  fire_gun(ship.id, side, GUNS_AT[1])
  for i = 2, #GUNS_AT do
    seaway.after((i - 1) * RIPPLE_SECONDS, function() fire_gun(ship.id, side, GUNS_AT[i]) end)
  end
end

-- A side that has a target, and is loaded if both have; or else the side towards the nearest ship.
local function best_side(ship)
  local ships = fleet.afloat()
  local bearing = plane.best({"port", "starboard"}, function(side)
    local target, range = guns.target(ship, side, ships)
    return target and range + (clock.passed(seaway.get(ship.id, side .. "_ready")) and 0 or RANGE)
  end)
  local nearest = plane.best(ships, function(other)
    return other.id ~= ship.id and plane.distance(ship.position, other.position)
  end)
  return bearing or nearest and guns.side_towards(ship, nearest) or "starboard"
end

function guns.on_input(input)
  if input.presses == 0 or not (input.name == "fire" or SIDES[input.name]) then return end
  local ship = fleet.ship(input.body)
  if ship then guns.fire(ship, SIDES[input.name] and input.name or best_side(ship)) end
end

local function strike(ball, struck, local_at, contact)
  local gunner = seaway.exists(ball) and seaway.get(ball, "gunner")
  local ship = gunner and fleet.ship(struck)
  if not ship or ship.captain == gunner then return end
  seaway.remove(ball)
  if contact.speed > HOLING_SPEED and not fleet.is_safe(ship) then
    damage.hole(ship, local_at, gunner)
    tell.all("hit", {ship = ship.id, by = gunner, at = contact.position, local_at = local_at})
  end
end

function guns.on_contact(contact)
  strike(contact.body, contact.other, contact.local_points[2], contact)
  strike(contact.other, contact.body, contact.local_points[1], contact)
end

return guns
