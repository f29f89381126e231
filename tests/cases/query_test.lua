-- Casts and region queries, and their options.
local carom = require "carom"
local support = require "support"
local world, shape, vec, case = carom.world, carom.shape, carom.vec, support.case
local names = support.names

carom.test("no ray slips through a heightfield, and height_at agrees", { seeds = 3 }, function(t)
  local rows = {}
  for row = 1, 9 do
    rows[row] = {}
    for column = 1, 9 do
      rows[row][column] = math.random()
    end
  end
  local ground = world:spawn { shape = shape.heightfield { heights = rows, size = { 8, 3, 16 } } }
  for column = 1, 9, 0.25 do
    for row = 1, 9, 0.25 do
      local x, z = column - 5, (row - 5) * 2
      local hit = world:raycast({ x, 10, z }, { x, -10, z })
      local y, actor, normal = world:height_at(x, z)
      t:equal({ hit.actor, actor }, { ground, ground })
      t:near(y, hit.point.y, 1e-9)
      t:ok(normal.y > 0)
      local sample = rows[row] and rows[row][column]
      if sample then t:near(y, sample * 3, 1e-6) end
    end
  end
end)

for _, side in ipairs { 1, -1 } do
  carom.test("no ray slips out of a closed mesh, at scale " .. side, { seeds = 3 }, function(t)
    local mesh = support.box_mesh({ -1, -2, -3 }, { 1.1, 2.3, 3.7 })
    local turn = { math.random(360), math.random(360), math.random(360) }
    local room = world:spawn { shape = shape.mesh(mesh), rotation = turn, scale = { side, 1, 1 } }
    for _ = 1, 10 do
      local from = vec(math.random(), math.random(), math.random()) / 2
      for _, triangle in ipairs(mesh.triangles) do
        for i = 1, 3 do
          local a, b = mesh.vertices[triangle[i]], mesh.vertices[triangle[i % 3 + 1]]
          for _, goal in ipairs { room:to_world(a), room:to_world(a:lerp(b, 0.5)) } do
            t:near(world:raycast(from, from:lerp(goal, 2)).point, goal, 1e-9)
          end
        end
      end
    end
  end)
end

case("a hit has its place, normal and distance", function(t, s)
  local body = s.spawn(s.ball(4))
  local first, all = world:raycast(s.at(0), s.at(10)), world:raycast_all(s.at(0), s.at(10))
  t:equal(all, { first })
  for _, hit in ipairs(all) do
    t:equal({ hit.actor, hit.inside, hit.part, hit.triangle }, { body, false })
    t:near(hit.point, s.at(3.5))
    t:ok(hit.normal:dot(s.at(-1)) > 0.5)
    t:near(hit.distance, 3.5)
    t:near(hit.fraction, 0.35)
  end
  t:equal(world:raycast(s.at(0), s.at(3.4)), nil)
  t:equal(world:raycast_all(s.at(0), s.at(-9)), {})
end)

case("a cast that starts inside a solid hits it at once", function(t, s)
  s.spawn(s.ball(0))
  for _, hit in ipairs {
    world:raycast(s.at(0.1), s.at(5)),
    world:sweep(shape.sphere(0.1), s.at(0.1), s.at(5)),
  } do
    t:equal({ hit.inside, hit.distance, hit.fraction }, { true, 0, 0 })
    t:near(hit.normal, s.at(-1))
  end
end)

carom.test("a ray that starts inside a closed mesh hits the far wall", function(t)
  world:spawn { shape = shape.mesh(support.box_mesh({ -1, -1, -1 }, { 1, 1, 1 })) }
  local hit = world:raycast({ 0, 0.5, -0.5 }, { 5, 0.5, -0.5 })
  t:equal({ hit.inside, hit.distance, hit.normal }, { false, 1, vec(-1, 0, 0) })
  t:ok(hit.triangle == 3 or hit.triangle == 4) -- The face at +X.
  t:equal(world:query_point { 0, 0, 0 }, {})
end)

case("a ray of no length hits only what it is inside", function(t, s)
  s.spawn(s.ball(0))
  t:equal(world:raycast(s.at(2), s.at(2)), nil)
  local hit = world:raycast(s.at(0.1), s.at(0.1))
  t:equal({ hit.inside, hit.distance, hit.fraction }, { true, 0, 0 })
  t:ok(hit.normal:length() <= 1 + 1e-9 and hit.point == s.at(0.1))
end)

carom.test("rays along the planes of a grid of boxes find what a plain search does", function(t)
  local boxes = {}
  for i = 1, 150 do
    local corner = vec(math.random(0, 15), math.random(0, 7), math.random(0, 7))
    -- Small boxes stand in the grid's planes, and large ones end on them.
    local half = vec(0.25, 0.25, 0.25)
    local min, max = corner - half, corner + half
    if i % 2 == 0 then
      min, max = corner + { 0, 0, 20 }, corner + { 1, 1, 21 }
    end
    boxes[i] = world:spawn { shape = shape.box { min = min, max = max } }
  end
  for y = 0, 8 do
    for z = 0, 8 do
      local nearest
      for _, box in ipairs(boxes) do
        local bounds = box.bounds
        if bounds:contains { bounds.center.x, y, z } then
          nearest = math.min(nearest or math.huge, bounds.min.x + 5)
        end
      end
      local hit = world:raycast({ -5, y, z }, { 30, y, z })
      t:equal(hit ~= nil, nearest ~= nil)
      if hit then t:near(hit.distance, nearest, 1e-9) end
    end
  end
end)

case("a cast that starts touching hits only if it heads in", function(t, s)
  s.spawn(s.wall(1, 1))
  t:equal(world:raycast(s.at(0.5), s.at(-3)), nil)
  t:near(world:raycast(s.at(0.5), s.at(3)).distance, 0)
  if s.body.kind == "compound" then return end
  t:equal(world:sweep(s.body, s.at(0), s.at(0, 1)), nil)
  t:equal(world:sweep(s.body, s.at(0), s.at(-1)), nil)
  t:equal(world:sweep(s.body, s.at(0), s.at(1)).inside, false)
  t:near(world:sweep(s.body, s.at(-5), s.at(5)).distance, 5)
end)

case("queries see every change without a step", function(t, s)
  local function distance()
    local hit = world:raycast(s.at(0), s.at(20))
    return hit and hit.distance or -1
  end
  local wall, ball = s.spawn(s.wall(10.5, 1), s.ball(-5))
  t:near(distance(), 10)
  ball.position = s.at(5.5)
  t:near(distance(), 5)
  ball.scale = 2
  t:near(distance(), 4.5)
  ball.enabled = false
  t:near(distance(), 10)
  wall:destroy()
  t:near(distance(), -1)
end)

case("a cast passes through triggers unless it asks for them", function(t, s)
  local trigger, wall = s.spawn(s.trigger(2, 1, { shape = s.body }), s.wall(5, 1))
  t:equal(world:raycast(s.at(0), s.at(9)).actor, wall)
  t:equal(world:raycast(s.at(0), s.at(9), { triggers = true }).actor, trigger)
  t:equal(world:sweep(shape.box(0.2), s.at(0), s.at(9)).actor, wall)
  t:equal(world:sweep(shape.box(0.2), s.at(0), s.at(9), { triggers = true }).actor, trigger)
  t:equal(names(world:raycast_all(s.at(9), s.at(0), { triggers = true })), { "wall", "trigger" })
end)

-- Five slabs, one above another. With `thickness` 100 they all hold the origin too.
local function stack(thickness)
  local slabs = {
    { name = "solid" },
    { name = "trigger", collision = "overlap" },
    { name = "glass", layer = "glass", collision = { light = "ignore" } },
    { name = "ghost", layer = "ghost", collision = "ignore" },
    { name = "off", layer = "ghost", enabled = false },
  }
  for i, slab in ipairs(slabs) do
    slab.shape, slab.position = shape.box { 4, thickness, 4 }, { 0, -2 * i, 0 }
    world:spawn(slab)
  end
end

local function choices()
  return {
    { {}, { "solid", "glass" }, { "solid", "trigger", "glass" } },
    { { triggers = true }, { "solid", "trigger", "glass" } },
    { { triggers = false }, { "solid", "glass" } },
    { { as = "light" }, { "solid" }, { "solid", "trigger" } },
    { { as = "unheard of", triggers = false }, { "solid", "glass" } },
    { { layers = { "ghost", "glass" } }, { "glass", "ghost" } },
    { { layers = "default" }, { "solid", "trigger" } },
    { { layers = { "unheard of" } }, {} },
    { { layers = {} }, {} },
    { { ignore = world:find "solid" }, { "glass" }, { "trigger", "glass" } },
    { { ignore = { world:find "solid", world:find "glass" } }, {}, { "trigger" } },
    {
      { filter = function(actor) return actor.name ~= "solid" end },
      { "glass" },
      { "trigger", "glass" },
    },
    { { filter = function() end }, {} },
  }
end

carom.test("options choose what casts see", function(t)
  stack(1)
  local from, to = { 0, 5, 0 }, { 0, -50, 0 }
  for _, choice in ipairs(choices()) do
    local options, wanted = choice[1], choice[2]
    t:equal(names(world:raycast_all(from, to, options)), wanted)
    t:equal(names { world:raycast(from, to, options) }, { wanted[1] })
    t:equal(names { world:sweep(shape.sphere(1), from, to, options) }, { wanted[1] })
    t:equal(names { (select(2, world:height_at(0, 0, options))) }, { wanted[1] })
  end
end)

carom.test("options choose what region queries see", function(t)
  stack(100)
  for _, choice in ipairs(choices()) do
    local options, wanted = choice[1], choice[3] or choice[2]
    t:equal(names(world:query_point({ 0, 0, 0 }, options)), wanted)
    t:equal(names(world:query_floor({ 0, 999, 0 }, options)), wanted)
    t:equal(names(world:query_shape(shape.box(1), { 0, 0, 0 }, options)), wanted)
  end
end)

carom.test("a filter may query, change the world or fail", function(t)
  stack(1)
  local from, to = { 0, 5, 0 }, { 0, -50, 0 }
  local function meddle(actor)
    world:raycast_all(to, from, { layers = "ghost" })
    if actor.name == "solid" then world:find("glass"):destroy() end
    return true
  end
  local options = { triggers = true, filter = meddle }
  t:equal(names(world:raycast_all(from, to, options)), { "solid", "trigger" })
  t:fails(function()
    world:raycast(from, to, { filter = function() error("picky") end })
  end, "picky")
end)

carom.test("ignore covers children", function(t)
  local parent = world:spawn {}
  support.crate { parent = parent }
  t:equal(#world:query_point { 0, 0, 0 }, 1)
  t:equal(world:query_point({ 0, 0, 0 }, { ignore = parent }), {})
end)

carom.test("rotation turns the shape of a sweep or a query", function(t)
  local crate, bar = support.crate(), shape.box { 6, 0.2, 0.2 }
  local upright = { rotation = { 0, 0, 90 } }
  t:near(world:sweep(bar, { 0, 10, 0 }, { 0, 0, 0 }).distance, 9.4)
  t:near(world:sweep(bar, { 0, 10, 0 }, { 0, 0, 0 }, upright).distance, 6.5)
  t:equal(world:query_shape(bar, { 0, 3, 0 }), {})
  t:equal(world:query_shape(bar, { 0, 3, 0 }, upright), { crate })
end)

carom.test("region queries are strict", function(t)
  local ball = support.ball()
  t:equal({ world:query_point { 0.49, 0, 0 }, world:query_point { 0.5, 0, 0 } }, { { ball }, {} })
  t:equal(world:query_point { 0.4, 0, 0.4 }, {})
  t:equal({ world:query_floor { 0.4, 9, 0.4 }, world:query_floor { 0.5, 0, 0 } }, { { ball }, {} })
  t:equal(world:query_shape(shape.box(1), { 1, 0, 0 }), {})
  t:equal(world:query_shape(shape.box(1), { 0.99, 0, 0 }), { ball })
end)

carom.test("height_at finds the highest surface at or under a height", function(t)
  local ground, bridge = support.crate(), support.crate { position = { 0, 5, 0 } }
  t:equal({ world:height_at(0, 0) }, { 5.5, bridge, vec(0, 1, 0) })
  t:equal({ world:height_at(0, 0, { below = 5.5 }) }, { 5.5, bridge, vec(0, 1, 0) })
  t:equal({ world:height_at(0, 0, { below = 4 }) }, { 0.5, ground, vec(0, 1, 0) })
  t:equal(world:height_at(0, 0, { below = -1 }), nil)
  t:equal(world:height_at(3, 0), nil)
end)

carom.test("raycast_all gives one hit for each actor, with its part", function(t)
  local parts = {}
  for i, name in ipairs { "head", "tail" } do
    parts[i] = { shape = shape.box(1), position = { 3 * i, 0, 0 }, name = name }
  end
  world:spawn { shape = shape.compound(parts) }
  local hits = world:raycast_all({ 9, 0, 0 }, { 0, 0, 0 })
  t:equal({ #hits, hits[1].part }, { 1, "tail" })
  t:equal(world:sweep(shape.sphere(0.1), { 0, 0, 0 }, { 9, 0, 0 }).part, "head")
end)

carom.test("hits that are as near as each other come by id", function(t)
  local crates = {}
  for i, x in ipairs { 3, 0, 3, 0, 0 } do
    crates[i] =
      support.crate { position = { x, 0, 0 }, type = i % 2 == 0 and "dynamic" or "static" }
    crates[i].name = tostring(i)
  end
  t:equal(names(world:raycast_all({ -5, 0, 0 }, { 5, 0, 0 })), { "2", "4", "5", "1", "3" })
  t:equal(world:raycast({ -5, 0, 0 }, { 5, 0, 0 }).actor, crates[2])
end)

carom.test("bad queries are refused with the cause", function(t)
  local a, b = { 0, 0, 0 }, { 1, 0, 0 }
  local mesh = shape.mesh(support.box_mesh(a, { 1, 1, 1 }))
  support.crate()
  t:fails(function() world:raycast(a) end, "to must be a vector")
  t:fails(function() world:raycast({ 0 / 0, 0, 0 }, b) end, "from.x is NaN")
  t:fails(function() world:raycast(a, { 1e30, 0, 0 }) end, "to.x is 1e+30")
  t:fails(function() world:raycast(a, b, { trigger = true }) end, "did you mean 'triggers'?")
  t:fails(function() world:raycast(a, b, { triggers = 1 }) end, "triggers must be true or false")
  t:fails(function() world:raycast(a, b, { below = 1 }) end, "unknown raycast option 'below'")
  t:fails(function() world:raycast(a, b, 100) end, "raycast options must be a table")
  t:fails(function() world:query_point(a, { layers = { x = true } }) end, "layers must be a list")
  t:fails(function() world:query_floor(a, { filter = "x" }) end, "filter must be a function")
  t:fails(function() world:sweep(a, b) end, "shape must be a shape")
  t:fails(function() world:sweep(mesh, a, b) end, "convex")
  t:fails(function() world:height_at(a) end, "x must be a number")
  t:fails(function() return world:raycast(a, b).distnace end, "did you mean 'distance'?")
end)

carom.test("sweep_all gives one hit for each actor, nearest first", function(t)
  for _, x in ipairs { 9, 3, 6 } do
    support.crate { name = "at" .. x, position = { x, 0.9, 0 } }
  end
  local ball, from, to = shape.sphere(0.5), { 0, 0, 0 }, { 20, 0, 0 }
  local hits = world:sweep_all(ball, from, to)
  t:equal(support.names(hits), { "at3", "at6", "at9" })
  t:equal(hits[1], world:sweep(ball, from, to))
  t:near(hits[2].distance, 5.5 - 0.3) -- It meets the edge 0.4 above its middle.
  t:equal(#world:sweep_all(ball, from, to, { ignore = hits[1].actor }), 2)
  t:equal(world:sweep_all(shape.sphere(0.3), from, to), {})
end)
