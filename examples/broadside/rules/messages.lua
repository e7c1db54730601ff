-- Messages from the pages. Their bytes are the players' own, so nothing in them is trusted.
local admin = require "admin"
local captains = require "captains"
local damage = require "damage"
local fleet = require "fleet"
local loot = require "loot"
local sailors = require "sailors"
local tell = require "tell"

local messages = {}

local NAME_LENGTH, CHAT_LENGTH = 20, 200

-- Controls, line breaks, and what hides text or turns it round.
local function is_unprintable(code)
  return code < 0x20 or code >= 0x7F and code <= 0xA0 or code == 0x200B or code == 0x200E or
         code == 0x200F or code >= 0x2028 and code <= 0x202F or code >= 0x2060 and code <= 0x206F or
         code == 0xFEFF
end

-- One line of UTF-8, of up to so many characters. Nil if nothing is left.
local function clean(data, length)
  local kept = {}
  for character in data:sub(1, 4 * length):gmatch(utf8.charpattern) do
    if #kept < length and utf8.len(character) == 1 then
      kept[#kept + 1] = is_unprintable(utf8.codepoint(character)) and " " or character
    end
  end
  local text = table.concat(kept):gsub(" +", " "):match("^ ?(.-) ?$")
  return text ~= "" and text or nil
end

-- Allows a burst, and then one in so many seconds. The value is the tick by which the player will
-- have paid off what it has sent, so joining again does not clear it.
local function within_rate(player, name, burst, seconds)
  local paid = math.max(seaway.get_player(player, name) or 0, seaway.tick())
  if paid > seaway.deadline((burst - 1) * seconds) then
    tell.hint(player, "slow_down", "Not so fast! That was not sent.")
    return false
  end
  seaway.set_player(player, name, paid + seconds * seaway.tick_rate, "server")
  return true
end

local function order(job)
  return function(player)
    local ship = fleet.ship_of(player)
    if ship and within_rate(player, "orders_paid", 5, 1) then job(ship) end
  end
end

local handlers = {cast_off = order(loot.cast_off), aboard = order(sailors.haul_in),
                  scuttle = order(damage.founder)}

function handlers.name(player, data)
  local name = within_rate(player, "names_paid", 3, 5) and clean(data, NAME_LENGTH)
  if name then captains.rename(player, name) end
end

function handlers.chat(player, data)
  local text = within_rate(player, "chat_paid", 5, 2) and clean(data, CHAT_LENGTH)
  if text then tell.all("chat", {player = player, name = tell.name(player), text = text}) end
end

function messages.on_message(message)
  local handler = handlers[message.name]
  if handler and captains.is_player(message.player) then
    handler(message.player, message.data)
  elseif message.role == "admin" then
    admin.on_message(message)
  end
end

return messages
