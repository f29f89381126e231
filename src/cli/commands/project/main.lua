-- Steer with WASD and collect the coin. Run it with `carom main.lua`, then edit it and save.
local carom = require "carom"
local world, shape, input = carom.world, carom.shape, carom.input

local speed = carom.param("speed", 4, { min = 1, max = 20 })

local floor = world:spawn { name = "floor", shape = shape.box { 12, 1, 12 } }
local wall = world:spawn { name = "wall", shape = shape.box { 1, 2, 6 }, position = { 5, 1.5, 0 } }
local coin = world:spawn {
  name = "coin",
  shape = shape.sphere(0.3),
  position = { 2, 1.2, 0 },
  collision = "overlap",
  color = "gold",
}
local player = world:spawn {
  name = "player",
  type = "dynamic",
  movement = "walk",
  shape = shape.capsule(0.4, 1.8),
  position = { -2, 1.5, 0 },
  acceleration = { 0, -20, 0 },
}

world:on("tick", function()
  local heading = carom.vec(input.axis("a", "d"), 0, input.axis("w", "s")):normalized()
  player.velocity = (heading * speed):with { y = player.velocity.y }
end)

coin:on("overlap_begin", function(self)
  self:destroy()
  carom.hud "Got it."
end)

carom.hud "WASD to move."

return { floor = floor, wall = wall, coin = coin, player = player }
