-- Closed meshes as volumes, and meshes and heightfields against each other.
local carom = require "carom"
local support = require "support"
local world, shape = carom.world, carom.shape

local function cube(half)
  return shape.mesh(support.box_mesh({ -half, -half, -half }, { half, half, half }))
end

local function ball(position, fields)
  local base = { type = "dynamic", shape = shape.sphere(0.25), position = position }
  return world:spawn(support.merge(base, fields or {}))
end

local function pusher(of, position, velocity)
  return world:spawn {
    type = "dynamic",
    movement = "push",
    collision = "overlap",
    shape = of,
    position = position,
    velocity = velocity,
  }
end

for _, rate in ipairs { 30, 60, 240 } do
  for _, far in ipairs { 0, 9e6 } do
    carom.test(
      ("a closed trigger is entered once, at %d ticks, %g m out"):format(rate, far),
      function(t)
        world.tick_rate = rate
        local zone =
          world:spawn { shape = cube(2), position = { far, 0, 0 }, collision = "overlap" }
        ball({ far - 4, 0, 0 }, { velocity = { 4, 0, 0 } })
        t:near(t:expect(zone, "overlap_begin").time, 1.75 / 4, 1e-6)
        t:near(t:expect(zone, "overlap_end", { within = 2 }).time, 6.25 / 4, 1e-6)
        t:wait(0.5)
        t:equal(#t:events(zone), 2)
      end
    )
  end
end

carom.test("every question finds what is inside a closed trigger", function(t)
  local zone = world:spawn { shape = cube(2), collision = "overlap" }
  local inside = ball { 0, 1, 0 }
  t:step()
  t:equal(zone:overlapping(), { inside })
  t:equal(zone:overlaps(inside), true)
  t:near((world:distance(zone, inside)), -1.25)
  t:equal(world:why(zone, inside).reason, "overlapping")
  t:equal(world:query_point { 1, 0, 0 }, { zone })
  t:equal(world:query_shape(shape.box(0.1), { 1, 0, 0 }), { zone })
  t:near(world:raycast({ 1, 0, 0 }, { 5, 0, 0 }, { triggers = true }).distance, 1)
end)

carom.test("a room does not overlap the triggers inside it", function(t)
  local room = world:spawn { shape = cube(2) }
  local coin = ball({ 0, 1, 0 }, { collision = "overlap" })
  t:step()
  t:equal(t:events(), {})
  t:equal(room:overlaps(coin), false)
  t:near((world:distance(room, coin)), 0.75)
  t:equal(world:query_point { 1, 0, 0 }, {})
end)

carom.test("a mesh is a volume only to the layers that it overlaps, as they change", function(t)
  local pool = world:spawn { shape = cube(2), collision = { swimmer = "overlap" } }
  local swimmer = ball({ 0, 1, 0 }, { layer = "swimmer" })
  local other = ball({ 0, -1, 0 }, { collision = "overlap" })
  t:step()
  t:equal(pool:overlapping(), { swimmer })
  t:equal(world:query_point({ 1, 0, 0 }, { as = "swimmer" }), { pool })
  t:equal(world:query_point { 1, 0, 0 }, {})
  other.layer = "swimmer"
  t:step()
  t:equal(pool:overlapping(), { swimmer, other })
  swimmer.collision = "overlap"
  pool.collision = "block"
  t:step()
  t:equal(pool:overlapping(), {})
end)

carom.test("an open mesh is a surface, even as a trigger", function(t)
  local open = support.box_mesh({ -2, -2, -2 }, { 2, 2, 2 })
  table.remove(open.triangles)
  local zone = world:spawn { shape = shape.mesh(open), collision = "overlap" }
  t:equal(zone:overlaps(ball { 0, 0, 0 }), false)
end)

carom.test("a mesh overlaps a mesh", function(t)
  local wall = world:spawn { shape = cube(2) }
  local ghost = pusher(cube(0.5), { -4, 0.1, 0.3 }, { 4, 0, 0 })
  t:near((world:distance(wall, ghost)), 1.5)
  t:equal(world:why(wall, ghost).reason, "apart")
  t:equal(world:query_shape(cube(0.5), { 2, 0.1, 0.3 }), { wall })
  t:near(t:expect(wall, "overlap_begin").time, 1.5 / 4, 1e-6)
  t:near(t:expect(wall, "overlap_end").time, 2.5 / 4, 1e-6)
  t:wait(2)
  t:equal(#t:events(wall), 4)
end)

carom.test("a mesh or a heightfield stays in a heightfield that it sinks into", function(t)
  local function field(size)
    return shape.heightfield { heights = { { 0, 0 }, { 0, 0 } }, size = { size, 1, size } }
  end
  local ground = world:spawn { shape = field(20) }
  local crate = pusher(cube(0.5), { -3, 2, 0 }, { 0, -3, 0 })
  local island = pusher(field(2), { 30, 5, 0 }, { -19, 0, 0 })
  t:near((world:distance(ground, island)), 19)
  t:near(t:expect(crate, "overlap_begin", { other = ground }).time, 0.5, 1e-6)
  t:near(t:expect(island, "overlap_begin", { other = ground }).time, 1, 1e-6)
  t:wait(0.4)
  t:equal(ground:overlapping(), { crate, island })
  t:equal(#t:events(ground), 2)
end)
