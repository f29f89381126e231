-- Boxes pass through each other and bounce off six walls, and one handler counts their meetings.
local carom = require "carom"
local world, shape, vec = carom.world, carom.shape, carom.vec

local count = carom.param("count", 10000, { min = 1, max = 1000000 })
local side = 2 * math.exp(math.log(count) / 3) + 1 -- About 8 cubic metres each.

---@return carom.Vec
local function random_vec()
  return vec(math.random() * 2 - 1, math.random() * 2 - 1, math.random() * 2 - 1)
end

local cube = shape.aabb(1)
for _ = 1, count do
  world:spawn {
    type = "dynamic",
    shape = cube,
    scale = vec(1, 1, 1) + random_vec() / 2,
    position = random_vec() * (side / 2 - 0.75),
    velocity = random_vec() * 5,
    movement = "bounce",
    layer = "swarm",
    collision = { swarm = "overlap" },
  }
end

for _, axis in ipairs { vec(1, 0, 0), vec(0, 1, 0), vec(0, 0, 1) } do
  local wall = shape.box(vec(1, 1, 1) * (side + 2) - axis * (side + 1))
  for sign = -1, 1, 2 do
    world:spawn { shape = wall, position = axis * (sign * (side + 1) / 2), visible = false }
  end
end

local meetings = 0
world:on("overlap_begin", function(a, b) meetings = meetings + 1 end)

carom.camera { position = vec(1.1, 0.55, 1.6) * side, target = { 0, 0, 0 } }
