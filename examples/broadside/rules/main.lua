-- Broadside's rules. This file says what runs when, and each module has one job. All that matters
-- is kept in values, since a restart or a reload loses Lua's variables. See ../README.md.
local captains = require "captains"
local computer = require "computer.captains"
local damage = require "damage"
local fleet = require "fleet"
local guns = require "guns"
local loot = require "loot"
local messages = require "messages"
local sailing = require "sailing"
local sailors = require "sailors"
local scores = require "scores"
local weather = require "weather"

-- Each is a timer of its own, so a fault in one leaves the others running.
local function for_each_ship(seconds, job)
  seaway.every(seconds, function()
    local ships = fleet.afloat()
    for _, ship in ipairs(ships) do job(ship, ships) end
  end)
end

seaway.on("start", scores.start)
seaway.on("start", weather.start)
seaway.on("start", loot.restock)
seaway.on("start", computer.muster)

seaway.on("join", captains.on_join)
seaway.on("leave", captains.on_leave)
seaway.on("message", messages.on_message)
seaway.on("input", guns.on_input)
seaway.on("contact", guns.on_contact)
seaway.on("sunk", damage.on_wrecked)
seaway.on("capsized", damage.on_wrecked)

seaway.on_deadline("away", captains.dismiss)
seaway.on_deadline("respawn", captains.launch)
seaway.on_deadline("spent", function(ball) seaway.remove(ball) end)
seaway.on_deadline("weather_ends", weather.go_on)

for_each_ship(0.25, sailing.update)
for_each_ship(0.25, damage.update)
for_each_ship(0.25, loot.update)
for_each_ship(0.25, computer.command)
for_each_ship(0.5, sailors.update)
seaway.every(0.5, captains.update)
seaway.every(2, loot.restock)
