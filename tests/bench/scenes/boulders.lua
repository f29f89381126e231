-- Walkers go round on top of boulders, of which every other is stretched.
local carom = require "carom"
local rock = require "rock"
local world, shape = carom.world, carom.shape

local vertices = carom.param("vertices", 1000, { min = 20, max = 100000 })

local boulder, body, walkers = rock(vertices, carom.vec(5, 1.5, 5)), shape.capsule(0.3, 1.8), {}
for i = 1, 100 do
  world:spawn { shape = boulder, position = { 12 * i, 0, 0 }, scale = { 1, 1 + i % 2 / 5, 1 } }
  walkers[i] = world:spawn {
    type = "dynamic",
    shape = body,
    movement = "walk",
    position = { 12 * i, 2.8, 0 },
    acceleration = { 0, -9.8, 0 },
  }
end

world:on("tick", function()
  for i, walker in ipairs(walkers) do
    local angle = 2 * world.time + i
    walker.velocity = { 2 * math.cos(angle), walker.velocity.y, 2 * math.sin(angle) }
  end
end)

carom.camera { position = { 0, 8, 14 }, target = { 20, 0, 0 } }
