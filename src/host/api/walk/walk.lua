-- The module "carom.walk": a level with a capsule to walk in it. types/level.lua describes it.
local carom = require "carom"
local parts = ...
local world, input, vec = carom.world, carom.input, carom.vec

local DEFAULTS =
  { radius = 0.4, height = 1.8, step = 0.3, slope = 45, speed = 5, jump = 1.2, gravity = 20 }
local QUAKE_DEFAULTS = { height = 1.75, step = 0.5625, jump = 1.4 }
local QUAKE_MARKER_HEIGHT = 0.75 -- Of a start, over the feet.
local OPTIONS = { "from", "without", "solid", "scale", "up", "each" }
for name in pairs(DEFAULTS) do
  OPTIONS[#OPTIONS + 1] = name
end

---@param names string[]
---@param name string
---@return string
local function hint(names, name)
  local nearest = parts.suggest(names, name)
  return nearest and ("; did you mean '%s'?"):format(parts.start.plain(nearest)) or ""
end

---@param name string A name, a class, a parent, or KEY=VALUE for a property.
---@param fields carom.ActorFields|carom.Actor
---@param node carom.LevelNode
---@return boolean
local function matches(name, fields, node)
  if fields.name == name or node.class == name or node.parent == name then return true end
  local key, value = name:match "^([^=]+)=(.*)$"
  return key ~= nil and fields.data[key] ~= nil and tostring(fields.data[key]) == value
end

---@param path string
---@param name string
---@param known table<string, boolean> Every name, class and parent.
local function reject(path, name, known)
  local names = {}
  for word in pairs(known) do
    names[#names + 1] = word
  end
  parts.fail(
    ("%s has no actor whose name, class or parent is '%s'%s"):format(path, name, hint(names, name))
  )
end

---@param given carom.WalkOptions
---@param is_quake boolean
---@return carom.WalkSizes
local function sizes_from(given, is_quake)
  local known, sizes = {}, {}
  for _, name in ipairs(OPTIONS) do
    known[name] = true
  end
  for name in pairs(given) do
    name = tostring(name)
    if not known[name] then
      parts.fail(("unknown option '%s'%s"):format(name, hint(OPTIONS, name)))
    end
  end
  for name, default in pairs(DEFAULTS) do
    local value = given[name] or is_quake and QUAKE_DEFAULTS[name] or default
    if type(value) ~= "number" or not (value >= 0 and value < math.huge) then
      parts.fail(("%s must be a number of 0 or more, not %s"):format(name, value))
    end
    sizes[name] = value
  end
  if sizes.radius == 0 or sizes.height < 2 * sizes.radius then
    local text =
      "the height is %g and the radius %g; the radius must be over 0 and at most half the height"
    parts.fail(text:format(sizes.height, sizes.radius))
  end
  return sizes
end

---@param names any One name, a list of them, or nil.
---@return string[]
local function list_of(names) return type(names) == "table" and names or { names } end

---@param level carom.WalkLevel
---@param given carom.WalkOptions
local function load(level, given)
  local used = {}
  local function listed(names, fields, node)
    local found = false
    for _, name in ipairs(list_of(names)) do
      if matches(name, fields, node) then
        used[name], found = true, true
      end
    end
    return found
  end
  local function each(fields, node)
    for _, word in pairs { fields.name, node.class, node.parent } do
      level.known[word] = true
    end
    if listed(given.solid, fields, node) then
      fields.collision, fields.visible = "block", true
    end
    if listed(given.without, fields, node) then return false end
    if given.each and given.each(fields, node) == false then return false end
    level.nodes[#level.nodes + 1] = node
  end
  level.actors = world:load(level.path, { scale = given.scale, up = given.up, each = each })
  for _, names in pairs { given.without, given.solid } do
    for _, name in ipairs(list_of(names)) do
      if not used[name] then reject(level.path, name, level.known) end
    end
  end
end

---@param actors carom.Actor[]
---@return carom.Bounds # Round all that blocks, or else round them all.
local function bounds_of(actors)
  local blocking, all = {}, {}
  for _, actor in ipairs(actors) do
    local corners = actor.shape and actor.collision == "block" and blocking or all
    local bounds = actor.bounds
    corners[#corners + 1], corners[#corners + 2] = bounds.min, bounds.max
  end
  return carom.bounds_of(blocking[1] and blocking or all[1] and all or { vec() })
end

---What the files here know of a level besides.
---@class carom.WalkLevel
---@field path string
---@field known table<string, boolean> Every name, class and parent, even of what was left out.
---@field marker_height number

---@type table<string, any>
local Level = {}
Level.__index = Level

function Level:matching(name)
  local found = {}
  for i, actor in ipairs(self.actors) do
    if matches(name, actor, self.nodes[i]) then found[#found + 1] = actor end
  end
  if not found[1] and self.known[name] then
    parts.fail(("'%s' is left out of the level"):format(name))
  end
  if not found[1] then reject(self.path, name, self.known) end
  return found
end

function Level:feet() return self.player.position - { 0, self.options.height / 2, 0 } end

function Level:steer(heading, jump)
  local player, speed = self.player, self.options.speed
  local rise = jump and player.ground and self.jump_speed or player.velocity.y
  player.velocity = vec(heading.x * speed, rise, heading.z * speed)
end

function Level:keys()
  world:on("tick", function()
    local heading = vec(input.axis("a", "d"), 0, self.flat and 0 or input.axis("w", "s"))
    self:steer(heading:normalized(), input.down "space")
  end)
  return self
end

function Level:play()
  parts.play(self)
  return self
end

local walk = {}

function walk.open(path, given)
  if type(path) ~= "string" then parts.fail("the level's path must be a string") end
  if given ~= nil and type(given) ~= "table" then parts.fail("the options must be a table") end
  given = given or {}
  local extension = path:lower():match "%.(%w+)$"
  local is_tiled = extension == "tmx" or extension == "tmj" or extension == "json"
  local sizes = sizes_from(given, extension == "map")
  local level = setmetatable({ path = path, options = sizes, nodes = {}, known = {} }, Level)
  load(level, given)
  local scale = type(given.scale) == "number" and math.abs(given.scale) or 1
  level.marker_height = extension == "map" and QUAKE_MARKER_HEIGHT * scale or 0
  level.flat = is_tiled and given.up ~= "z"
  level.key_names = level.flat and { "a", "d", "space" } or { "w", "a", "s", "d", "space" }
  level.jump_speed = math.sqrt(2 * sizes.gravity * sizes.jump)
  level.capsule = carom.shape.capsule(sizes.radius, sizes.height)
  level.bounds = bounds_of(level.actors)
  parts.start.find(level, given.from)
  level.player = world:spawn {
    name = "player",
    type = "dynamic",
    movement = "walk",
    shape = level.capsule,
    position = level.start + { 0, sizes.height / 2, 0 },
    acceleration = { 0, -sizes.gravity, 0 },
    step_height = sizes.step,
    max_slope = sizes.slope,
    lock = level.flat and "z" or nil,
  }
  return level
end

return walk
