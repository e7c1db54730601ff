-- The sailor aboard each ship. Seaway moves it, and this notices when it is overboard.
local clock = require "clock"
local fleet = require "fleet"
local plane = require "plane"
local tell = require "tell"

local sailors = {}

local RESCUE_SECONDS, PUMP_REACH = 20, 1.5

sailors.PUMP = {-1.2, 2, 0}

function sailors.of(ship)
  return seaway.body(seaway.get_player(ship.captain, "sailor"))
end

local function is_aboard(ship, sailor)
  local x, y, z = table.unpack(seaway.to_local(ship, sailor.position))
  return x > -6 and x < 7 and y > 1.2 and math.abs(z) < 2.4
end

function sailors.is_at_pump(ship)
  local sailor = sailors.of(ship)
  return sailor and
         plane.distance(seaway.to_local(ship, sailor.position), sailors.PUMP) < PUMP_REACH
end

function sailors.haul_in(ship)
  local sailor = sailors.of(ship)
  if sailor and seaway.get(sailor.id, "overboard") then
    seaway.place(sailor.id, {at = seaway.to_world(ship, fleet.WHEEL), velocity = ship.velocity,
                             teleport = true})
    seaway.set(sailor.id, "overboard", nil)
  end
end

function sailors.update(ship)
  local sailor = sailors.of(ship)
  if not sailor then return end
  local rescue = seaway.get(sailor.id, "overboard")
  if is_aboard(ship, sailor) then
    seaway.set(sailor.id, "overboard", nil)
  elseif not rescue then
    seaway.set(sailor.id, "overboard", seaway.deadline(RESCUE_SECONDS))
    tell.hint(ship.captain, "overboard", "Overboard! Swim to a ladder amidships, or call the crew.")
  elseif clock.passed(rescue) then
    sailors.haul_in(ship)
  end
end

return sailors
