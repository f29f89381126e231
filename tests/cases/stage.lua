-- Plays one scene with several bodies, at three tick rates, at the origin and 9,000 km out,
-- mirrored in X or not, and with its actors spawned first to last or last to first.
--
-- A scene is written once, in its own coordinates. The stage translates what goes in and out.
local carom = require "carom"
local support = require "support"
local world, shape, vec = carom.world, carom.shape, carom.vec

local stage = {}

stage.GRAVITY = vec(0, -20, 0)
stage.ALL = { "capsule", "box", "cylinder", "sphere" }
stage.ROUND = { "capsule", "sphere" }
stage.FLAT = { "box", "cylinder" }

-- The point at a radius and a bearing, which a positive spin about Y increases.
function stage.polar(radius, degrees, y)
  local angle = math.rad(degrees)
  return vec(radius * math.cos(angle), y or 0, -radius * math.sin(angle))
end

local function add_shapes(s, kind)
  -- The body of this variant, upright, and half its height. A sphere takes no height.
  function s.body(radius, height)
    height = height or 3 * radius
    if kind == "sphere" then return shape.sphere(radius), radius end
    if kind == "box" then return shape.box { 2 * radius, height, 2 * radius }, height / 2 end
    return shape[kind](radius, height), height / 2
  end

  -- That body from above: some points, and a radius round them.
  function s.outline(radius)
    if kind == "sphere" or kind == "capsule" then return { vec() }, radius end
    local points = {}
    for i = 1, kind == "box" and 4 or 16 do
      points[i] = kind == "box" and stage.polar(radius * math.sqrt(2), 45 + 90 * i)
        or stage.polar(radius, 22.5 * i)
    end
    return points, 0
  end

  local function bounds(min, max) return carom.bounds_of { s.vec(min), s.vec(max) } end

  function s.box(min, max)
    return shape.box { min = bounds(min, max).min, max = bounds(min, max).max }
  end

  function s.mesh_box(min, max)
    return shape.mesh(support.box_mesh(bounds(min, max).min, bounds(min, max).max))
  end

  local function all(points)
    local mirrored = {}
    for i, point in ipairs(points) do
      mirrored[i] = s.vec(point)
    end
    return mirrored
  end

  function s.hull(points) return shape.hull(all(points)) end

  function s.mesh(vertices, triangles)
    return shape.mesh { vertices = all(vertices), triangles = triangles }
  end

  function s.compound(...)
    local parts = {}
    for i, part in ipairs { ... } do
      parts[i] = { shape = part }
    end
    return shape.compound(parts)
  end
end

-- These give the fields of an actor, for `spawn`.
local function add_actors(s)
  function s.static(form, fields) return support.merge({ shape = form }, fields or {}) end

  function s.floor() return s.static(s.box({ -200, -1, -200 }, { 200, 0, 200 })) end

  function s.mover(movement, form, fields)
    return support.merge({ type = "dynamic", movement = movement, shape = form }, fields or {})
  end

  -- 0.8 m wide, under gravity, with the middle of its underside at `feet`.
  function s.walker(feet, fields)
    local form, half = s.body(0.4, 1.8)
    local placed = { position = vec(feet) + { 0, half, 0 }, acceleration = stage.GRAVITY }
    return s.mover("walk", form, support.merge(placed, fields or {}))
  end
end

local function make_stage(kind, mirrored, swapped, origin)
  local s, side = { kind = kind }, mirrored and -1 or 1

  -- Each of these two is its own inverse. A turn is a spin, or a rotation as three angles.
  function s.vec(v) return vec(v) * vec(side, 1, 1) end
  function s.turn(v) return vec(v) * vec(1, side, side) end

  function s.point(p) return origin + s.vec(p) end
  function s.position(actor) return s.vec(actor.world_position - origin) end
  function s.velocity(actor) return s.vec(actor.velocity) end
  function s.feet(actor) return s.position(actor):with { y = actor.bounds.min.y - origin.y } end
  -- Where a point of the scene is in an actor's frame.
  function s.on(actor, p) return s.vec(actor:to_local(s.point(p))) end

  local function spawn(given)
    local fields = support.merge(given)
    fields.position = (given.parent and s.vec or s.point)(given.position or vec())
    for name in ("velocity acceleration one_way surface_velocity walk_up"):gmatch "%S+" do
      fields[name] = given[name] and s.vec(given[name])
    end
    fields.spin = given.spin and s.turn(given.spin)
    fields.rotation = given.rotation and s.turn(given.rotation)
    return world:spawn(fields)
  end

  -- Returns the actors in the order given.
  function s.spawn(...)
    local all, actors = { ... }, {}
    for i = 1, #all do
      local index = swapped and #all + 1 - i or i
      actors[index] = spawn(all[index])
    end
    return table.unpack(actors)
  end

  -- Sets the level velocity before every tick, as a game does.
  function s.steer(actor, velocity)
    local level = s.vec(velocity)
    return world:on("tick", function() actor.velocity = level:with { y = actor.velocity.y } end)
  end

  add_shapes(s, kind)
  add_actors(s)
  return s
end

-- Declares six tests for each kind of body. `run` takes the test and the stage.
function stage.scene(name, kinds, run)
  for k, kind in ipairs(kinds) do
    for i, rate in ipairs { 30, 60, 240, 30, 60, 240 } do
      local far, mirrored, swapped = i > 3, (i + k) % 2 == 1, (i + k) % 4 < 2
      local label = ("%s (%s, %d Hz%s%s%s)"):format(
        name,
        kind,
        rate,
        far and ", far" or "",
        mirrored and ", mirrored" or "",
        swapped and ", swapped" or ""
      )
      carom.test(label, function(t)
        world.tick_rate = rate
        run(t, make_stage(kind, mirrored, swapped, far and vec(9e6, -9e6, 9e6) or vec()))
      end)
    end
  end
end

return stage
