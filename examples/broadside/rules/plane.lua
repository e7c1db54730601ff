-- Geometry on the chart. A point is {x, y, z}, whose y is ignored. A bearing is in degrees from +x
-- towards +z, so it grows as a ship turns to starboard.
local plane = {}

function plane.clamp(value, low, high)
  return math.max(low, math.min(high, value))
end

function plane.between(low, high)
  return low + (high - low) * math.random()
end

function plane.length(vector)
  return math.sqrt(vector[1] * vector[1] + vector[3] * vector[3])
end

function plane.direction(vector)
  return math.deg(math.atan(vector[3], vector[1]))
end

function plane.offset(from, to)
  return {to[1] - from[1], 0, to[3] - from[3]}
end

function plane.distance(from, to)
  return plane.length(plane.offset(from, to))
end

function plane.bearing(from, to)
  return plane.direction(plane.offset(from, to))
end

-- The shorter turn from one bearing to another, positive to starboard.
function plane.turn(from, to)
  return (to - from + 180) % 360 - 180
end

function plane.step(from, bearing, distance)
  local angle = math.rad(bearing)
  return {from[1] + distance * math.cos(angle), from[2], from[3] + distance * math.sin(angle)}
end

-- That of an upright body on this heading.
function plane.rotation(heading)
  local half = math.rad(heading) / 2
  return {0, -math.sin(half), 0, math.cos(half)}
end

-- The item for which `cost` is least, and that cost. One whose cost is nil or false is left out.
function plane.best(items, cost)
  local best, least = nil, math.huge
  for _, item in ipairs(items) do
    local each = cost(item)
    if each and each < least then best, least = item, each end
  end
  return best, least
end

return plane
