-- Five tests that fail, on hills of a million triangles.
local carom = require "carom"
local world, shape = carom.world, carom.shape

local hills = carom.param("hills", "") -- A model of them; without one, a small field.
if hills == "" then
  world:spawn { shape = shape.box { 100, 1, 100 } }
else
  world:spawn { model = hills }
end

local hero = world:spawn {
  name = "hero",
  type = "dynamic",
  shape = shape.capsule(0.4, 1.8),
  movement = "walk",
  position = { 20, world:height_at(20, 20) + 1, 20 },
  acceleration = { 0, -20, 0 },
}

for speed = 1, 5 do
  carom.test(("the hero gets there at %d m/s"):format(speed), function(t)
    hero.velocity = { speed, 0, 0 }
    t:wait(1)
    t:near(hero.position.x, 40)
  end)
end
