-- Shapes and models, and how actors collide with them.
local carom = require "carom"
local support = require "support"
local world, shape, vec, case = carom.world, carom.shape, carom.vec, support.case

local function extent(min, max) return carom.bounds(min, max) end

carom.test("each constructor makes its shape, at its full size", function(t)
  local corner = { min = { 1, 2, 3 }, max = { 2, 4, 6 } }
  local made = {
    { shape.box(2), "box", { 2, 2, 2 } },
    { shape.box { 1, 2, 3 }, "box", { 1, 2, 3 } },
    { shape.box(corner), "box", { 1, 2, 3 } },
    { shape.aabb(extent(corner.min, corner.max)), "aabb", { 1, 2, 3 } },
    { shape.sphere(0), "sphere", { 0, 0, 0 } },
    { shape.capsule(0.4, 1.8), "capsule", { 0.8, 1.8, 0.8 } },
    { shape.cylinder(1, 3), "hull", { 2, 3, 2 } },
    { shape.hull(extent(corner.min, corner.max):corners()), "hull", { 1, 2, 3 } },
    { shape.mesh(support.box_mesh(corner.min, corner.max)), "mesh", { 1, 2, 3 } },
    {
      shape.compound { { shape = shape.box { 4, 2, 1 }, rotation = { 0, 90, 0 } } },
      "compound",
      { 1, 2, 4 },
    },
  }
  for _, row in ipairs(made) do
    t:equal(row[1].kind, row[2])
    t:near(row[1].bounds.size, row[3], 1e-9)
    t:near(world:spawn({ shape = row[1] }).bounds.size, row[3], 1e-9)
  end
  t:equal(shape.box(corner).bounds.min, vec(1, 2, 3))
  t:equal(shape.capsule(1, 6).sphere.radius, 3)
end)

carom.test("a cylinder has as many sides as it is given", function(t)
  world:spawn { shape = shape.cylinder(1, 1, 4) }
  t:near(world:raycast({ 2, 0, 2 }, { 0, 0, 0 }).point, { 0.5, 0, 0.5 })
end)

carom.test("a heightfield's rows run along X and advance along Z, as an image's do", function(t)
  local size = { 4, 10, 2 }
  local rows = { { 0, 0.2, 0.4 }, { 0.6, 0.8, 1 } }
  for _, source in ipairs { { heights = rows }, { image = "models/slope.pgm" } } do
    local ground = world:spawn { shape = shape.heightfield(support.merge(source, { size = size })) }
    t:near(world:height_at(2, -1), 4)
    t:near(world:height_at(-2, 1), 6)
    t:equal(world:query_point { 0, -50, 0 }, { ground })
    ground:destroy()
  end
end)

carom.test("bad shapes are refused with the cause", function(t)
  local points, size = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 } }, { 1, 1, 1 }
  local function mesh(triangles) return { vertices = points, triangles = triangles } end
  local refused = {
    { "box", { 1, -1, 1 }, "size.y is -1; it must be at least 0" },
    { "box", 1e8, "size.x is 100000000; it must be at most 10000000" },
    { "box", { min = size }, "box needs 'max'" },
    { "aabb", { min = size, mx = size }, "did you mean 'max'?" },
    { "aabb", { min = size, max = { 0, 0, 0 } }, "must not exceed max" },
    { "sphere", -1, "radius is -1" },
    { "sphere", 0 / 0, "radius is NaN" },
    { "capsule", 1, "height must be a number, not nil" },
    { "hull", {}, "point" },
    { "hull", { { 0, 0, 0 }, { 1 } }, "points[2] must have 2 or 3 numbers" },
    { "mesh", { vertices = points }, "mesh needs 'triangles'" },
    { "mesh", { verts = points }, "did you mean 'vertices'?" },
    { "mesh", mesh { { 0, 1, 2 } }, "triangles[1][1] is 0; it must be at least 1" },
    { "mesh", mesh { { 1, 2, 3 }, { 1, 2, 4 } }, "triangles[2][3] is 4; it must be at most 3" },
    { "mesh", mesh { { 1, 2, 2.5 } }, "must be a whole number" },
    { "mesh", mesh { 1, 2, 3 }, "triangles[1] must be three vertex numbers" },
    { "heightfield", { heights = { { 0, 0 }, { 0 } }, size = size }, "heights[2] has 1 numbers" },
    { "heightfield", { heights = { { 0, 0 }, { 0, "x" } }, size = size }, "heights[2][2] must be" },
    { "heightfield", { heights = { 0, 0 }, size = size }, "heights[1] must be a list" },
    { "heightfield", { heights = { { 0, 0 } }, size = size }, "2" },
    { "heightfield", { heights = {} }, "heightfield needs 'size'" },
    { "heightfield", { size = size }, "either 'heights' or 'image'" },
    { "heightfield", { image = "models/none.png", size = size }, "models/none.png" },
    { "compound", {}, "part" },
    { "compound", { shape.box(1) }, "parts[1] must be a table" },
    { "compound", { { name = "arm" } }, "parts[1] needs 'shape'" },
    { "compound", { { shape = shape.box(1), postion = size } }, "did you mean 'position'?" },
  }
  for _, row in ipairs(refused) do
    t:fails(function() shape[row[1]](row[2]) end, row[3])
  end
  t:fails(function() shape.box(1, 2, 3) end, "as in box { 1, 2, 3 }")
  t:fails(function() shape.capsule(1, 1) end, "height is 1")
  t:fails(function() shape.cylinder(1, 1, 2) end, "sides is 2; it must be at least 3")
  t:fails(function() shape.box(1).kind = "aabb" end, "A shape is immutable")
end)

-- An L whose foot runs 3 along `side` X and whose post rises 3. Its hull has a slope between them.
local function ells(side)
  local foot = carom.bounds_of { { 0, 0, -1 }, { 3 * side, 1, 1 } }
  local post = carom.bounds_of { { 0, 1, -1 }, { side, 3, 1 } }
  local mesh, top = support.box_mesh(foot.min, foot.max), support.box_mesh(post.min, post.max)
  table.move(top.vertices, 1, 8, 9, mesh.vertices)
  for _, corners in ipairs(top.triangles) do
    table.insert(mesh.triangles, { corners[1] + 8, corners[2] + 8, corners[3] + 8 })
  end
  return {
    mesh = shape.mesh(mesh),
    hull = shape.hull(mesh.vertices),
    compound = shape.compound {
      { shape = shape.box(foot.size), position = foot.center },
      { shape = shape.box(post) },
    },
  }
end

for _, kind in ipairs { "mesh", "hull", "compound" } do
  carom.test(("a %s with negative scale collides as its mirror image"):format(kind), function(t)
    local mirror = carom.new_world()
    world:spawn { shape = ells(1)[kind], scale = { -1, 1, 1 } }
    mirror:spawn { shape = ells(-1)[kind] }
    for _ = 1, 100 do
      local goal = vec(-math.random() * 3, math.random(), math.random() - 0.5)
      local away = vec(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5):normalized()
      local from = goal + away * 10
      local got, wanted = world:raycast(from, goal), mirror:raycast(from, goal)
      t:near(got.point, wanted.point, 1e-6)
      t:near(got.normal, wanted.normal, 1e-6)
      t:ok(got.normal:dot(away) > 0)
      local probe = shape.sphere(0.3)
      t:near(world:sweep(probe, from, goal).distance, mirror:sweep(probe, from, goal).distance)
    end
    local ball = support.ball { position = { -2.5, 9, 0 }, velocity = { 0, -50, 0 } }
    local normal = kind == "hull" and vec(-1, 1, 0):normalized() or vec(0, 1, 0)
    t:near(t:expect(ball, "hit").normal, normal)
  end)
end

case("triangles of no area and repeated ones change nothing", function(t, s)
  local vertices = { { 0, -9, -9 }, { 0, -9, 9 }, { 0, 9, 9 }, { 0, 9, -9 }, { 0, 0, 0 } }
  local clean = { { 1, 2, 3 }, { 1, 3, 4 } }
  local dirty = { { 1, 1, 1 }, clean[1], { 1, 5, 3 }, { 3, 2, 1 }, clean[2], clean[2], { 5, 5, 2 } }
  local outcomes = {}
  for i, triangles in ipairs { clean, dirty } do
    local mesh = shape.mesh { vertices = vertices, triangles = triangles }
    local ball, wall =
      s.spawn(s.ball(-1, 0, { position = s.at(-1, -2), velocity = s.at(5, 5) }), { shape = mesh })
    t:wait(1)
    outcomes[i] = ball.position
    t:equal(#t:events(ball, "hit"), 1)
    ball:destroy()
    wall:destroy()
  end
  t:near(outcomes[1], s.at(-0.5, 3))
  t:near(outcomes[2], outcomes[1], 1e-9)
end)

case("a body of 1 mm rests against a box of 10 km", function(t, s)
  local speck = s.spawn(
    s.ball(0, 0, { scale = 0.001, position = s.at(-1, 4000, -3000), acceleration = s.at(10) }),
    { shape = shape.box(10000), position = s.at(5000) }
  )
  t:wait(2)
  local gap = -speck.position.x * s.side - 0.0005
  t:ok(gap >= -1e-9 and gap <= 1e-4, "the gap is " .. gap)
  t:equal(#t:events(speck, "hit"), 1)
end)

case("a body spawned under a heightfield is moved up to its surface", function(t, s)
  local flat = shape.heightfield { heights = { { 1, 1, 1 }, { 1, 1, 1 } }, size = { 40, 2, 40 } }
  local ball = s.spawn(s.ball(0, 0, { position = s.at(3, -5, 1) }), { shape = flat })
  t:ok(t:expect(ball, "hit").depth > 7)
  t:near(ball.bounds.min.y, 2)
  t:near(ball.position:with { y = 0 }, s.at(3, 0, 1))
end)

carom.test("a model has bounds, a sphere and every volume, each round its vertices", function(t)
  local wedge = carom.model "models/wedge.obj"
  t:equal({ wedge.triangle_count, wedge.bounds }, { 8, extent({ 0, 0, 0 }, { 2, 1, 1 }) })
  t:near(wedge.sphere.radius, math.sqrt(6) / 2, 1e-9)
  for _, kind in ipairs { "aabb", "box", "sphere", "capsule", "hull", "mesh" } do
    t:ok(rawequal(wedge:shape(kind), wedge:shape(kind)))
    local actor = world:spawn { shape = wedge:shape(kind) }
    for _, vertex in ipairs { { 0, 0, 0 }, { 2, 0, 0 }, { 2, 1, 0 }, { 0, 0, 1 }, { 2, 1, 1 } } do
      t:equal(world:query_shape(shape.sphere(0.001), vertex), { actor })
    end
    actor:destroy()
  end
end)

carom.test("an actor with only a model takes its shape from it", function(t)
  local wedge, tower = carom.model "models/wedge.obj", carom.model "models/tower.obj"
  local function shape_of(fields)
    fields.model = fields.model or wedge
    return world:spawn(fields).shape
  end
  t:equal(shape_of {}, wedge:shape "mesh")
  t:equal(shape_of { type = "dynamic", movement = "push" }, wedge:shape "mesh")
  t:equal(shape_of { type = "dynamic" }, wedge:shape "hull")
  t:equal(shape_of { parent = world:spawn {} }, wedge:shape "hull")
  t:equal(shape_of { model = tower, type = "dynamic" }, tower:shape "authored")
  t:equal(shape_of({ shape = shape.sphere(1) }).kind, "sphere")
  t:equal(shape_of { shape = false }, nil)

  local actor = world:spawn { model = "models/wedge.obj" }
  local before = actor.shape
  actor.model = tower
  t:equal(actor.shape, before)
end)

carom.test("authored collision follows a model's scale and up axis", function(t)
  local tower = carom.model("models/tower.obj", { scale = 0.01, up = "z" })
  t:equal(tower.triangle_count, 12)
  t:near(tower.bounds.min, { -0.5, 0, -2 })
  t:near(tower.bounds.max, { 0.5, 3, -1 })
  local actor = world:spawn { model = tower }
  t:near(actor.bounds.min, tower.bounds.min)
  t:near(actor.bounds.max, tower.bounds.max)
  for part, y in pairs { base = 0.5, top = 2 } do
    local hit = world:raycast({ 5, y, -1.5 }, { 0, y, -1.5 })
    t:equal(hit.part, part)
    t:near(hit.point.x, part == "base" and 0.5 or 0.25)
  end
  local ball = support.ball { position = { 0, 5, -1.5 }, velocity = { 0, -9, 0 } }
  t:equal(t:expect(ball, "hit").other_part, "top")
  t:equal(t:events(actor, "hit")[1].part, "top")
end)

carom.test("a binary STL that starts with `solid` gives all its triangles", function(t)
  local model = carom.model "models/solid.stl"
  t:equal({ model.triangle_count, model.bounds }, { 4, extent({ 0, 0, 0 }, { 1, 1, 1 }) })
end)

carom.test("bad models are refused with the cause", function(t)
  local path = "models/wedge.obj"
  t:fails(function() carom.model "models/broken.obj" end, "models/broken.obj:5: ")
  t:fails(function() carom.model "models/none.obj" end, "models/none.obj")
  t:fails(function() carom.model "" end, "must be a file's path")
  t:fails(function() carom.model(path, { sacle = 2 }) end, "did you mean 'scale'?")
  t:fails(function() carom.model(path, { scale = 0 }) end, "scale")
  t:fails(function() carom.model(path, { up = "Z" }) end, "did you mean 'z'?")
  t:fails(function() carom.model(path):shape "convex_hull" end, "did you mean 'hull'?")
  t:fails(function() carom.model(path):shape "authored" end, "wedge.obj")
end)
