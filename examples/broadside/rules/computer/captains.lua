-- The computer captains. They have a player's ship, and work it by the same controls.
local captains = require "captains"
local fleet = require "fleet"
local helm = require "computer.helm"
local plane = require "plane"
local sailors = require "sailors"
local tactics = require "computer.tactics"

local computer = {}

-- `temper` is how near a ship must come to be attacked, and `greed` how much loot makes a load.
local CAPTAINS = {
  {name = "Mad Meg", temper = 130, greed = 1}, {name = "Old Tallow", temper = 0, greed = 3},
  {name = "Black Finn", temper = 70, greed = 2}, {name = "Salt Annie", temper = 45, greed = 2},
  {name = "Gunner Grey", temper = 110, greed = 1}, {name = "Pious Pike", temper = 0, greed = 2},
  {name = "Red Rosa", temper = 80, greed = 3}, {name = "Lucky Ned", temper = 55, greed = 1},
}
local FIRST_ID = 1 << 51  -- far above a game's own IDs, and below those of guests

computer.MOST = #CAPTAINS

-- Makes the game have as many as the world's value `computer_captains` says.
function computer.muster()
  for i, character in ipairs(CAPTAINS) do
    local id, is_wanted = FIRST_ID + i, i <= seaway.get_world("computer_captains")
    if is_wanted and not seaway.get_player(id, "name") then
      seaway.set_player(id, "computer", true)
      captains.enlist(id, character.name)
    elseif not is_wanted and seaway.get_player(id, "computer") then
      captains.dismiss(id)
    end
  end
end

function computer.set_count(text)
  local count = text:match("^%d$") and tonumber(text)
  if not count or count > computer.MOST then return false end
  seaway.set_world("computer_captains", count)
  computer.muster()
  return true
end

-- Gives no command that would change nothing, since each is sent to every page.
local function set_controls(body, wanted)
  for axis, value in pairs(wanted) do
    if math.abs(body.controls[axis] - value) > 0.08 then return seaway.controls(body.id, wanted) end
  end
end

local function walk_sailor(ship, station)
  local sailor = sailors.of(ship)
  if not sailor then return end
  local point = seaway.to_world(ship, station)
  local pace = plane.distance(sailor.position, point) > 0.6 and 0.6 or 0
  local move = plane.step({0, 0, 0}, plane.bearing(sailor.position, point), pace)
  set_controls(sailor, {move_x = move[1], move_z = move[3]})
end

function computer.command(ship, ships)
  if not seaway.get_player(ship.captain, "computer") then return end
  local character = CAPTAINS[ship.captain - FIRST_ID]
  local foe = tactics.choose_foe(ship, ships, character)
  set_controls(ship, helm.steer(ship, ships, tactics.course(ship, foe, character)))
  tactics.fire_at_will(ship, ships, foe)
  local pump = tactics.should_pump(ship) and 1 or 0
  if pump ~= ship.channels.pump then seaway.channels(ship.id, {pump = pump}) end
  walk_sailor(ship, pump == 1 and not foe and sailors.PUMP or fleet.WHEEL)
end

return computer
