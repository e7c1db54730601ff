-- Who is in the game. A captain is a player, or a computer's ID, that has a `name`.
local fleet = require "fleet"
local loot = require "loot"
local plane = require "plane"
local scores = require "scores"
local tell = require "tell"

local captains = {}

local MOST_CAPTAINS = 32
local AWAY_SECONDS = 60  -- as long as Seaway lets a client come back
local LEFT_SECONDS = 10  -- for one who said goodbye, or was kicked
local HUES = {0, 215, 48, 130, 285, 25, 180, 325, 80, 250, 155, 305}

function captains.is_player(id)
  return seaway.get_player(id, "name") ~= nil and not seaway.get_player(id, "computer")
end

local function count_with(name, value, except)
  local count = 0
  for _, captain in ipairs(seaway.players_with(name)) do
    if captain ~= except and seaway.get_player(captain, name) == value then count = count + 1 end
  end
  return count
end

-- A name that is taken gets a number.
function captains.rename(captain, wanted)
  local name, number = wanted, 1
  while count_with("name", name, captain) > 0 do
    number = number + 1
    name = ("%s %d"):format(wanted:sub(1, (utf8.offset(wanted, 18) or 0) - 1), number)
  end
  seaway.set_player(captain, "name", name)
end

function captains.launch(captain)
  local ship = fleet.launch(captain)
  if captains.is_player(captain) then loot.drop_ahead(ship) end
end

function captains.enlist(captain, name)
  captains.rename(captain, name)
  local hue = plane.best(HUES, function(each) return count_with("color", each) end)
  seaway.set_player(captain, "color", hue)
  seaway.set_player(captain, "wins", 0)
  scores.reset(captain)
  captains.launch(captain)
end

function captains.dismiss(captain)
  local ship = fleet.ship_of(captain)
  if ship then loot.cast_off(ship) end
  tell.news("left", tell.name(captain) .. " has left", {player = captain})
  fleet.remove(captain)
  seaway.clear_player(captain)
  tell.forget(captain)
end

local function admit(player)
  if #seaway.players_with("name") >= MOST_CAPTAINS then
    return tell.hint(player, "full", "The game is full. You get a ship when someone leaves.")
  end
  captains.enlist(player, "Captain")
  -- By then its page has sent a name.
  seaway.after(1, function()
    tell.news("joined", tell.name(player) .. " has joined", {player = player})
  end)
end

function captains.on_join(player, join)
  if join.role ~= "player" or seaway.get_player(player, "computer") then return end
  if not captains.is_player(player) then return admit(player) end
  seaway.set_player(player, "away", nil)
  fleet.grant(player)
end

function captains.on_leave(player, leave)
  if captains.is_player(player) then
    local is_final = leave.reason == "ok" or leave.reason == "kicked"
    seaway.set_player(player, "away", seaway.deadline(is_final and LEFT_SECONDS or AWAY_SECONDS))
  else
    tell.forget(player)
  end
end

-- The set of those who are connected as players. Offline there is no list of clients to ask for.
local function connected()
  local players = {}
  for _, client in ipairs(#seaway.players() > 0 and seaway.clients() or {}) do
    if client.role == "player" then players[client.player] = true end
  end
  return players
end

function captains.update()
  local present = connected()
  for _, captain in ipairs(seaway.players_with("ship")) do
    if present[captain] then seaway.set_player(captain, "away", nil) end
    if not seaway.exists(seaway.get_player(captain, "ship")) then captains.launch(captain) end
  end
  for player in pairs(present) do
    if not seaway.get_player(player, "name") then admit(player) end
  end
end

return captains
