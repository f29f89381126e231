-- Ten thousand movers bounce round a box. They pass through each other, and glow while they do.
local carom = require "carom"
local world, shape, vec = carom.world, carom.shape, carom.vec

local count = carom.param("count", 10000, { min = 1, max = 1000000 })
local side = math.max(4, math.ceil(2 * math.exp(math.log(count) / 3))) -- 8 cubic metres each.
local centre = vec(0, side / 2, 0)
local cold, hot = "#3d7fd9", "#ffb347"

for _, axis in ipairs { vec(1, 0, 0), vec(0, 1, 0), vec(0, 0, 1) } do
  local slab = shape.box(vec(1, 1, 1) * (side + 2) - axis * (side + 1))
  for sign = -1, 1, 2 do
    local position = centre + axis * (sign * (side + 1) / 2)
    world:spawn { name = "wall", shape = slab, position = position, visible = false }
  end
end

---@param most number
---@return carom.Vec
local function random_vec(most)
  return vec(math.random() * 2 - 1, math.random() * 2 - 1, math.random() * 2 - 1) * most
end

local shapes = { shape.sphere(0.2), shape.sphere(0.3), shape.aabb(0.45) }
local movers = {}
for i = 1, count do
  movers[i] = world:spawn {
    type = "dynamic",
    shape = shapes[i % #shapes + 1],
    position = centre + random_vec(side / 2 - 0.5),
    velocity = random_vec(5),
    movement = "bounce",
    layer = "swarm",
    collision = { swarm = "overlap" },
    color = cold,
    data = { overlaps = 0 },
  }
end

---@param mover carom.Actor
---@param change integer
local function count_overlap(mover, change)
  local data = mover.data
  data.overlaps = data.overlaps + change
  mover.color = data.overlaps > 0 and hot or cold
end

for kind, change in pairs { overlap_begin = 1, overlap_end = -1 } do
  world:on(kind, function(a, b)
    count_overlap(a, change)
    count_overlap(b, change)
  end)
end

world:on("after_tick", function()
  local stats = world:stats()
  carom.hud(
    ("%d movers, %d pairs tested, %d events"):format(count, stats.pairs_tested, stats.events)
  )
  carom.plot("events", stats.events)
end)

carom.camera { position = centre + vec(1.1, 0.55, 1.6) * side, target = centre * 0.85 }

return { movers = movers, side = side, centre = centre, hot = hot }
