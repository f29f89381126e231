-- A blade shoves a field of balls down a lane.
local carom = require "carom"
local world, shape = carom.world, carom.shape

local count = carom.param("count", 1000, { min = 1, max = 100000 })
local side, spacing, radius = math.ceil(math.sqrt(count)), 0.55, 0.25
local width = side * spacing
local length = 2 * width + 60

world:spawn { shape = shape.box { length, 1, width + 2 }, position = { 0, -0.5, 0 } }
for sign = -1, 1, 2 do
  world:spawn { shape = shape.box { length, 3, 1 }, position = { 0, 1.5, sign * (width + 1) / 2 } }
end
world:spawn {
  name = "blade",
  type = "dynamic",
  shape = shape.box { 1, 3, width + 1 },
  movement = "push",
  position = { -0.6, 1.5, 0 },
  velocity = { 2, 0, 0 },
}

local ball = shape.sphere(radius)
for i = 0, count - 1 do
  local column, row = i % side, math.floor(i / side)
  world:spawn {
    type = "dynamic",
    shape = ball,
    position = {
      (row + 0.5) * spacing + (math.random() - 0.5) * 0.04,
      radius,
      (column + 0.5) * spacing - width / 2 + (math.random() - 0.5) * 0.04,
    },
    acceleration = { 0, -9.8, 0 },
  }
end

carom.camera { position = { -width / 2, width, width }, target = { width / 2, 0, 0 } }
