-- A round trigger holds three quarters of a field of statics, and moves over it.
local carom = require "carom"
local world, shape, vec = carom.world, carom.shape, carom.vec

local count = carom.param("count", 100000, { min = 1, max = 1000000 })
local moved_by = carom.param("moved_by", "velocity") -- Or "parent", or "position".
local side = math.ceil(math.sqrt(count))

local stone = shape.box(0.4)
for i = 0, count - 1 do
  world:spawn { shape = stone, position = { i % side - side / 2, 0, i / side - side / 2 } }
end

local trigger =
  world:spawn { type = "dynamic", shape = shape.sphere(side / 2), collision = "overlap" }
local driven = trigger
if moved_by == "parent" then
  driven = world:spawn { type = "dynamic" }
  trigger.parent = driven
end

world:on("tick", function(dt)
  local velocity = vec(math.cos(world.time), 0, math.sin(world.time)) * 3
  if moved_by == "position" then
    driven.position = driven.position + velocity * dt
  else
    driven.velocity = velocity
  end
end)

carom.camera { position = { 0, side, side }, target = { 0, 0, 0 } }
