-- Messages to the pages. The data of each is a JSON object.
local clock = require "clock"

local tell = {}

local HINT_SECONDS = 12
local hinted = {}  -- by player and kind, when it may be given again

local function escape(character)
  return ("\\u%04x"):format(character:byte())
end

local function json(value)
  if type(value) == "string" then return '"' .. value:gsub('[%c"\\]', escape) .. '"' end
  if math.type(value) == "float" then return ("%.2f"):format(value) end
  if type(value) ~= "table" then return tostring(value) end
  local parts, is_list = {}, value[1] ~= nil
  for key, item in pairs(value) do
    parts[#parts + 1] = (is_list and "" or json(key) .. ":") .. json(item)
  end
  return (is_list and "[%s]" or "{%s}"):format(table.concat(parts, ","))
end

function tell.all(name, fields)
  seaway.broadcast(name, json(fields))
end

function tell.news(kind, text, fields)
  fields = fields or {}
  fields.kind, fields.text = kind, text
  tell.all("news", fields)
end

-- It may be called again and again, and is seldom repeated.
function tell.hint(player, kind, text)
  hinted[player] = hinted[player] or {}
  if clock.passed(hinted[player][kind]) then
    hinted[player][kind] = seaway.deadline(HINT_SECONDS)
    seaway.send(player, "hint", json{kind = kind, text = text})
  end
end

function tell.forget(player)
  hinted[player] = nil
end

function tell.name(captain)
  return seaway.get_player(captain, "name") or "A captain"
end

return tell
