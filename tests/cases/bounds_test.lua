local carom = require "carom"
local support = require "support"
local world, shape, vec = carom.world, carom.shape, carom.vec

local unit = carom.bounds({ -1, -1, -1 }, { 1, 1, 1 })

for _, side in ipairs { 1, -1 } do
  local function test(name, run) carom.test(name .. (side < 0 and " (mirrored)" or ""), run) end
  local function at(x, y, z) return vec(x * side, y, z) end

  test("a point is inside bounds only strictly, and the floor test ignores height", function(t)
    local box = carom.bounds_of { at(2, 0, -10), at(10, 10, -2) }
    t:equal(box:contains(at(6, 5, -4)), true)
    t:equal(box:contains(at(6, 5, -12)), false)
    t:equal(box:contains(at(2, 5, -4)), false)
    t:equal(box:contains(at(6, 12, -4)), false)
    t:equal(box:contains_xz(at(6, 12, -4)), true)
    t:equal(box:contains_xz(at(2, 5, -4)), false)
  end)

  test("turned bounds grow to hold their corners", function(t)
    local box = unit:transformed { rotation = { 0, 45 * side, 0 } }
    t:near(box.max, { math.sqrt(2), 1, math.sqrt(2) }, 1e-12)
    t:near(box.min, -box.max, 1e-12)
  end)

  test("a transform scales, then turns, then moves", function(t)
    local place = { scale = { 2, 1, 1 }, rotation = { 0, 90 * side, 0 }, position = at(10, 0, 0) }
    t:equal(unit:transformed(place), carom.bounds_of { at(9, -1, -2), at(11, 1, 2) })
    t:near(unit:corners(place)[1], { 9 * side, -1, 2 * side }, 1e-12)
  end)

  test("bounds that touch overlap, and spheres that touch do not", function(t)
    local first = carom.bounds_of { at(0, 0, 0), at(1, 1, 1) }
    t:equal(first:overlaps(carom.bounds_of { at(1, 1, 1), at(2, 2, 2) }), true)
    t:equal(first:overlaps(carom.bounds_of { at(1.001, 1, 1), at(2, 2, 2) }), false)
    local sphere = carom.sphere_of { at(-1, 0, 0), at(1, 0, 0) }
    t:equal(sphere:overlaps(carom.sphere_of { at(1, 0, 0), at(3, 0, 0) }), false)
    t:equal(sphere:overlaps(carom.sphere_of { at(0.999, 0, 0), at(3, 0, 0) }), true)
  end)

  for kind, overlap in pairs { box = false, aabb = true } do
    test(("turned bars side by side, as %s, overlap: %s"):format(kind, overlap), function(t)
      local bar = { shape = shape[kind] { 10, 0.2, 0.2 }, rotation = { 0, 45 * side, 0 } }
      local first = world:spawn(bar)
      local second =
        support.ball(support.merge(bar, { position = first.forward, collision = "overlap" }))
      t:equal(first:overlaps(second), overlap)
      t:step()
      t:equal(#t:events(second, "overlap_begin"), overlap and 1 or 0)
    end)
  end

  test("a cluster of points does not pull the smallest sphere toward it", function(t)
    local points = unit:corners()
    for _ = 1, 100 do
      local inward = vec(math.random(), math.random(), math.random()) / 10
      table.insert(points, math.random(#points), (vec(1, 1, 1) - inward) * at(1, 1, 1))
    end
    local sphere = carom.sphere_of(points)
    t:near(sphere.center, { 0, 0, 0 }, 1e-9)
    t:near(sphere.radius, math.sqrt(3), 1e-9)
  end)
end

support.case("a mover flush with a trigger raises nothing", function(t, s)
  local ball, trigger = s.spawn(s.ball(1), s.trigger(0, 1))
  t:step(10)
  t:equal(t:events(), {})
  t:equal(ball:overlaps(trigger), false)
  t:equal(world:why(ball, trigger).reason, "touching")
end)

carom.test("bounds give their centre, size and corners, with x varying fastest", function(t)
  local box = carom.bounds({ 0, 0, 0 }, { 1, 2, 4 })
  t:equal({ box.center, box.size }, { vec(0.5, 1, 2), vec(1, 2, 4) })
  local corners = {}
  for z = 0, 4, 4 do
    for y = 0, 2, 2 do
      table.move({ vec(0, y, z), vec(1, y, z) }, 1, 2, #corners + 1, corners)
    end
  end
  t:equal(box:corners(), corners)
  t:equal(box:transformed {}, box)
  t:equal(box:transformed { scale = -1 }, carom.bounds({ -1, -2, -4 }, { 0, 0, 0 }))
  t:equal(tostring(box), "bounds from (0, 0, 0) to (1, 2, 4)")
end)

carom.test("bad bounds are refused with the cause", function(t)
  t:fails(function() carom.bounds({ 0, 2, 0 }, { 1, 1, 1 }) end, "min is (0, 2, 0); it must not")
  t:fails(function() carom.bounds({ 0, 0, 0 }, { 2e7, 1, 1 }) end, "max.x is 20000000")
  t:fails(function() carom.bounds_of {} end, "point")
  t:fails(function() carom.sphere_of {} end, "point")
  t:fails(function() carom.sphere_of { { 0, 0, 0 }, { 0, 0 / 0, 0 } } end, "points[2].y is NaN")
  t:fails(function() carom.bounds_of { { 0, 0, 0 }, extra = 1 } end, "points must be a list")
  t:fails(function() unit:transformed { rotaton = { 0, 1, 0 } } end, "did you mean 'rotation'?")
  t:fails(function() return unit.centre end, "did you mean 'center'?")
  t:fails(function() unit.min = vec(0, 0, 0) end, "bounds.min is read only")
end)
