-- Walkers that block each other all head for one point.
local carom = require "carom"
local world, shape, vec = carom.world, carom.shape, carom.vec

local count = carom.param("count", 1000, { min = 1, max = 100000 })
local side, spacing, speed = math.ceil(math.sqrt(count)), 0.8, 3
local width = side * spacing

world:spawn { shape = shape.box { width + 20, 1, width + 20 }, position = { 0, -0.5, 0 } }

local body, walkers = shape.capsule(0.3, 1.8), {}
for i = 0, count - 1 do
  local column, row = i % side, math.floor(i / side)
  walkers[i + 1] = world:spawn {
    type = "dynamic",
    shape = body,
    movement = "walk",
    position = {
      (column + 0.5) * spacing - width / 2 + (math.random() - 0.5) * 0.1,
      0.9,
      (row + 0.5) * spacing - width / 2 + (math.random() - 0.5) * 0.1,
    },
    acceleration = { 0, -9.8, 0 },
  }
end

world:on("tick", function()
  for _, walker in ipairs(walkers) do
    local at = walker.position
    local steer = vec(-at.x, 0, -at.z):normalized() * speed
    walker.velocity = vec(steer.x, walker.velocity.y, steer.z)
  end
end)

carom.camera { position = { 0, width, width }, target = { 0, 0, 0 } }
