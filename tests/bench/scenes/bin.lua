-- Balls or rocks are poured into a bin, ten to each square of its floor, and heap up.
local carom = require "carom"
local rock = require "rock"
local world, shape, vec = carom.world, carom.shape, carom.vec

local count = carom.param("count", 1000, { min = 1, max = 100000 })
local vertices = carom.param("vertices", 0, { min = 0, max = 10000 }) -- Of a rock; 0 gives balls.
local bounciness = carom.param("bounciness", 0.0, { min = 0, max = 1 })
local friction = carom.param("friction", 0.0, { min = 0, max = 2 })
local side, spacing, radius = math.ceil(math.sqrt(count / 10)), 0.7, 0.25
local width, height = side * spacing, 10

world:spawn { shape = shape.box { width + 2, 1, width + 2 }, position = { 0, -0.5, 0 } }
for _, axis in ipairs { vec(1, 0, 0), vec(0, 0, 1) } do
  local wall = shape.box(vec(width + 2, height, width + 2) - axis * (width + 1))
  for sign = -1, 1, 2 do
    local position = axis * (sign * (width + 1) / 2) + vec(0, height / 2, 0)
    world:spawn { shape = wall, position = position, visible = false }
  end
end

---@return carom.Vec
local function random_vec()
  return vec(math.random() * 2 - 1, math.random() * 2 - 1, math.random() * 2 - 1)
end

local body = vertices > 0 and rock(vertices, vec(1, 0.8, 0.9) * radius) or shape.sphere(radius)
for i = 0, count - 1 do
  local cell = vec(i % side, math.floor(i / (side * side)), math.floor(i / side) % side)
  world:spawn {
    type = "dynamic",
    shape = body,
    movement = bounciness > 0 and "bounce" or "slide",
    bounciness = bounciness,
    friction = friction,
    position = (cell + vec(0.5, 1, 0.5)) * spacing - vec(width, 0, width) / 2 + random_vec() * 0.09,
    rotation = random_vec() * 180,
    acceleration = { 0, -9.8, 0 },
  }
end

carom.camera { position = { width + 4, 7, width + 4 }, target = { 0, 1, 0 } }
