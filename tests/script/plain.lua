-- Run by a plain Lua interpreter, with the folder of carom.so as its argument.
local function snapshot()
  local seen = {}
  for name, value in pairs(_G) do
    seen[name] = value
    for key, member in pairs(type(value) == "table" and value ~= _G and value or {}) do
      seen[name .. "." .. key] = member
    end
  end
  return seen
end

package.cpath = arg[1] .. "/?.so"
local before = snapshot()
local carom = require "carom"
for name, value in pairs(snapshot()) do
  assert(before[name] == value, "require changed the global " .. name)
end
assert(getmetatable(_G) == nil)
assert(carom.test == nil and carom.input == nil and carom.quit == nil)

package.loaded.carom = nil
assert(require "carom" == carom, "a second require made a second module")

local world = carom.world
local ramp = world:spawn { model = "../cases/models/wedge.obj" }
local ball = world:spawn {
  type = "dynamic",
  shape = carom.shape.sphere(0.5),
  position = { 5, 0.5, 0.5 },
  velocity = { -600, 0, 0 },
}
local struck
ball:on("hit", function(_, other) struck = other end)
world:step()
assert(struck == ramp and math.abs(ball.position.x - 2.5) < 1e-3)

-- Userdata of other libraries is told from ours.
assert(not pcall(world.spawn, world, { position = io.stdout }))

-- A finalizer can run in the middle of any call, so it may only read, destroy and cancel.
local crate, timer = world:spawn { type = "dynamic" }, world:after(0, error)
local outcomes = {}
local uses = {
  { true, function() assert(crate.position.x == 0 and world.tick == 1) end },
  { false, function() world:query_point { 0, 0, 0 } end },
  { false, function() world:spawn {} end },
  { false, function() world:step() end },
  { false, function() world:after(1, print) end },
  { false, function() crate:on("hit", print) end },
  { false, function() crate:overlapping() end },
  { false, function() crate:move { 1, 0, 0 } end },
  { false, function() crate.name = "box" end },
  { true, function() timer:cancel() end },
  { true, function() crate:destroy() end },
}
setmetatable({}, {
  __gc = function()
    for i, use in ipairs(uses) do
      local ok, problem = pcall(use[2])
      outcomes[i] = ok == use[1] and (ok or problem:find "__gc may read fields" ~= nil)
    end
  end,
})
collectgarbage()
for i in ipairs(uses) do
  assert(outcomes[i], "use " .. i)
end
world:step()
assert(not crate.alive)

local yard = carom.new_world()
assert(#yard:load "../../assets/yard.tmx" == 7)
assert(yard:raycast({ 2.5, 0, 0 }, { 2.5, -9, 0 }).material == "earth")

-- Finalizers run in reverse, so this one sees values that the state has already closed.
local late = setmetatable({}, {
  __gc = function(self)
    for _, use in ipairs(self) do
      if pcall(use) then os.exit(1) end
    end
  end,
})
local other, shape = carom.new_world(), carom.shape.box(1)
local actor = other:spawn {}
late[1] = function() other:step() end
late[2] = function() return actor.position end
late[3] = function() actor:destroy() end
late[4] = function() return shape.kind end
package.loaded.late = late
