-- How a computer captain steers: round islands and ships, and to windward by tacks.
local chart = require "chart"
local plane = require "plane"

local helm = {}

local CLOSE_HAULED = 50  -- degrees off the wind
local ROWING_DISTANCE = 20  -- over which it does not trouble to tack
local LOOKOUT, LOOKOUT_STEP, HALF_LANE, SHIP_ROOM = 48, 12, 6, 11

-- A bearing that is too near the wind becomes close-hauled on the present tack. The mark then draws
-- aft until it can be laid on the other, and she goes about.
local function sailable(ship, bearing)
  local windward = chart.windward()
  if math.abs(plane.turn(windward, bearing)) >= CLOSE_HAULED then return bearing end
  return windward + (plane.turn(windward, ship.heading) < 0 and -CLOSE_HAULED or CLOSE_HAULED)
end

local function is_clear(ship, ships, bearing, distance)
  for ahead = LOOKOUT_STEP, math.min(LOOKOUT, math.max(distance, LOOKOUT_STEP)), LOOKOUT_STEP do
    local point = plane.step(ship.position, bearing, ahead)
    if not chart.is_deep(plane.step(point, bearing + 90, HALF_LANE)) or
       not chart.is_deep(plane.step(point, bearing - 90, HALF_LANE)) or
       plane.length(point) > math.max(chart.radius(), plane.length(ship.position)) then
      return false
    end
    for _, other in ipairs(ahead <= 2 * LOOKOUT_STEP and ships or {}) do
      if other.id ~= ship.id and plane.distance(point, other.position) < SHIP_ROOM then
        return false
      end
    end
  end
  return true
end

-- The clear course that is nearest to the bearing, and needs the least turn.
local function choose_course(ship, ships, bearing, distance)
  local courses = {}
  for off = -160, 180, 20 do
    local course = distance > ROWING_DISTANCE and sailable(ship, bearing + off) or bearing + off
    courses[#courses + 1] = {
      bearing = course, cost = math.abs(off) + 0.6 * math.abs(plane.turn(ship.heading, course))}
  end
  table.sort(courses, function(a, b) return a.cost < b.cost end)
  for _, course in ipairs(courses) do
    if is_clear(ship, ships, course.bearing, distance) then return course.bearing end
  end
  return plane.bearing(ship.position, chart.open_water_near(ship.position))
end

-- The controls for going so far on that bearing.
function helm.steer(ship, ships, bearing, distance)
  local turn = plane.turn(ship.heading, choose_course(ship, ships, bearing, distance))
  local swing = -math.deg(ship.spin[2])
  local is_shoal_ahead = not chart.is_deep(plane.step(ship.position, ship.heading, LOOKOUT_STEP))
  return {rudder = plane.clamp((turn - 0.5 * swing) / 25, -1, 1),
          throttle = is_shoal_ahead and math.abs(turn) > 30 and -0.5 or 1}
end

return helm
