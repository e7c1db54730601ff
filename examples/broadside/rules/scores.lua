-- Points and rounds.
local tell = require "tell"

local scores = {}

function scores.start()
  seaway.set_world("round", seaway.get_world("round") or 1)
end

function scores.reset(captain)
  seaway.set_player(captain, "score", 0)
  seaway.set_player(captain, "sinkings", 0)
end

local function win(captain)
  local name, round = tell.name(captain), seaway.get_world("round")
  tell.news("won", ("%s wins round %d!"):format(name, round), {player = captain})
  seaway.set_player(captain, "wins", seaway.get_player(captain, "wins") + 1)
  seaway.set_world("winner", name)
  seaway.set_world("round", round + 1)
  for _, each in ipairs(seaway.players_with("score")) do scores.reset(each) end
end

function scores.add(captain, points)
  local score = seaway.get_player(captain, "score") + points
  seaway.set_player(captain, "score", score)
  if score >= seaway.get_world("goal") then win(captain) end
end

return scores
