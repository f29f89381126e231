-- A stand-in for the carom module, in which the whole of each test's scene is turned a random way,
-- `walk_up` and gravity too. The test still sees its own coordinates, so it passes unchanged.
local carom = require "carom"
local support = require "support"
local real, vec = carom.world, carom.vec

local turn, pivot -- The scene is turned about the place of its first actor, if that is far out.
local proxies = {}

-- What comes back from a turn is rounded to a nanometre, so that a zero is zero again.
local function rounded(v)
  local function round(x) return math.abs(x) > 1e5 and x or math.floor(x * 1e9 + 0.5) / 1e9 end
  return vec(round(v.x), round(v.y), round(v.z))
end

local function rotation_of(value)
  if type(value) == "userdata" and getmetatable(value) == "quat" then return value end
  local x, y, z = vec(value):unpack()
  return carom.quat({ 0, 1, 0 }, y) * carom.quat({ 1, 0, 0 }, x) * carom.quat({ 0, 0, 1 }, z)
end

-- Each takes a value of the scene to the real world, and back.
local point = {
  function(p) return pivot + turn * (vec(p) - pivot) end,
  function(p) return pivot + rounded(turn:inverse() * (p - pivot)) end,
}
local direction = {
  function(v) return turn * v end,
  function(v) return rounded(turn:inverse() * v) end,
}
local rotation = {
  function(q) return turn * rotation_of(q) end,
  function(q) return turn:inverse() * q end,
}

local in_parent = { position = point, rotation = rotation }
for name in ("velocity acceleration spin"):gmatch "%S+" do
  in_parent[name] = direction
end
local in_world = { point = point, world_position = point, world_rotation = rotation }
for name in ("normal ground_normal forward right up walk_up carried_velocity"):gmatch "%S+" do
  in_world[name] = direction
end

local function convert(key, value, way, parent)
  local conversion = in_world[key] or not parent and in_parent[key]
  return conversion and value and conversion[way](value) or value
end

local function unwrap(value)
  if type(value) ~= "table" then return value end
  if rawget(value, "real") then return value.real end
  local copy = {}
  for key, item in pairs(value) do
    copy[key] = unwrap(item)
  end
  return copy
end

local Actor, methods = {}, {}

-- Actors, and the events, hits, contacts and lists that hold them.
local function wrap(value)
  if getmetatable(value) == "actor" then
    proxies[value] = proxies[value] or setmetatable({ real = value }, Actor)
    return proxies[value]
  end
  if type(value) ~= "table" and getmetatable(value) ~= "event" then return value end
  local copy = {}
  for key, item in pairs(value) do
    copy[key] = convert(key, wrap(item), 2, true)
  end
  return setmetatable(copy, type(value) == "table" and getmetatable(value) or nil)
end

local function each(change, ...)
  local values = table.pack(...)
  for i = 1, values.n do
    values[i] = change(values[i])
  end
  return table.unpack(values, 1, values.n)
end

-- A method that passes its arguments on, with those at `places` turned as these say.
local function forward(name, places)
  return function(self, ...)
    local arguments = table.pack(each(unwrap, ...))
    for place, conversion in pairs(places or {}) do
      arguments[place] = conversion[1](arguments[place])
    end
    for place = 1, (name == "on" or name == "once") and 2 or 0 do
      local handler = arguments[place]
      if type(handler) == "function" then
        arguments[place] = function(...) return handler(each(wrap, ...)) end
      end
    end
    return each(wrap, self.real[name](self.real, table.unpack(arguments, 1, arguments.n)))
  end
end

for name in ("on once destroy overlaps overlapping contacts"):gmatch "%S+" do
  methods[name] = forward(name)
end
methods.move, methods.move_to = forward("move", { direction }), forward("move_to", { point })
methods.to_local = forward("to_local", { point })

local upright = carom.new_world():spawn { type = "dynamic", movement = "push" }

function Actor:__index(key)
  if key == "actor" or methods[key] then return methods[key] end
  if key == "bounds" then
    upright.scale = 1
    upright.shape, upright.scale = self.shape, self.scale
    upright.position, upright.rotation = self.world_position, self.world_rotation
    return carom.bounds(rounded(upright.bounds.min), rounded(upright.bounds.max))
  end
  return convert(key, wrap(self.real[key]), 2, self.real.parent)
end

function Actor:__newindex(key, value)
  self.real[key] = convert(key, unwrap(value), 1, self.real.parent)
end

function Actor:__tostring() return tostring(self.real) end

local world = { real = real, raycast = forward("raycast", { point, point }) }
for name in ("on once after every step find actors distance why"):gmatch "%S+" do
  world[name] = forward(name)
end
setmetatable(world, { __index = real, __newindex = real })

rawset(world, "spawn", function(_, given)
  local defaults = { position = vec(), rotation = carom.quat(), walk_up = { 0, 1, 0 } }
  local fields = unwrap(support.merge(defaults, given or {}))
  pivot = pivot or vec(fields.position):length() > 1e5 and vec(9e6, -9e6, 9e6) or vec()
  for key, value in pairs(fields) do
    fields[key] = convert(key, value, 1, fields.parent)
  end
  return wrap(real:spawn(fields))
end)

local function turned_test(t)
  local proxy = { real = t }
  for name in pairs(t) do
    proxy[name] = forward(name)
  end
  return proxy
end

local turned = support.merge(carom, { world = world, shape = support.merge(carom.shape) })
turned.shape.aabb = carom.shape.box -- Which would not turn.

local every = carom.param("every", 5) -- `--set every=1` plays them all.
local count = 0

---Declares the tests of a file, or those whose names match, with each scene turned.
return function(file, pattern)
  function turned.test(name, options, body)
    if not name:find(pattern or "") then return end
    count = count + 1
    if count % every ~= 0 then return end
    local number = count
    carom.test(name .. ", turned", body and options or {}, function(t)
      for _ = 1, number * 4 do -- So that each test has a direction of its own.
        math.random()
      end
      local function part() return math.random() - 0.5 end
      turn = carom.quat(part(), part(), part(), part())
      local run = body or options
      run(turned_test(t))
    end)
  end
  package.loaded.carom, package.loaded.support = turned, nil
  require(file)
end
