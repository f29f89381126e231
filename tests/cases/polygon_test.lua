-- `shape.polygon`, against the even-odd rule and against plain boxes.
local carom = require "carom"
local stage = require "stage"
local world, shape, vec = carom.world, carom.shape, carom.vec

-- Whether the outline holds the point, and how far the point is from its nearest edge.
local function locate(outline, p)
  local inside, gap = false, math.huge
  for i, a in ipairs(outline) do
    local b = outline[i % #outline + 1]
    if (a.y > p.y) ~= (b.y > p.y) and p.x < a.x + (p.y - a.y) / (b.y - a.y) * (b.x - a.x) then
      inside = not inside
    end
    local along = a == b and 0 or (p - a):dot(b - a) / (b - a):dot(b - a)
    gap = math.min(gap, p:distance(a:lerp(b, math.max(0, math.min(1, along)))))
  end
  return inside, gap
end

local outlines = {}

function outlines.star()
  local points, count = {}, math.random(4, 40)
  for i = 1, count do
    points[i] = carom.quat({ 0, 0, 1 }, 360 * i / count) * vec(0.3 + 4 * math.random(), 0)
  end
  return points
end

-- On a grid of tenths, so that points repeat and many are in line but for rounding.
function outlines.skyline()
  local tops, bottoms = {}, {}
  for i = -8, 8 do
    local top, bottom = math.random(1, 4) * 0.7, math.random(-4, 0) * 0.7
    table.move({ vec(i * 0.7, top), vec((i + 1) * 0.7, top) }, 1, 2, #tops + 1, tops)
    table.insert(bottoms, 1, vec(i * 0.7, bottom))
    table.insert(bottoms, 1, vec((i + 1) * 0.7, bottom))
  end
  return table.move(bottoms, 1, #bottoms, #tops + 1, tops)
end

function outlines.spiral()
  local points = {}
  for i = 1, math.random(3, 30) do
    local way = carom.quat({ 0, 0, 1 }, 40 * i) * vec(1, 0)
    table.insert(points, way * (0.5 + i / 8))
    table.insert(points, 1, way * (1 + i / 8))
  end
  return points
end

for name, make in pairs(outlines) do
  carom.test(("a %s holds just what its outline does"):format(name), { seeds = 25 }, function(t)
    local outline = make()
    local turn, side = carom.quat({ 0, 0, 1 }, 33 * math.random(0, 1)), math.random(0, 1) * 2 - 1
    for i, point in ipairs(outline) do
      outline[i] = turn * (point * { side, 1, 1 })
    end
    local solid = world:spawn { shape = shape.polygon(outline, 3) }
    for _ = 1, 100 do
      local p = vec(math.random() * 12 - 6, math.random() * 8 - 4)
      local inside, gap = locate(outline, p)
      t:equal(#world:query_point(p + { 0, 0, 1.4 }), inside and 1 or 0)
      if not inside then
        local probe = world:spawn { shape = shape.sphere(0), position = p }
        t:near(world:distance(probe, solid), gap, 1e-6)
        probe:destroy()
      end
    end
  end)
end

carom.test("a convex outline is one hull, 1 m deep, and can be swept", function(t)
  local wedge = shape.polygon { { 0, 0 }, { 1, 0 }, { 2, 0 }, { 2, 1 }, { 2, 1 }, { 0, 0 } }
  t:equal({ wedge.kind, wedge.bounds }, { "hull", carom.bounds({ 0, 0, -0.5 }, { 2, 1, 0.5 }) })
  world:spawn { shape = shape.box(2), position = { 10, 0 } }
  t:near(world:sweep(wedge, { 0, 0 }, { 20, 0 }).distance, 7)
end)

carom.test("a bad outline is refused with the cause", function(t)
  local function refused(text, ...)
    local points = { ... }
    t:fails(function() shape.polygon(points) end, text)
  end
  local a, b, c, d = { 0, 0 }, { 2, 0 }, { 2, 2 }, { 0, 2 }
  refused("crosses itself: the edge from point 2 to 3 meets the edge from point 4 to 1", a, b, d, c)
  refused("crosses itself", a, b, c, { 1, 0 }, d)
  refused("crosses itself", a, { 3, 0 }, b, c)
  refused("crosses itself", a, b, c, d, a, b, c, d)
  refused("crosses itself", { 0, 3 }, { 2, -3 }, { -3, 1 }, { 3, 1 }, { -2, -3 })
  refused("no area", a, { 1, 1 }, c)
  refused("no area", a, a, a, a)
  refused("the number of points is 2", a, b)
  refused("points[3].z is 1; an outline lies in X and Y", a, b, { 2, 2, 1 })
  t:fails(function() shape.polygon({ a, b, c }, -1) end, "depth is -1")
end)

for _, movement in ipairs { "walk", "slide" } do
  stage.scene("the joins of a polygon catch nothing: " .. movement, stage.ALL, function(t, s)
    -- Its top is level, and the teeth below cut it into many parts.
    local outline = { s.vec { 12, 0 } }
    for x = 11, -1, -1 do
      outline[#outline + 1] = s.vec { x, x % 3 == 0 and -2e-5 or 0 }
    end
    for x = -1, 12, 0.5 do
      outline[#outline + 1] = s.vec { x, x % 1 == 0 and -3 or -0.2 }
    end
    local body =
      s.spawn(s.walker({ 0, 0 }, { movement = movement }), s.static(shape.polygon(outline)))
    s.steer(body, { 5, 0 })
    t:wait(2)
    t:near(s.feet(body), { 10, 0 })
    t:ok(#t:events(body, "hit") <= 1)
  end)
end
