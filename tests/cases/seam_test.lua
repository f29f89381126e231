-- Joins between tiles, met by every shape: flat, round, pointed and very thin.
local carom = require "carom"
local support = require "support"
local world, shape, vec, merge = carom.world, carom.shape, carom.vec, support.merge

local gravity = vec(0, -20, 0)

-- The vertices and triangles of so many squares each way. `corner` places each vertex.
local function lattice(side, corner)
  local vertices, triangles = {}, {}
  for z = 0, side do
    for x = 0, side do
      vertices[#vertices + 1] = corner(x, z)
      local near, far = #vertices, #vertices + side + 1
      if x < side and z < side then
        table.insert(triangles, { near, far, near + 1 })
        table.insert(triangles, { near + 1, far, far + 1 })
      end
    end
  end
  return vertices, triangles
end

-- A flat mesh of 1 m squares, from the origin along +X and +Z.
local function grid(side)
  local vertices, triangles = lattice(side, function(x, z) return { x, 0, z } end)
  return shape.mesh { vertices = vertices, triangles = triangles }
end

-- The fields of tiles from -6 to 6 in X and Z, whose tops are at 0 and `bump` by turns.
local function tiles(tile, bump)
  local all = {}
  for x = -6, 5 do
    for z = -6, 5 do
      all[#all + 1] = { shape = tile, position = { x, (x + z) % 2 * bump, z } }
    end
  end
  return all
end

local cube = carom.bounds({ 0, -1, 0 }, { 1, 0, 1 })

-- Each gives the fields of a floor's actors. The last two are flat whatever the bump.
local floors = {
  boxes = function(bump) return tiles(shape.box(cube), bump) end,
  compound = function(bump) return { { shape = shape.compound(tiles(shape.box(cube), bump)) } } end,
  quads = function(bump) return tiles(grid(1), bump) end,
  cubes = function(bump) return tiles(shape.mesh(support.box_mesh(cube.min, cube.max)), bump) end,
  mesh = function() return { { shape = grid(12), position = { -6, 0, -6 } } } end,
  heightfield = function()
    local rows = {}
    for i = 1, 13 do
      rows[i] = { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 }
    end
    return { { shape = shape.heightfield { heights = rows, size = { 12, 1, 12 } } } }
  end,
}

local spike = { { 0, -0.5, 0 }, { 0.3, 0.5, 0.1 }, { -0.2, 0.5, 0.3 }, { -0.1, 0.5, -0.3 } }
local bodies = {
  ball = { shape = shape.sphere(0.5) },
  capsule = { shape = shape.capsule(0.4, 1.8) },
  crate = { shape = shape.box(0.8) },
  ["crate on its edge"] = { shape = shape.box(0.8), rotation = { 0, 0, 45 } },
  spike = { shape = shape.hull(spike) },
  point = { shape = shape.sphere(0) },
  grain = { shape = shape.sphere(0.0003) },
  mote = { shape = shape.sphere(0.00004) },
  speck = { shape = shape.sphere(0.0001) },
  sheet = { shape = shape.box { 0.5, 0, 0.5 } },
}

-- Spawns the body under gravity, with its lowest point at the height of `feet`.
local function place(body, feet, fields)
  local actor = support.ball(merge(body, { acceleration = gravity }, fields))
  actor.position = feet - vec(0, actor.bounds.min.y, 0)
  return actor
end

-- Declares a test for each floor and each body. `run` takes the test and the body's fields.
local function on_each_floor(name, bump, run)
  for floor, lay in pairs(floors) do
    for label, body in pairs(bodies) do
      carom.test(("%s (%s on %s)"):format(name, label, floor), function(t)
        for _, fields in ipairs(lay(bump)) do
          world:spawn(fields)
        end
        run(t, body)
      end)
    end
  end
end

local headings = { vec(5, 0, 0), vec(-5, 0, 0), vec(5, 0, 5), vec(-5, 0, 5), vec(3, 0, -4) }

for _, bump in ipairs { 0, 0.00005, 0.00009, 0.000099 } do
  local name = ("a slider lands once, and tiles that differ by %g take no speed"):format(bump)
  on_each_floor(name, bump, function(t, body)
    for _, velocity in ipairs(headings) do
      -- It lands at a corner of four tiles.
      local slider = place(body, vec(0, 0.1, 0) - velocity / 10, { velocity = velocity })
      t:wait(1)
      t:near(slider.position:with { y = 0 }, velocity * 0.9)
      t:near(slider.bounds.min.y, 0.0001, 0.0001)
      t:equal(#t:events(slider, "hit"), 1)
      slider:destroy()
    end
  end)
end

on_each_floor("a bouncer rebounds from a join as from a face", 0, function(t, body)
  for _, spot in ipairs { vec(1, 0, 1), vec(1, 0, 0.5), vec(0.5, 0, 0.5) } do
    for _, velocity in ipairs { vec(0, -10, 0), vec(1, -10, -2) } do
      local fields = { movement = "bounce", velocity = velocity, acceleration = { 0, 0, 0 } }
      local bouncer = place(body, spot - velocity / 8, fields)
      t:near(t:expect(bouncer, "hit").normal, { 0, 1, 0 })
      t:wait(0.1)
      t:near(bouncer.velocity, velocity:with { y = 10 })
      t:equal(#t:events(bouncer, "hit"), 1)
      bouncer:destroy()
    end
  end
end)

for floor, lay in pairs(floors) do
  carom.test(
    ("any corner that skims into a join rebounds as from a face (%s)"):format(floor),
    function(t)
      for _, fields in ipairs(lay(0)) do
        world:spawn(fields)
      end
      for _ = 1, 300 do
        local turn = { math.random() * 360, math.random() * 360, math.random() * 360 }
        local brick = support.ball { shape = shape.box { 0.3, 0.6, 0.9 }, rotation = turn }
        local corners, velocity = brick.corners, vec(2, -1, math.random(-1, 1))
        table.sort(corners, function(a, b) return a.y < b.y end)
        brick.position, brick.velocity = -corners[1] - velocity / 100, velocity
        brick.movement = "bounce"
        t:step(2)
        t:near(brick.velocity, velocity:with { y = 1 })
        t:equal(#t:events(brick, "hit"), 1)
        brick:destroy()
      end
    end
  )
end

carom.test("a tip that heads as much into a tile's side as into its top slides on", function(t)
  for _ = 1, 1500 do
    local turned = carom.new_world()
    local turn = carom.quat({ math.random(), math.random(), math.random() }, math.random() * 360)
    for _, corner in ipairs { vec(0, 0, 0), vec(-1, 0, 0), vec(0, 0, -1), vec(-1, 0, -1) } do
      turned:spawn { shape = shape.box(cube), rotation = turn, position = turn * corner }
    end
    local points = { { 0, 0, 0 } }
    for i = 2, 5 do
      points[i] = { math.random() - 0.5, 0.05 + math.random() / 4, math.random() - 0.5 }
    end
    local velocity = turn * vec(1, -1, 1)
    local tip = turned:spawn { type = "dynamic", shape = shape.hull(points), rotation = turn }
    tip.position, tip.velocity = -velocity / 100, velocity
    turned:step(2)
    t:near(tip.velocity, turn * vec(1, 0, 1))
  end
end)

carom.test("a crate that starts just short of the top of a mesh ramp goes on over it", function(t)
  -- The ramp rises along X to the rim of a closed mesh, whose top is not quite level.
  local ramp =
    { vertices = { { -2, -1, 0 }, { 0, 0, -2 }, { 0, 0, 2 } }, triangles = { { 1, 2, 3 } } }
  world:spawn { shape = shape.mesh(ramp) }
  local top = shape.mesh(support.box_mesh({ 0, -1, -5 }, { 9, 0, 5 }))
  world:spawn { shape = top, rotation = { 0.005, 0, 0 } }
  local start = vec(-0.400005, 0.400003, 0)
  local crate = support.ball { shape = shape.box(0.8), position = start, velocity = { 4, 2, 0 } }
  t:step(2)
  t:near(crate.position, start + vec(4, 2, 0) / 30)
end)

on_each_floor("a sweep meets a join as a face", 0, function(t, body)
  local options = { rotation = body.rotation }
  for _, spot in ipairs { vec(1, 0, 1), vec(1, 0, 0.5), vec(0.5, 0, 0.5) } do
    local hit = world:sweep(body.shape, spot + { 0, 3, 0 }, spot - { 0, 3, 0 }, options)
    t:near(hit.normal, { 0, 1, 0 })
  end
end)

on_each_floor("no seam catches a sweep", 0.00009, function(t, body)
  local actor = place(body, vec(0.5, 0, 0.5), { collision = "ignore" })
  for _, heading in ipairs(headings) do
    local from, options = actor.position, { rotation = body.rotation }
    t:equal(world:sweep(body.shape, from, from + heading, options), nil)
  end
end)

on_each_floor("what spawns in a join comes out on top, with one hit", 0, function(t, body)
  local depth = body.shape.bounds.size.y > 0.5 and 0.2 or 0
  local slider = place(body, vec(0, -depth, 0), { velocity = { 5, 0, 0 } })
  t:wait(0.5)
  local hits = t:events(slider, "hit")
  t:equal(#hits, depth > 0 and 1 or 0)
  if depth > 0 then t:near(hits[1].depth, depth) end
  t:near(slider.bounds.min.y, 0.00005, 0.00005)
  t:near(slider.position.x, 2.5)
end)

for label, body in pairs(bodies) do
  carom.test(("an edge of 0.2 mm is no seam (%s)"):format(label), function(t)
    world:spawn { shape = shape.box { min = { -9, -1, -9 }, max = { 9, 0, 9 } } }
    local lip = world:spawn { shape = shape.box { min = { 2, -1, -9 }, max = { 9, 0.0002, 9 } } }
    local slider = place(body, vec(0, 0, 0), { velocity = { 5, 0, 0 } })
    t:wait(1)
    -- A round body rides over it, as over any slight slope.
    if body.shape.bounds.size.y < 1 then
      t:equal(t:events(slider, "hit")[1].other, lip)
    else
      t:ok(slider.position.x < 5 - 1e-6)
    end
  end)
end

-- A floor of triangles about 2 m across, whose corners are up to `bump` high. Each is a face of one
-- mesh, or else the top of a solid of its own, as a level editor's brushes are.
local function uneven_floor(bump, solid)
  local corners, triangles = lattice(20, function(x, z)
    local across, along = 2 * x - 20 + 0.8 * math.random(), 2 * z - 20 + 0.8 * math.random()
    return vec(across, bump * math.random(), along)
  end)
  if not solid then
    return world:spawn { shape = shape.mesh { vertices = corners, triangles = triangles } }
  end
  for _, triangle in ipairs(triangles) do
    local points = {}
    for _, index in ipairs(triangle) do
      table.insert(points, corners[index])
      table.insert(points, corners[index] - vec(0, 1, 0))
    end
    world:spawn { shape = shape.hull(points) }
  end
end

for floor, solid in pairs { mesh = false, brushes = true } do
  for _, bump in ipairs { 0.002, 0.02 } do
    carom.test(
      ("a flat sole rides over the feet of slopes of %g m (%s)"):format(bump, floor),
      function(t)
        math.randomseed(2)
        uneven_floor(bump, solid)
        local sliders = {}
        for i = 1, 150 do
          local heading = 2 * math.pi * math.random()
          local body = i % 3 == 0 and shape.cylinder(0.4, 0.8) or shape.box(0.8)
          sliders[i] = place(
            { shape = body },
            vec(6 * math.random() - 3, bump, 6 * math.random() - 3),
            {
              layer = "crate",
              collision = { crate = "ignore" },
              rotation = { 0, 360 * math.random(), 0 },
              velocity = vec(math.cos(heading), 0, math.sin(heading)) * 4,
            }
          )
        end
        t:wait(3.5)
        -- A climb of 2 cm costs 0.1 m/s, and each change of slope far less.
        for _, slider in ipairs(sliders) do
          t:near(slider.velocity:length(), 4, 0.2)
        end
      end
    )
  end
end
