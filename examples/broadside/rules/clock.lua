-- Reading the ticks that are kept in values.
local clock = {}

-- A deadline that was never set has passed.
function clock.passed(deadline)
  return (deadline or 0) <= seaway.tick()
end

function clock.seconds_since(tick)
  return (seaway.tick() - tick) / seaway.tick_rate
end

return clock
