-- Deadlines are ticks, so that they can be kept in values.
local clock = {}

function clock.after(seconds)
  return seaway.tick() + math.floor(seconds * seaway.tick_rate + 0.5)
end

-- A deadline that was never set has passed.
function clock.passed(deadline)
  return (deadline or 0) <= seaway.tick()
end

function clock.seconds_since(tick)
  return (seaway.tick() - tick) / seaway.tick_rate
end

return clock
