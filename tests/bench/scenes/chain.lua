-- A chain in which each link is the child of the one before, and all are posed every tick.
local carom = require "carom"
local world, shape = carom.world, carom.shape

local count = carom.param("count", 1000, { min = 1, max = 100000 })

local link, links = shape.box { 0.5, 0.1, 0.1 }, {}
for i = 1, count do
  links[i] = world:spawn { type = "dynamic", shape = link, parent = links[i - 1] }
end

world:on("tick", function()
  for i, actor in ipairs(links) do
    local wave = math.sin(3 * world.time + i / 4)
    actor.position = { 0.45 + 0.02 * wave, 0, 0 }
    actor.rotation = carom.quat({ 0, 1, 0 }, 5 * wave)
  end
end)

carom.camera { position = { -3, 4, 6 }, target = { 6, 0, 0 } }
