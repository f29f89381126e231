-- The finer rules of contacts and movement, and the limits, as a script meets them.
local carom = require "carom"
local support = require "support"
local world, shape, vec, case = carom.world, carom.shape, carom.vec, support.case

local function slab(name, min, max, fields)
  local box = { name = name, shape = shape.box { min = min, max = max } }
  return world:spawn(support.merge(box, fields or {}))
end

local function floor(fields) return slab("floor", { -50, -1, -50 }, { 50, 0, 50 }, fields) end

local function walker(fields)
  local body = { name = "walker", shape = shape.capsule(0.4, 1.8), position = { 0, 0.9, 0 } }
  body.movement, body.acceleration = "walk", { 0, -20, 0 }
  return support.ball(support.merge(body, fields or {}))
end

local function steer(actor, speed)
  return world:on("tick", function() actor.velocity = actor.velocity:with { x = speed } end)
end

local pusher = { type = "dynamic", movement = "push" }

case("a contact lasts until its gap exceeds 1 mm", function(t, s)
  local ball = s.spawn(s.ball(0, 60), s.wall(1.5, 1))
  t:step(2)
  for _, try in ipairs { { gap = 0.0008, hits = 1 }, { gap = 0.0012, hits = 2 } } do
    ball.velocity = s.at(-try.gap * 60)
    t:step()
    ball.velocity = s.at(1)
    t:step(3)
    t:equal(#t:events(ball, "hit"), try.hits)
  end
end)

for slope, new in pairs { [20] = false, [40] = true } do
  carom.test(("a bend of %d degrees in a floor is a new face: %s"):format(slope, new), function(t)
    local plank = shape.box { min = { -9, -1, -5 }, max = { 9, 0, 5 } }
    local bent = { { shape = plank }, { shape = plank, rotation = { 0, 0, slope } } }
    world:spawn { shape = shape.compound(bent) }
    local ball = support.ball { position = { -2, 0.6, 0 }, velocity = { 8, 0, 0 } }
    ball.acceleration = { 0, -10, 0 }
    t:wait(0.5)
    t:ok(ball.position.x > 0.5)
    t:equal(#t:events(ball, "hit"), new and 2 or 1)
  end)
end

case("an overlap under 1 micrometre deep is none", function(t, s)
  local ball = s.spawn(s.ball(1 - 0.5e-6), s.trigger(0, 1))
  t:step()
  t:equal(t:events(), {})
  ball.position = s.at(1 - 2e-6)
  t:expect(ball, "overlap_begin")
end)

case("starting inside a blocker is a hit with a depth, and keeps the speed along it", function(t, s)
  local ball = s.spawn(s.ball(0.8, 0, { velocity = { 0, 1, 0 } }), s.wall(0, 1))
  t:near(t:expect(ball, "hit").depth, 0.2)
  t:near(ball.position.x, s.side)
  t:near(ball.velocity, { 0, 1, 0 })
end)

case("no change but a destroy retracts an event", function(t, s)
  local ball = s.spawn(s.ball(-2, 600), s.trigger(0, 1), s.wall(4, 1))
  local log = support.log(ball)
  ball:once("overlap_begin", function()
    ball.position, ball.collision, ball.enabled = s.at(-50), "ignore", false
  end)
  t:step(2)
  t:equal(log, { "begin trigger", "end trigger moved", "hit wall" })
end)

carom.test("the events of moves come in call order", function(t)
  local first, second = support.ball(), support.ball { position = { 0, 0, 5 } }
  slab("wall", { 3, -9, -9 }, { 4, 9, 9 })
  second:move { 9, 0, 0 }
  first:move { 9, 0, 0 }
  t:expect(second, "hit")
  t:expect(first, "hit")
end)

case("a mover does not move another, and follows one that draws away", function(t, s)
  local stands, runs = s.spawn(s.ball(0, 0, { shape = shape.box(1) }), s.ball(-2, 6))
  t:wait(1)
  t:equal(stands.position, s.at(0))
  t:near(runs.position, s.at(-1))
  stands.velocity, runs.velocity = s.at(1), s.at(6)
  t:wait(1)
  t:near(stands.velocity, s.at(1))
  t:near(runs.velocity, s.at(1))
end)

carom.test("a slider in a crease takes the nearest velocity that suits both walls", function(t)
  floor()
  slab("wall", { 1, 0, -50 }, { 2, 9, 50 })
  local ball = support.ball { position = { 0, 1, 0 }, velocity = { 3, -4, 5 } }
  t:wait(0.5)
  t:near(ball.velocity, { 0, 0, 5 })
end)

carom.test("each bounce is a hit, and a bouncer settles", function(t)
  floor()
  local ball = support.ball { position = { 0, 3, 0 }, acceleration = { 0, -20, 0 } }
  ball.movement, ball.bounciness = "bounce", 0.5
  for _, speed in ipairs { 10, 5, 2.5 } do -- A fall of 2.5 m, and then half as fast each time.
    t:near(t:expect(ball, "hit").speed, speed, 0.05)
  end
  t:wait(2)
  t:never(ball, "hit")
  local rest = ball.position
  t:wait(1)
  t:equal(ball.position, rest)
end)

carom.test("past 1,024 contacts in a tick, an actor keeps its velocity and waits", function(t)
  slab("left", { -2, -9, -9 }, { -1, 9, 9 })
  slab("right", { 1, -9, -9 }, { 2, 9, 9 })
  local ball = support.ball { movement = "bounce", velocity = { 90000, 0, 0 } }
  t:step()
  t:equal(#t:events(ball, "hit"), 1024)
  t:near(ball.velocity:length(), 90000)
  t:ok(math.abs(ball.position.x) <= 0.5)
end)

for step_height, climbs in pairs { [0.3] = false, [0.5] = true } do
  carom.test(("a step of 0.4 against a step_height of %g"):format(step_height), function(t)
    floor()
    slab("step", { 2, 0, -5 }, { 20, 0.4, 5 })
    local above = slab("above", { 2, 2, -5 }, { 20, 3, 5 }, { collision = "overlap" })
    local hero = walker { step_height = step_height }
    steer(hero, 4)
    t:wait(1.5)
    t:near(hero.position.y, climbs and 1.3 or 0.9)
    t:equal(hero:overlapping(), { climbs and above or nil })
    t:equal(hero.velocity.y, 0)
  end)
end

for max_slope, climbs in pairs { [25] = false, [35] = true } do
  carom.test(("a slope of 30 against a max_slope of %d"):format(max_slope), function(t)
    floor()
    slab("ramp", { 0, -1, -5 }, { 50, 0, 5 }, { rotation = { 0, 0, 30 }, position = { 2, 0, 0 } })
    local hero = walker { max_slope = max_slope }
    steer(hero, 4)
    t:wait(2)
    t:equal(hero.position.y > 1, climbs)
    if climbs then t:near(hero.position.x, 8) end
  end)
end

carom.test("a walker rides a pusher, and keeps its speed through a jump", function(t)
  local deck = floor(support.merge(pusher, { velocity = { 3, 0, 0 } }))
  local hero = walker()
  t:wait(0.5)
  local seat = hero.position - deck.position
  t:equal({ hero.ground, hero.velocity }, { deck, vec(0, 0, 0) })
  hero.velocity = { 0, 5, 0 }
  t:step()
  t:equal(hero.ground, nil)
  t:wait(1)
  t:near(hero.position - deck.position, seat)
end)

carom.test("a pusher passes through statics and pushers, and its shoves raise overlaps", function(t)
  local ram = support.crate(support.merge(pusher, { name = "ram", velocity = { 6, 0, 0 } }))
  support.crate(support.merge(pusher, { position = { 1.5, 0, 0 } }))
  support.crate { position = { 3, 0, 0 } }
  local ball = support.ball { position = { 6, 0, 0 } }
  support.crate { name = "gate", position = { 9, 0, 0 }, collision = "overlap" }
  local ram_hits, log = {}, support.log(ball)
  ram:on("hit", function(_, other) ram_hits[#ram_hits + 1] = other end)
  t:wait(2)
  t:equal({ ram_hits, log }, { { ball }, { "hit ram", "begin gate", "end gate moved" } })
  t:near(ball.position, { 13, 0, 0 })
end)

for _, movement in ipairs { "push", "slide" } do
  carom.test(("spin counts in the speed of a hit (%s)"):format(movement), function(t)
    local swings = { type = "dynamic", movement = movement, spin = { 0, 30, 0 } }
    slab("door", { 0, -1, 0 }, { 3, 1, 0.1 }, swings)
    local ball = support.ball { position = carom.quat({ 0, 1, 0 }, 20) * vec(2, 0, -0.5) }
    t:near(t:expect(ball, "hit").speed, 2 * math.rad(30), 0.01)
  end)
end

carom.test("a crush comes again only after the actor has been free", function(t)
  floor()
  local ball = support.ball { position = { 0, 0.5, 0 } }
  local press = support.crate(support.merge(pusher, { position = { 0, 2, 0 } }))
  for _, leg in ipairs { { 1.3, 1 }, { 1.1, 1 }, { 2, 1 }, { 1.3, 2 } } do
    press:move_to({ 0, leg[1], 0 }, 2)
    t:wait(1)
    t:equal(#t:events(ball, "crush"), leg[2])
  end
end)

carom.test("a swing of 30 degrees a tick finds a post between two ticks", function(t)
  local arm = world:spawn { type = "dynamic", spin = { 0, 1800, 0 } }
  local sword = slab("sword", { 0, -0.05, -0.02 }, { 1.5, 0.05, 0.02 }, { parent = arm })
  local place = carom.quat({ 0, 1, 0 }, 45) * vec(1.3, 0, 0)
  world:spawn { shape = shape.cylinder(0.1, 2), position = place }
  t:wait(1)
  t:equal({ #t:events(sword, "overlap_begin"), #t:events(sword, "overlap_end") }, { 5, 5 })
end)

case("9,999 km from the origin is as accurate as the origin", function(t, s)
  local far = 9999000
  local ball = s.spawn(s.ball(far, 600), s.wall(far + 8.5, 1))
  t:near(t:expect(ball, "hit").time, 7.5 / 600, 1e-6)
  t:near(ball.position, s.at(far + 7.5), 1e-4)
end)

carom.test("a heightfield has at most 8193 samples a side", function(t)
  local row = {}
  for i = 1, 8193 do
    row[i] = 0
  end
  local fields = { heights = { row, row }, size = { 100, 1, 1 } }
  t:equal(shape.heightfield(fields).kind, "heightfield")
  row[8194] = 0
  t:fails(function() shape.heightfield(fields) end, "2 rows of 8194; the limit is 8193")
end)

for lip, catches in pairs { [0.00009] = false, [0.0002] = true } do
  carom.test(("an edge that stands out by %g catches a crate: %s"):format(lip, catches), function(t)
    floor()
    slab("tile", { 2, -1, -5 }, { 9, lip, 5 })
    local crate = support.ball { shape = shape.box(1), position = { 0, 0.5, 0 } }
    crate.velocity, crate.acceleration = { 5, 0, 0 }, { 0, -20, 0 }
    t:wait(1)
    t:near(crate.position.x, catches and 1.5 or 5)
  end)
end

-- In two ticks, an acceleration of 30 undoes 1 m/s.
for speed, rebounds in pairs { [1.9] = false, [2.1] = true } do
  carom.test(("a bouncer that would leave at %g / 2 does: %s"):format(speed, rebounds), function(t)
    floor()
    local ball = support.ball { position = { 0, 0.5, 0 }, movement = "bounce", bounciness = 0.5 }
    ball.velocity, ball.acceleration = { 0, -speed, 0 }, { 0, -30, 0 }
    t:step()
    t:near(ball.velocity.y, rebounds and speed / 2 - 0.5 or 0)
  end)
end

case("the way out of a blocker raises overlaps", function(t, s)
  local speck = { scale = 0.1 }
  local ball = s.spawn(s.ball(0.2, 0, speck), s.wall(0, 2), s.trigger(0.6, 0.1))
  local log = support.log(ball)
  t:step()
  t:equal(log, { "begin trigger", "end trigger moved", "hit wall" })
  t:near(ball.position.x, 1.05 * s.side)
end)

carom.test("with no way out of a blocker, an actor stays", function(t)
  slab("left", { -99, -99, -99 }, { -0.4, 99, 99 })
  slab("right", { 0.4, -99, -99 }, { 99, 99, 99 })
  carom.world:spawn {
    name = "vault",
    shape = shape.mesh(support.box_mesh(-vec(9, 9, 9), vec(9, 9, 9))),
  }
  local ball = support.ball()
  t:step(10)
  t:equal({ ball.position, #t:events(ball, "hit") }, { vec(0, 0, 0), 2 })
end)

case("from between two walls, the way out may be many times an actor's size", function(t, s)
  for _, height in ipairs { 3, 20, 900 } do
    for _, kind in ipairs { "box", "mesh" } do
      local min, max = vec(-0.3, -height - 1, -1000), vec(0.3, height, 1000)
      local wall =
        shape[kind](kind == "box" and carom.bounds(min, max) or support.box_mesh(min, max))
      local all = {
        s.spawn(s.ball(0), s.wall(-0.7, 1, { shape = wall }), s.wall(0.7, 1, { shape = wall })),
      }
      t:step()
      local ball = all[1]
      t:near(ball.position:with { y = 0 }, { 0, 0, 0 })
      t:ok(ball.position.y > height)
      for i = 2, 3 do
        t:near(carom.world:distance(ball, all[i]), 0.00005, 0.00005)
      end
      for _, actor in ipairs(all) do
        actor:destroy()
      end
    end
  end
end)

carom.test("a long way out crosses no other blocker, and keeps a walker on its floor", function(t)
  slab("floor", { -9, -1, -5 }, { 9, 0, 20 })
  slab("left", { -1, 0, -5 }, { -0.4, 4, 8 })
  slab("right", { 0.4, 0, -5 }, { 1, 4, 8 })
  slab("lid", { -1, 4, -5 }, { 1, 4.01, 8 })
  local hero = support.ball { position = { 0, 0.5, 0 }, movement = "walk" }
  hero.acceleration = { 0, -20, 0 }
  t:step(10)
  t:near(hero.position, { 0, 0.5, 8.3 })
end)

-- The rule for two movers, applied to a flush row with a wall ahead until none heads into another.
local function rebounds(count, speed, bounciness)
  local speeds = {}
  for i = 1, count do
    speeds[i] = speed
  end
  repeat
    local before, changed = table.move(speeds, 1, count, 1, { [0] = 0 }), false
    for i = 1, count do
      local way = before[i] > 0 and 1 or -1
      local wall = way * math.max(0, way * (before[i - way] or way * math.huge))
      if (before[i] - wall) * way > 1e-9 then
        speeds[i], changed = wall - bounciness * (before[i] - wall), true
      end
    end
  until not changed
  return speeds
end

for _, row in ipairs { { 2, 1 }, { 3, 1 }, { 10, 1 }, { 2, 0.8 }, { 3, 0.5 } } do
  local count, bounciness = table.unpack(row)
  case(("%d flush bouncers of %g all rebound from a wall"):format(count, bounciness), function(t, s)
    if s.pointed then s.body = shape.box(1) end
    local all = {}
    for i = 1, count do
      all[i] = s.ball(-i, 5, { movement = "bounce", bounciness = bounciness })
    end
    all = { s.spawn(s.wall(1.4, 1), table.unpack(all)) }
    t:wait(1)
    for i, speed in ipairs(rebounds(count, 5, bounciness)) do
      t:near(all[i + 1].velocity, s.at(bounciness == 1 and -5 or speed))
    end
  end)
end
