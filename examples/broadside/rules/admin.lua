-- What an admin can ask for with `seaway ctl send`. A mistake is told in the server's log.
local captains = require "captains"
local chart = require "chart"
local computer = require "computer.captains"
local fleet = require "fleet"
local loot = require "loot"
local plane = require "plane"
local weather = require "weather"

local admin = {}

local DUEL_RANGE, DUEL_FROM_HOME = 25, 70

local function duellists(data)
  local ids, ships = {}, {}
  for digits in data:gmatch("%d+") do ids[#ids + 1] = tonumber(digits) end
  for _, ship in ipairs(fleet.afloat()) do
    local is_named = ship.captain == ids[1] or ship.captain == ids[2]
    local is_playing = captains.is_player(ship.captain) and
                       not seaway.get_player(ship.captain, "away")
    if is_named or data == "" and is_playing then ships[#ships + 1] = ship end
  end
  return ships
end

-- Away from home, whose yard would mend them.
local function duel(data)
  local ships = duellists(data)
  if #ships < 2 then return false end
  local middle = chart.open_water_near(plane.step(chart.home(), 90, DUEL_FROM_HOME))
  for i = 1, 2 do
    loot.cast_off(ships[i])
    fleet.move(ships[i], plane.step(middle, 90, (i - 1.5) * DUEL_RANGE), 0)
    seaway.set(ships[i].id, "safe_until", nil)
  end
  return true
end

local requests = {
  weather = {weather.hold, "calm, breeze, gale, storm or auto"},
  captains = {computer.set_count, "a number from 0 to " .. computer.MOST},
  duel = {duel, "two players with ships afloat, or two captains' IDs"},
}

function admin.on_message(message)
  local request = requests[message.name]
  if not request then
    print(("there is no message %q; try weather, captains or duel"):format(message.name))
  elseif not request[1](message.data) then
    print(("%s needs %s"):format(message.name, request[2]))
  end
end

return admin
