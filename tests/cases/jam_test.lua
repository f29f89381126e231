-- Crowds and heaps, which are solved once a tick. All bodies are round, so that the gaps between
-- them can be worked out here.
local carom = require "carom"
local world, shape, vec = carom.world, carom.shape, carom.vec

local RADIUS, GRAVITY, SLOP = 0.25, vec(0, -9.8, 0), 1e-4

local function slab(min, max, fields)
  fields = fields or {}
  fields.shape = shape.box { min = min, max = max }
  return world:spawn(fields)
end

local function tiled_floor(half)
  for x = -half, half - 2, 2 do
    for z = -half, half - 2, 2 do
      slab({ x, -1, z }, { x + 2, 0, z + 2 })
    end
  end
end

-- A block of bodies whose least corner is at `corner`, each up to `jitter` out of its place.
local function block(counts, corner, spacing, jitter, fields)
  local bodies = {}
  for i = 0, counts[1] * counts[2] * counts[3] - 1 do
    local x, z = i % counts[1], math.floor(i / counts[1]) % counts[3]
    local cell = vec(x, math.floor(i / (counts[1] * counts[3])), z)
    local def = { type = "dynamic", shape = shape.sphere(RADIUS), acceleration = GRAVITY }
    def.position = vec(corner) + cell * spacing + vec(math.random(), 0, math.random()) * jitter
    for key, value in pairs(fields or {}) do
      def[key] = value
    end
    bodies[#bodies + 1] = world:spawn(def)
  end
  return bodies
end

local function stay_apart(t, bodies, holds)
  return t:always("none is inside another, or out of its place", function()
    if world.tick % 3 > 0 then return true end
    local places = {}
    for i, body in ipairs(bodies) do
      local at = body.position
      if at.y < RADIUS - SLOP or (holds and not holds(at)) then return false end
      for _, other in ipairs(places) do
        if (at - other):length() < 2 * RADIUS - SLOP then return false end
      end
      places[i] = at
    end
    return true
  end)
end

local function crowd(side, speed)
  local corner = { -0.35 * side, RADIUS, -0.35 * side }
  local walkers = block({ side, 1, side }, corner, 0.7, 0.1, { movement = "walk" })
  world:on("tick", function()
    for _, walker in ipairs(walkers) do
      local heading = vec(-walker.position.x, 0, -walker.position.z):normalized()
      walker.velocity = heading * speed + vec(0, walker.velocity.y, 0)
    end
  end)
  return walkers
end

local function lane(width, blade_fields)
  tiled_floor(8)
  slab({ -8, 0, -1 }, { 8, 3, 0 })
  slab({ -8, 0, width }, { 8, 3, width + 1 })
  blade_fields.type, blade_fields.movement = "dynamic", "push"
  return slab({ -7, 0, -1 }, { -6, 3, width + 1 }, blade_fields)
end

carom.test("no ball in a crowd climbs on another, though they touch below step height", function(t)
  tiled_floor(6)
  local walkers = crowd(9, 3)
  t:always("on the floor", function()
    for _, walker in ipairs(walkers) do
      if walker.position.y > RADIUS + SLOP then return false end
    end
    return true
  end)
  t:wait(1)
end)

carom.test("a crowd packs tight, stays on its tiles, and then raises no more hits", function(t)
  tiled_floor(6)
  local walkers = crowd(9, 3)
  stay_apart(t, walkers)
  t:wait(2.5)
  local hits = #t:events { type = "hit" }
  t:ok(hits < 5 * #walkers, hits)
  t:wait(0.5)
  t:equal(#t:events { type = "hit" }, hits)
  local spread = 0
  for _, walker in ipairs(walkers) do
    local at = walker.position
    spread = spread + vec(at.x, 0, at.z):length() / #walkers
    t:near(at.y, RADIUS)
    local tile = walker.ground.bounds
    t:ok(at.x >= tile.min.x and at.x <= tile.max.x and at.z >= tile.min.z and at.z <= tile.max.z)
  end
  -- The mean radius of a disc of which they cover 70%.
  t:ok(spread < 2 / 3 * RADIUS * math.sqrt(#walkers / 0.7), spread)
  t:ok(world:stats().pairs_tested < 20 * #walkers, world:stats().pairs_tested)
end)

carom.test("a crowd climbs onto a dais, and shoves nobody off the middle", function(t)
  tiled_floor(6)
  slab({ -1, 0, -1 }, { 1, 0.15, 1 })
  local walkers = crowd(7, 2)
  walkers[25]:destroy()
  table.remove(walkers, 25)
  local still = block({ 1, 1, 1 }, { 0, RADIUS + 0.15, 0 }, 0, 0, { movement = "walk" })[1]
  for _, walker in ipairs(walkers) do
    walker.position = walker.position + vec(0, 0.15, 0)
  end
  t:wait(3)
  t:near(still.position, { 0, RADIUS + 0.15, 0 })
  t:ok(#still:contacts() >= 4)
end)

carom.test("a bullet meets a jam at its true moment", function(t)
  tiled_floor(6)
  local walkers = crowd(7, 3)
  t:wait(2.5)
  local nearest = world:sweep(shape.sphere(0.05), { 20, RADIUS, 0.1 }, { 0, RADIUS, 0.1 })
  local start = world.time
  local bullet = world:spawn {
    type = "dynamic",
    shape = shape.sphere(0.05),
    movement = "stop",
    position = { 20, RADIUS, 0.1 },
    velocity = { -700, 0, 0 },
  }
  stay_apart(t, walkers)
  local hit = t:expect(bullet, "hit", { other = nearest.actor })
  t:near(hit.time, start + nearest.distance / 700, 1e-6)
end)

for _, rate in ipairs { 30, 60, 240 } do
  carom.test("a blade shoves a field of balls with no crush, at " .. rate, function(t)
    world.tick_rate = rate
    local blade = lane(4.4, { velocity = { 3, 0, 0 } })
    local balls = block({ 8, 1, 8 }, { -5.7, RADIUS, 0.26 }, 0.55, 0.02)
    t:never(blade, "crush")
    stay_apart(t, balls, function(at)
      local ahead = at.x > blade.bounds.max.x + RADIUS - SLOP
      return ahead and at.z > RADIUS - SLOP and at.z < 4.4 - RADIUS + SLOP
    end)
    t:wait(1.5)
    blade.velocity = { 0, 0, 0 }
    t:wait(0.5)
    for _, ball in ipairs(balls) do
      t:ok(ball.position.x < blade.bounds.max.x + 8 * 2 * RADIUS, "shoved farther than it need be")
    end
  end)
end

carom.test("a blade shoves only the rows of flush crates that are in its way", function(t)
  tiled_floor(8)
  local crates = block({ 6, 1, 6 }, { 0.25, 0.25, 0.25 }, 0.5, 0, { shape = shape.box(0.5) })
  local starts = {}
  for i, crate in ipairs(crates) do
    starts[i] = crate.position
  end
  slab({ -1, 0, 1 }, { 0, 1, 2 }, { type = "dynamic", movement = "push", velocity = { 2, 0, 0 } })
  t:wait(1)
  for i, crate in ipairs(crates) do
    local in_way = starts[i].z > 1 and starts[i].z < 2
    t:near(crate.position, starts[i] + vec(in_way and 2 or 0, 0, 0))
  end
end)

carom.test("a jam that has no room is crushed", function(t)
  local blade = lane(2, { velocity = { 2, 0, 0 } })
  slab({ -3, 0, -1 }, { -2, 3, 3 })
  block({ 5, 1, 4 }, { -5.5, 0.25, 0.25 }, 0.5, 0, { shape = shape.box(0.5) })
  t:near(t:expect(blade, "crush").time, 0.25, 1e-3)
end)

carom.test("in a large jam, only the rows that have no room are crushed", function(t)
  local blade = lane(4, { velocity = { 2, 0, 0 } })
  slab({ -1.5, 0, -1 }, { -1, 3, 1.9 })
  local crates = block({ 8, 1, 8 }, { -5.5, 0.25, 0.25 }, 0.5, 0, { shape = shape.box(0.5) })
  local crushed = {}
  blade:on("crush", function(_, other, event) crushed[other] = event.time end)
  t:wait(0.6)
  for i, crate in ipairs(crates) do
    local column, row = (i - 1) % 8, math.floor((i - 1) / 8)
    if row < 4 and column < 2 then
      t:near(crushed[crate], 0.25 + 0.25 * column, 1 / 60)
    else
      t:equal(crushed[crate], nil)
    end
    if row >= 4 then t:near(crate.position.x, blade.position.x - 5.75 + 0.5 * column, 0.03) end
  end
end)

carom.test("a large jam with 2 mm to spare is not crushed", function(t)
  local blade = lane(4, {})
  slab({ -1, 0, -1 }, { 0, 3, 5 })
  block({ 8, 1, 8 }, { -5.5, 0.25, 0.25 }, 0.5, 0, { shape = shape.box(0.5) })
  t:never(blade, "crush")
  blade:move_to({ 0.998, 0, 0 }, 2)
  t:expect(blade, "arrive")
  t:wait(0.1)
end)

carom.test("balls that are crushed against a wall stay apart, and this side of it", function(t)
  local blade = lane(4, { velocity = { 2, 0, 0 } })
  slab({ -1, 0, -1 }, { 0, 3, 5 })
  local balls = block({ 8, 1, 7 }, { -5.5, RADIUS, 0.3 }, 0.55, 0.04)
  stay_apart(t, balls, function(at) return at.x <= -1 - RADIUS + SLOP end)
  t:expect(blade, "crush")
  t:wait(1)
end)

carom.test("a higher walker wades through a field of locked balls at its full speed", function(t)
  tiled_floor(8)
  local balls = block({ 8, 3, 1 }, { -2, RADIUS, 0 }, 0.5, 0, { priority = -1, lock = "z" })
  for _, ball in ipairs(block({ 8, 1, 5 }, { -2, RADIUS, 0.5 }, 0.5, 0, { priority = -1 })) do
    balls[#balls + 1] = ball
  end
  local hero = world:spawn {
    type = "dynamic",
    shape = shape.box { 1, 2, 2 },
    movement = "walk",
    position = { -3, 1, 0.6 },
    acceleration = GRAVITY,
  }
  hero:on("tick", function() hero.velocity = { 3, 0, 0 } end)
  stay_apart(t, balls)
  t:wait(1.5)
  t:near(hero.position, { 1.5, 1, 0.6 })
  for i = 1, 24 do
    t:equal(balls[i].position.z, 0)
  end
end)

for name, fields in pairs {
  slide = {},
  ["slide with friction"] = { friction = 0.5 },
  bounce = { movement = "bounce", bounciness = 0.3 },
} do
  carom.test("balls that " .. name .. " heap up in a bin, and all go to sleep", function(t)
    tiled_floor(2)
    for side = -1, 1, 2 do
      slab({ 1.55 * side - 0.5, 0, -2 }, { 1.55 * side + 0.5, 9, 2 })
      slab({ -2, 0, 1.55 * side - 0.5 }, { 2, 9, 1.55 * side + 0.5 })
    end
    local balls = block({ 3, 7, 3 }, { -0.8, 0.5, -0.8 }, 0.7, 0.19, fields)
    local apart = stay_apart(
      t,
      balls,
      function(at) return math.max(math.abs(at.x), math.abs(at.z)) < 1.05 - RADIUS + SLOP end
    )
    t:wait(1)
    t:wait_until(function() return world:stats().pairs_tested == 0 end, { within = 10 })
    for _, ball in ipairs(balls) do
      t:ok(#ball:contacts() > 0 and ball.velocity == vec(), "it rests on something")
    end
    for _, tile in ipairs(world:query_shape(shape.box { 2, 0.5, 2 }, { 0, -0.5, 0 })) do
      tile:destroy()
    end
    apart:cancel()
    t:wait(1.5)
    for _, ball in ipairs(balls) do
      t:ok(ball.position.y < 0, "it falls with the heap")
      t:ok(ball.velocity.y < -12, "and none holds it up on the way")
    end
  end)
end

for name, motion in pairs {
  belt = { surface_velocity = { 2, 0, 0 } },
  lift = { type = "dynamic", movement = "push", velocity = { 2, 1, 0 } },
} do
  carom.test("a block of stacked crates goes exactly with its " .. name, function(t)
    local deck = slab({ -9, -1, -9 }, { 9, 0, 9 }, motion)
    local fields = { shape = shape.box(0.5), movement = "walk" }
    local crates = block({ 4, 6, 2 }, { 0, 0.25, 0 }, 0.5, 0, fields)
    t:wait(0.5)
    local starts = {}
    for i, crate in ipairs(crates) do
      starts[i] = crate.position
    end
    t:wait(1)
    for i, crate in ipairs(crates) do
      t:near(crate.position, starts[i] + deck.velocity + deck.surface_velocity)
    end
  end)
end

carom.test("a crowd on a turntable packs, and then turns with it", function(t)
  slab({ -9, -1, -9 }, { 9, 0, 9 }, { type = "dynamic", movement = "push", spin = { 0, 30, 0 } })
  local walkers = crowd(7, 3)
  stay_apart(t, walkers)
  t:wait(2)
  local start = walkers[1].position
  t:wait(1)
  t:near(walkers[1].position, carom.quat({ 0, 1, 0 }, 30) * start, 0.02)
  t:ok(world:stats().pairs_tested < 20 * #walkers, world:stats().pairs_tested)
end)

carom.test("a walker pushes a long row of crates right up to a wall", function(t)
  tiled_floor(8)
  slab({ 7, 0, -1 }, { 8, 2, 1 })
  local fields = { shape = shape.box(0.5), movement = "walk", priority = -1 }
  block({ 20, 1, 1 }, { -5, 0.25, 0 }, 0.5, 0, fields)
  fields.priority = 0
  local hero = block({ 1, 1, 1 }, { -6.01, 0.25, 0 }, 0, 0, fields)[1]
  hero:on("tick", function() hero.velocity = { 4, 0, 0 } end)
  t:wait(1)
  t:near(hero.position, { 7 - 20.5 * 0.5, 0.25, 0 })
end)

for _, movement in ipairs { "stop", "slide", "bounce" } do
  carom.test("a higher mover that would " .. movement .. " flies freely through a jam", function(t)
    block({ 4, 4, 4 }, { 1, 4, -0.7 }, 0.5, 0, { priority = -1, acceleration = vec() })
    local def = { type = "dynamic", shape = shape.sphere(0.4), movement = movement }
    def.position, def.velocity, def.acceleration = { 0, 4.6, 0 }, { 5, 3, 0 }, GRAVITY
    local hero = world:spawn(def)
    t:wait(0.7)
    t:near(hero.position, vec(3.5, 6.7, 0) + GRAVITY * 0.7 ^ 2 / 2)
  end)
end

carom.test("crates that ride on a shoved jam go with it", function(t)
  tiled_floor(8)
  local fields = { shape = shape.box(0.5), movement = "walk" }
  local crates = block({ 4, 3, 3 }, { 0.25, 0.25, 0.25 }, 0.5, 0, fields)
  t:wait(0.2)
  slab({ -1, 0, 0 }, { 0, 0.4, 2 }, { type = "dynamic", movement = "push", velocity = { 2, 0, 0 } })
  t:wait(1)
  t:near(crates[1].position, { 2.25, 0.25, 0.25 })
  t:near(crates[#crates].position, { 3.75, 1.25, 1.25 })
end)
