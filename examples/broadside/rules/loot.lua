-- Loot: setting it adrift, taking it in tow and bringing it home.
local chart = require "chart"
local clock = require "clock"
local plane = require "plane"
local scores = require "scores"
local tell = require "tell"

local loot = {}

-- So many of each are kept afloat, so far from home.
local KINDS = {barrel = {worth = 20, count = 5, from = 55, to = 110},
               crate = {worth = 30, count = 4, from = 90, to = 170},
               chest = {worth = 60, count = 2, from = 170, to = 250}}
local MOST_AFLOAT, REACH, BEACHED_DEPTH = 40, 9, 2.5
local STERN, ROPE_LENGTH, ROPE_SPACING = {-5.5, 0.6, 0}, 4, 3
local HELD_SECONDS = 5  -- for which a piece cannot change hands again

loot.MOST_IN_TOW = 3

-- Each has `id`, `model`, `position`, `worth` and perhaps `towed_by`.
function loot.all()
  local pieces = {}
  for _, id in ipairs(seaway.bodies_with("worth")) do
    local piece = seaway.pose(id)
    if piece then
      piece.worth, piece.towed_by = seaway.get(id, "worth"), seaway.get(id, "towed_by")
      pieces[#pieces + 1] = piece
    end
  end
  return pieces
end

function loot.drop(model, point)
  if #seaway.bodies_with("worth") >= MOST_AFLOAT then return end
  local piece = seaway.spawn{model = model, at = chart.on_surface(point),
                             rotation = plane.rotation(plane.between(0, 360))}
  seaway.set(piece, "worth", KINDS[model].worth)
end

-- So that a new captain has something to steer for.
function loot.drop_ahead(ship)
  local point = chart.open_water_near(plane.step(ship.position, ship.heading, 45))
  local _, nearest = plane.best(loot.all(), function(piece)
    return not piece.towed_by and plane.distance(piece.position, point)
  end)
  if nearest > 20 then loot.drop("barrel", point) end
end

local function release(id)
  local rope = seaway.get(id, "rope")
  if seaway.joint(rope) then seaway.unjoin(rope) end
  seaway.set(id, "rope", nil)
  seaway.set(id, "towed_by", nil)
end

local function tow_of(ship)
  local tow = {}
  for _, id in ipairs(seaway.bodies_with("towed_by")) do
    if seaway.get(id, "towed_by") == ship.id then tow[#tow + 1] = id end
  end
  return tow
end

function loot.cast_off(ship)
  for _, id in ipairs(tow_of(ship)) do
    release(id)
    seaway.set(id, "held_until", seaway.deadline(HELD_SECONDS), "server")
  end
  seaway.set(ship.id, "towing", 0)
end

-- The rope is made as long as it must be, and then wound in.
local function take(ship, piece, place)
  local victim = seaway.exists(piece.towed_by) and seaway.get(piece.towed_by, "captain")
  if victim then
    tell.news("stolen", ("%s stole a %s from %s"):format(tell.name(ship.captain), piece.model,
                                                         tell.name(victim)),
              {player = ship.captain})
  end
  release(piece.id)
  local rope = seaway.join{kind = "rope", between = {ship.id, piece.id}, local_at = STERN,
                           stiffness = 3000, breaking_force = 40000}
  seaway.winch(rope, {length = ROPE_LENGTH + ROPE_SPACING * place, speed = 2})
  seaway.set(piece.id, "rope", rope, "server")
  seaway.set(piece.id, "towed_by", ship.id)
  seaway.set(piece.id, "held_until", seaway.deadline(HELD_SECONDS), "server")
  tell.hint(ship.captain, "towing", "Loot in tow! Bring it home, inside the ring of buoys.")
end

local function land(ship, tow)
  local points = 0
  for _, id in ipairs(tow) do
    points = points + seaway.get(id, "worth")
    seaway.remove(id)
  end
  tell.news("scored", ("%s brought home loot worth %d"):format(tell.name(ship.captain), points),
            {player = ship.captain, points = points})
  scores.add(ship.captain, points)
end

function loot.update(ship)
  local tow = tow_of(ship)
  if #tow > 0 and chart.is_home(ship.position) then
    land(ship, tow)
    tow = {}
  end
  for _, hit in ipairs(seaway.overlaps{at = ship.position, radius = REACH}) do
    local values = seaway.exists(hit.body) and seaway.values(hit.body) or {}
    if values.worth and values.towed_by ~= ship.id and clock.passed(values.held_until) and
       #tow < loot.MOST_IN_TOW then
      tow[#tow + 1] = hit.body
      take(ship, {id = hit.body, model = seaway.pose(hit.body).model, towed_by = values.towed_by},
           #tow)
    end
  end
  seaway.set(ship.id, "towing", #tow)
end

local function is_out_of_reach(piece)
  return chart.depth(piece.position) < BEACHED_DEPTH or
         plane.length(piece.position) > chart.radius()
end

-- Frees what has lost its rope, clears away what is out of reach, and makes up the numbers.
function loot.restock()
  local counts = {barrel = 0, crate = 0, chest = 0}
  for _, piece in ipairs(loot.all()) do
    if piece.towed_by and clock.passed(seaway.get(piece.id, "held_until")) and
       not seaway.joint(seaway.get(piece.id, "rope")) then
      release(piece.id)
    end
    if not piece.towed_by and is_out_of_reach(piece) then
      seaway.remove(piece.id)
    else
      counts[piece.model] = (counts[piece.model] or 0) + 1
    end
  end
  for model, kind in pairs(KINDS) do
    for _ = counts[model] + 1, kind.count do
      loot.drop(model, chart.anywhere(kind.from, kind.to))
    end
  end
end

return loot
