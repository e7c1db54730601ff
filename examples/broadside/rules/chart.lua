-- Where there is water to sail in. It asks the world, so the islands can be redrawn.
local plane = require "plane"

local chart = {}

local OPEN_DEPTH, SEA_ROOM = 4, 14

chart.centre = {0, 0, 0}

function chart.radius()
  return seaway.get_world("chart_radius")
end

function chart.home()
  return {seaway.get_world("home_x"), 0, seaway.get_world("home_z")}
end

function chart.is_home(point)
  return plane.distance(point, chart.home()) < seaway.get_world("home_radius")
end

-- Below the still level, and 0 on land.
function chart.depth(point)
  local column = seaway.column(point[1], point[3])
  return column and -column.bed or 0
end

function chart.is_deep(point)
  return chart.depth(point) > OPEN_DEPTH
end

-- Whether a ship could turn round there.
function chart.is_open(point)
  for bearing = 0, 300, 60 do
    if not chart.is_deep(plane.step(point, bearing, SEA_ROOM)) then return false end
  end
  return chart.is_deep(point) and plane.length(point) < chart.radius()
end

-- The nearest open water to a point.
function chart.open_water_near(point)
  for distance = 0, 2 * chart.radius(), 6 do
    for bearing = 0, distance > 0 and 330 or 0, 30 do
      local near = plane.step(point, bearing, distance)
      if chart.is_open(near) then return near end
    end
  end
  return chart.home()
end

-- Open water, at about such a distance from home.
function chart.anywhere(nearest, furthest)
  return chart.open_water_near(
    plane.step(chart.home(), plane.between(0, 360), plane.between(nearest, furthest)))
end

function chart.on_surface(point)
  return {point[1], seaway.height(point[1], point[3]) or 0, point[3]}
end

-- The bearing that the wind comes from.
function chart.windward()
  return plane.direction(seaway.wind()) + 180
end

return chart
