-- Coins with nothing near them, which spin in place or travel.
local carom = require "carom"
local world, shape = carom.world, carom.shape

local count = carom.param("count", 10000, { min = 1, max = 1000000 })
local spins = carom.param("spins", true)
local side = math.ceil(math.sqrt(count))

local coin = shape.cylinder(0.4, 0.08)
for i = 0, count - 1 do
  world:spawn {
    type = "dynamic",
    shape = coin,
    collision = "overlap",
    position = { 3 * (i % side), 1, 3 * math.floor(i / side) },
    rotation = { 90, 360 * math.random(), 0 },
    spin = { 0, spins and 150 + 60 * math.random() or 0, 0 },
    velocity = { spins and 0 or 1, 0, 0 },
  }
end

carom.camera { position = { -4, 5, -4 }, target = { 6, 0, 6 } }
