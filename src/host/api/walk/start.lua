-- Where the capsule starts in a level.
local carom = require "carom"
local parts = ...
local world, vec = carom.world, carom.vec

local GAP = 0.001 -- Metres between a capsule that is tried and what it stands on.
local START_WORDS = { start = true, spawn = true, player = true, hero = true }

---@param text string?
---@return boolean # Whether one of its words, as in "spawn_2" or "PlayerStart", marks a start.
local function has_start_word(text)
  for word in (text or ""):gsub("(%l)(%u)", "%1 %2"):gsub("(%u)(%u%l)", "%1 %2"):gmatch("%a+") do
    if START_WORDS[word:lower()] then return true end
  end
  return false
end

---@param text string From the file.
---@return string # With nothing that would break a line, or command the terminal.
local function plain(text) return (text:gsub("%c", "?"):gsub("\xc2[\x80-\x9f]", "?")) end

---@param point carom.Vec
---@return string
local function show(point)
  local function round(x) return math.floor(x * 1000 + 0.5) / 1000 end
  return ("(%.10g, %.10g, %.10g)"):format(round(point.x), round(point.y), round(point.z))
end

---@param level carom.WalkLevel
---@param feet carom.Vec
---@return carom.Actor? # What a capsule there would be inside.
local function obstacle(level, feet)
  local middle = feet + { 0, level.options.height / 2 + GAP, 0 }
  return world:query_shape(level.capsule, middle, { triggers = false })[1]
end

---@param bounds carom.Bounds
---@return number
local function footprint(bounds) return bounds.size.x * bounds.size.z end

---A mesh blocks as a surface, so the capsule would fit inside a crate. One that covers most of the
---level is taken for a room.
---@param level carom.WalkLevel
---@param point carom.Vec
---@return carom.Actor?
local function closed_mesh_round(level, point)
  for _, actor in ipairs(world:query_floor(point, { triggers = false })) do
    if actor.bounds:contains(point) and footprint(actor.bounds) < footprint(level.bounds) / 2 then
      local trial = carom.new_world()
      local shape, position, rotation = actor.shape, actor.position, actor.rotation
      local fields = { shape = shape, position = position, rotation = rotation }
      fields.scale, fields.collision = actor.scale, "overlap"
      trial:spawn(fields)
      if trial:query_point(point)[1] then return actor end
    end
  end
end

---Raises feet that are a little way into the floor.
---@param level carom.WalkLevel
---@param feet carom.Vec
---@param most number Metres.
---@return carom.Vec
local function lifted(level, feet, most)
  local tries = 16
  for try = 0, tries do
    local raised = feet + { 0, most * try / tries, 0 }
    if not obstacle(level, raised) then return raised end
  end
  return feet
end

---@param level carom.WalkLevel
---@param actor carom.Actor
---@return carom.Vec
local function feet_at(level, actor)
  local feet = actor.position - { 0, level.marker_height, 0 }
  if actor.shape then
    local bounds = actor.bounds
    local top = bounds.center:with { y = bounds.max.y }
    feet = bounds.center:with { y = bounds.min.y }
    if actor.collision == "block" then
      local hit = world:raycast(top + { 0, 1, 0 }, feet - { 0, 1, 0 }, {
        filter = function(other) return other == actor end,
      })
      feet = hit and hit.point or top
    end
  end
  return lifted(level, feet, level.options.height / 2)
end

---Calls `visit` with the feet on each floor of one column that is walkable and has room.
---@param level carom.WalkLevel
---@param place carom.Vec
---@param visit fun(feet: carom.Vec)
local function each_floor(level, place, visit)
  local options = level.options
  local below = level.bounds.max.y + 1
  for _ = 1, 256 do
    local y, _, normal = world:height_at(place.x, place.z, { below = below })
    if not y or not normal then return end
    if normal:angle { 0, 1, 0 } <= options.slope and normal.y > 0.01 then
      local feet = place:with { y = y + options.radius * (1 / normal.y - 1) }
      if not obstacle(level, feet) then visit(feet) end
    end
    below = y - options.radius / 2
  end
end

---Looks along rings round the middle, each a little wider than the last, and then under the middle
---of each actor, which may be too small for the rings to find.
---@param level carom.WalkLevel
---@return carom.Vec?
local function nearest_floor(level)
  local middle, size = level.bounds.center, level.bounds.size
  local half = vec(0, level.options.height / 2, 0)
  local best, least, backstage = nil, math.huge, nil
  local function consider(feet)
    local distance = (feet + half):distance(middle)
    if distance >= least or closed_mesh_round(level, feet + half) then return end
    if parts.is_backstage(feet + half, level.options.height) then
      backstage = backstage or feet
    else
      best, least = feet, distance
    end
  end
  local reach, radius = size:with({ y = 0 }):length() / 2, 0
  while radius <= reach and radius < least do
    local step = math.max(level.options.radius, radius / (level.flat and 256 or 32))
    local count = level.flat and 2 or math.max(1, math.ceil(2 * math.pi * radius / step))
    for i = 1, count do
      local place = middle + carom.quat({ 0, 1, 0 }, 360 * i / count) * vec(radius, 0, 0)
      each_floor(level, place, consider)
    end
    radius = radius + step
  end
  for _, actor in ipairs(best and {} or level.actors) do
    if actor.shape then each_floor(level, actor.bounds.center, consider) end
  end
  return best or backstage
end

---@param level carom.WalkLevel
---@return carom.Actor?
local function marked_start(level)
  local worded
  for i, actor in ipairs(level.actors) do
    local class = level.nodes[i].class
    if actor.name == "info_player_start" or class == "info_player_start" then return actor end
    if not worded and (has_start_word(actor.name) or has_start_word(class)) then worded = actor end
  end
  return worded
end

---@param level carom.WalkLevel
---@param from? string|carom.Vector
---@return carom.Vec feet
---@return string which
---@return carom.Actor? marker
local function choose(level, from)
  if from and type(from) ~= "string" then
    return lifted(level, vec(from), level.options.radius), "at the place given"
  end
  local marker = type(from) == "string" and level:matching(from)[1] or marked_start(level)
  if marker then return feet_at(level, marker), "at " .. plain(marker.name), marker end
  local floor = nearest_floor(level)
  if floor then return floor, "on the walkable floor nearest the middle" end
  local bounds = level.bounds
  return bounds.center:with { y = bounds.max.y }, "over the middle, as no floor is walkable"
end

local start = { plain = plain, show = show }

---Sets `start`, `start_text`, `start_fault` and `facing`.
---@param level carom.WalkLevel
---@param from? string|carom.Vector
function start.find(level, from)
  local feet, which, marker = choose(level, from)
  level.start = level.flat and feet:with { z = 0 } or feet
  level.start_text = which .. ", " .. show(level.start)
  level.facing = marker and not level.flat and marker.forward or vec(0, 0, -1)
  local middle = level.start + { 0, level.options.height / 2, 0 }
  local round = world:query_point(middle, { triggers = false })[1]
  round = round or closed_mesh_round(level, middle)
  local bottom = middle:with { y = math.min(middle.y, level.bounds.min.y) - 1 }
  if round then
    level.start_fault = "the start at " .. show(level.start) .. " is inside " .. plain(round.name)
    if from then parts.fail(level.start_fault) end
  elseif not world:sweep(level.capsule, middle, bottom) then
    level.start_fault = "nothing that blocks is under the start at " .. show(level.start)
  end
end

return start
