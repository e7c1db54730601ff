-- The weather goes from calm to storm and back, for ever, unless an admin holds it.
local plane = require "plane"
local tell = require "tell"

local weather = {}

-- Each is also a sea of world.yaml, whose waves run towards WAVES_TO.
local KINDS = {calm = {wind = 8, news = "The sea is falling calm"},
               breeze = {wind = 10, news = "A fine breeze is setting in"},
               gale = {wind = 13, news = "It is coming on to blow a gale"},
               storm = {wind = 17, news = "A storm is upon us!"}}
local CYCLE = {"calm", "breeze", "gale", "storm", "gale", "breeze"}
local WAVES_TO, WIND_SHIFT = 90, 30
local SPELL_SECONDS, BLEND_SECONDS, HELD_BLEND_SECONDS = 50, 20, 2
local NOTICE_SECONDS = 1  -- the world's `notice`

local function change(name, seconds)
  seaway.change_water{kind = "weather", water = "sea", sea = name, over = seconds}
  seaway.change_water{kind = "wind", speed = KINDS[name].wind, over = seconds,
                      direction = WAVES_TO + WIND_SHIFT * plane.between(-1, 1)}
  seaway.set_world("weather_from", seaway.get_world("weather"))
  seaway.set_world("weather", name)
  seaway.set_world("weather_since", seaway.deadline(NOTICE_SECONDS))
  seaway.set_world("weather_settled", seaway.deadline(NOTICE_SECONDS + seconds))
  tell.news("weather", KINDS[name].news)
end

local function begin_spell(stage)
  seaway.set_world("weather_stage", stage, "server")
  seaway.set_world("weather_ends", seaway.deadline(SPELL_SECONDS), "server")
end

function weather.start()
  if not seaway.get_world("weather_stage") then begin_spell(1) end
end

function weather.go_on()
  local stage = seaway.get_world("weather_stage") % #CYCLE + 1
  begin_spell(stage)
  change(CYCLE[stage], BLEND_SECONDS)
end

-- "auto" lets it go on from there. False for a name that is neither that nor a kind of weather.
function weather.hold(name)
  if name == "auto" then
    begin_spell(seaway.get_world("weather_stage"))
  elseif KINDS[name] then
    for stage = #CYCLE, 1, -1 do
      if CYCLE[stage] == name then seaway.set_world("weather_stage", stage) end
    end
    seaway.set_world("weather_ends", nil)
    if name ~= seaway.get_world("weather") then change(name, HELD_BLEND_SECONDS) end
  end
  return name == "auto" or KINDS[name] ~= nil
end

return weather
