-- What the crew does unasked: it trims the sails, gets her off a beach and keeps her on the chart.
local chart = require "chart"
local clock = require "clock"
local fleet = require "fleet"
local plane = require "plane"
local tell = require "tell"

local sailing = {}

local BOOM_IN, BOOM_OUT = 10, 85  -- the sail's `angles` in world.yaml
local BEST_ATTACK, FULL_WIND = 19, 11  -- degrees, and the m/s above which the sail is eased
local TRIM_STEPS = 25  -- each change is sent to every page, so they are coarse
local SHOAL_DEPTH, STOPPED, KEDGE_SECONDS = 1.8, 1, 6
local CHART_MARGIN = 40

local function trim(ship)
  local wind = plane.offset(ship.velocity, seaway.wind())
  local off_bow = math.abs(plane.turn(ship.heading, plane.direction(wind) + 180))
  local ease = FULL_WIND / math.max(plane.length(wind), FULL_WIND)
  local boom = off_bow - BEST_ATTACK * ease * ease
  local wanted = plane.clamp((boom - BOOM_IN) / (BOOM_OUT - BOOM_IN), 0, 1)
  if math.abs(wanted - ship.channels.trim) > 0.75 / TRIM_STEPS then
    seaway.channels(ship.id, {trim = math.floor(wanted * TRIM_STEPS + 0.5) / TRIM_STEPS})
  end
end

local function is_aground(ship)
  if plane.length(ship.velocity) > STOPPED then return false end
  for along = -6, 6, 6 do
    if chart.depth(plane.step(ship.position, ship.heading, along)) < SHOAL_DEPTH then
      return true
    end
  end
  return false
end

local function kedge_off(ship)
  local since = is_aground(ship) and (seaway.get(ship.id, "aground") or seaway.tick()) or nil
  if since and clock.seconds_since(since) > KEDGE_SECONDS then
    local open = chart.open_water_near(ship.position)
    fleet.move(ship, open, plane.bearing(ship.position, open))
    since = nil
  elseif since and clock.seconds_since(since) > 1 then
    tell.hint(ship.captain, "aground", "Aground! Back off, or the crew will haul her clear.")
  end
  seaway.set(ship.id, "aground", since, "server")
end

local function keep_on_chart(ship)
  local beyond = plane.length(ship.position) - chart.radius()
  if beyond > CHART_MARGIN then
    fleet.move(ship, chart.open_water_near(ship.position),
               plane.bearing(ship.position, chart.centre))
  elseif beyond > 0 then
    tell.hint(ship.captain, "off_chart", "You are sailing off the chart. Turn back!")
  end
end

function sailing.update(ship)
  trim(ship)
  kedge_off(ship)
  keep_on_chart(ship)
end

return sailing
