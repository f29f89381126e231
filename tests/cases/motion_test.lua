-- The fields and methods that move an actor, as a script uses them.
local carom = require "carom"
local support = require "support"
local world, shape, vec, case = carom.world, carom.shape, carom.vec, support.case

local function floor()
  return support.crate {
    name = "floor",
    shape = shape.box { 100, 1, 100 },
    position = { 0, -0.5, 0 },
  }
end

carom.test("each movement has its own answer to a wall", function(t)
  floor()
  local answers =
    { stop = { 0, 0, 0 }, slide = { 3, 0, 0 }, bounce = { 3, 2, 0 }, push = { 3, -4, 0 } }
  for movement, velocity in pairs(answers) do
    local ball = support.ball { position = { 0, 1, 0 }, velocity = { 3, -4, 0 } }
    ball.movement, ball.bounciness = movement, 0.5
    t:wait(0.5)
    t:near(ball.velocity, velocity)
    ball:destroy()
  end
end)

carom.test("a bouncer never rises above its start", function(t)
  floor()
  local starts = {}
  for i = 1, 100 do
    local start = vec(i % 10 * 2, 0.5 + i * i / 1000, math.floor(i / 10) * 2)
    local ball = support.ball { position = start, acceleration = { 0, -20, 0 } }
    ball.movement, starts[ball] = "bounce", start.y - 0.5
  end
  t:always("within 1% of its drop", function()
    for ball, drop in pairs(starts) do
      if ball.position.y - 0.5 > drop * 1.01 then return false end
    end
    return true
  end)
  t:wait(30)
end)

carom.test("friction takes its share of the change in normal speed", function(t)
  floor()
  local ball = support.ball { position = { 0, 1, 0 }, velocity = { 3, -4, 0 }, friction = 0.25 }
  t:wait(0.5)
  t:near(ball.velocity, { 2, 0, 0 })
end)

carom.test("a walker knows its ground and its contacts, and keeps them once destroyed", function(t)
  local ground = floor()
  local walker =
    support.ball { position = { 2, 1, 0 }, movement = "walk", acceleration = { 0, -20, 0 } }
  t:equal({ walker.ground, walker.ground_normal, walker:contacts() }, { nil, nil, {} })
  t:wait(0.5)
  t:equal(walker.ground, ground)
  t:near(walker.ground_normal, { 0, 1, 0 })
  local contacts = walker:contacts()
  t:equal({ #contacts, contacts[1].other }, { 1, ground })
  t:near(contacts[1].point, { 2, 0, 0 })
  t:near(contacts[1].normal, { 0, 1, 0 })
  t:fails(function() return contacts[1].normals end, "did you mean 'normal'?")
  walker:destroy()
  t:step()
  t:equal(walker.ground, ground)
end)

case("move sweeps at once, returns its hits, and its events come with the tick", function(t, s)
  local ball, wall = s.spawn(s.ball(0), s.wall(5.5, 1), s.trigger(2, 0.1))
  local log = support.log(ball)
  local hits = ball:move(s.at(10))
  t:near(ball.position, s.at(4.5))
  t:equal({ #hits, hits[1].actor, hits[1].other }, { 1, wall, wall })
  t:near(hits[1].normal, s.at(-1))
  t:near(hits[1].point.x, 5 * s.side)
  t:equal(ball:move(s.at(-3)), {})
  t:equal(log, {})
  t:step()
  t:equal(log, { "begin trigger", "end trigger moved", "hit wall", "begin trigger" })
end)

case("move_to stops exactly at its goal, and arrives", function(t, s)
  local ball = s.spawn(s.ball(0))
  local log = support.log(ball)
  ball:move_to(s.at(0.3, 0.4), 0.7)
  local arrival = t:expect(ball, "arrive")
  t:near(arrival.time, 0.5 / 0.7, 1e-6)
  t:step(5)
  t:equal({ ball.position, ball.velocity, log }, { s.at(0.3, 0.4), vec(0, 0, 0), { "arrive" } })
end)

carom.test("writing velocity cancels move_to", function(t)
  local ball = support.ball()
  t:fails(function() ball:move_to({ 1, 0, 0 }, -1) end, "speed is -1")
  ball:move_to({ 1, 0, 0 }, 1)
  t:never(ball, "arrive")
  t:wait(0.5)
  ball.velocity = { 2, 0, 0 }
  t:wait(1)
  t:near(ball.position, { 2.5, 0, 0 })
end)

carom.test("spin turns by its length each second", function(t)
  local ball = support.ball { spin = { 0, 90, 0 } }
  t:wait(1)
  t:near(ball.forward, { -1, 0, 0 }, 1e-9)
end)

case("one_way blocks from one side alone, casts too", function(t, s)
  local gate, with, against = s.spawn(
    s.wall(0, 0.2, { one_way = s.at(1) }),
    s.ball(-3, 10, { position = s.at(-3, 1) }),
    s.ball(3, -10, { position = s.at(3, -1) })
  )
  t:wait(1)
  t:near(with.position, s.at(7, 1))
  t:near(against.position, s.at(0.6, -1))
  t:equal(world:raycast(s.at(-3, 1), s.at(3, 1)), nil)
  t:equal(world:raycast(s.at(3, 1), s.at(-3, 1)).actor, gate)
end)

carom.test(
  "a child follows its parent, overlaps where it would block, and dies with it",
  function(t)
    local parent = support.ball { velocity = { 1, 0, 0 }, rotation = { 0, 90, 0 } }
    local child = support.crate { name = "child", parent = parent, position = { 3, 0, 0 } }
    local sibling = support.crate { parent = parent, position = { 3, 0, 0 } }
    local post = support.crate { name = "post", position = { 2, 0, -3 } }
    local log = support.log(child)
    t:wait(2)
    t:equal({ child.type, child.position }, { "dynamic", vec(3, 0, 0) })
    t:near(child.world_position, { 2, 0, -3 })
    t:near(child.world_rotation:euler(), { 0, 90, 0 })
    t:equal({ world:why(child, sibling).reason, child:overlapping() }, { "family", { post } })
    parent:destroy()
    t:equal(child.alive, false)
    t:step()
    t:equal(log, { "begin post", "end post destroyed" })
    t:equal(child.parent, parent)
  end
)

carom.test("a new parent keeps the world transform, and a loop is refused", function(t)
  local parent = support.ball { position = { 5, 0, 0 }, rotation = { 0, 90, 0 } }
  local child = support.crate { position = { 5, 0, -2 } }
  child.parent = parent
  t:near(child.position, { 2, 0, 0 })
  t:near(child.world_position, { 5, 0, -2 })
  t:fails(function() parent.parent = child end, "parent")
  t:fails(function() parent.parent = parent end, "parent")
  t:equal(parent.parent, nil)
  child.parent = nil
  t:near(child.position, { 5, 0, -2 })
end)

carom.test("a bullet passes through what it ignores, and their children", function(t)
  local shooter = support.ball { name = "shooter" }
  support.crate { parent = shooter, position = { 2, 0, 0 } }
  local glass = support.crate { position = { 4, 0, 0 } }
  local gone = support.crate()
  gone:destroy()
  t:step()
  support.crate { name = "target", position = { 6, 0, 0 } }
  local bullet = support.ball { velocity = { 600, 0, 0 }, ignore = { shooter, glass, gone } }
  local log = support.log(bullet)
  t:step(2)
  t:equal(log, { "hit target" })
  bullet.ignore = shooter
  t:equal(bullet.ignore, shooter)
end)

carom.test("a pusher that leaves no room crushes", function(t)
  floor()
  local ball = support.ball { position = { 0, 0.5, 0 } }
  local press = support.crate { type = "dynamic", movement = "push", position = { 0, 2, 0 } }
  press:move_to({ 0, 1.2, 0 }, 2)
  local crush = t:expect(ball, "crush", { other = press })
  t:near(crush.normal, { 0, -1, 0 })
  t:ok(crush.depth >= 0 and crush.point and crush.speed == nil)
  t:wait(1)
  t:equal(#t:events(ball, "crush"), 1)
  t:near(ball.position, { 0, 0.5, 0 })
end)

case("all else stands still for a move", function(t, s)
  local ball, runner = s.spawn(s.ball(0), s.ball(3, 50, { name = "runner" }))
  t:equal(ball:move(s.at(10))[1].other, runner)
  if not s.pointed then t:near(ball.position, s.at(2)) end
  t:equal({ runner.position, runner.velocity }, { s.at(3), s.at(50) })
end)

carom.test("one_way turns with its actor, and blocks only what is wholly clear", function(t)
  local gate = support.crate { one_way = { 0, 1, 0 }, rotation = { 0, 0, -90 } } -- It faces +X.
  local probe = shape.sphere(0.5)
  t:equal(world:sweep(probe, { 3, 0, 0 }, { -3, 0, 0 }).actor, gate)
  for _, from in ipairs { vec(-3, 0, 0), vec(0, 3, 0), vec(0.9, 0, 0) } do
    local ball = support.ball { position = from, velocity = from * -2 }
    t:equal(world:sweep(probe, from, -from, { ignore = ball }), nil)
    t:wait(1)
    t:near(ball.position, -from)
    ball:destroy()
  end
  t:expect(
    support.ball { position = { 3, 0, 0 }, velocity = { -6, 0, 0 } },
    "hit",
    { other = gate }
  )
end)

local ledge = carom.bounds({ -2, -0.2, -2 }, { 2, 0, 2 })
local storeys = {
  compound = shape.compound {
    { shape = shape.box(ledge) },
    { shape = shape.box(ledge), position = { 0, 3, 0 } },
  },
  mesh = shape.mesh {
    vertices = {
      { -9, 0, -9 },
      { 9, 0, -9 },
      { 0, 0, 9 },
      { -2, 2, -9 },
      { -2, 2, 9 },
      { -2, 9, 0 },
    },
    triangles = { { 1, 2, 3 }, { 4, 5, 6 } },
  },
}
for kind, from in pairs { compound = vec(-1, 2.9, 0), mesh = vec(-3, 4, 0) } do
  carom.test(
    ("what has passed one piece of a one_way %s is stopped by the next"):format(kind),
    function(t)
      local tower = world:spawn { shape = storeys[kind], one_way = { 0, 1, 0 } }
      local ray = world:raycast(from, -from)
      t:equal({ ray.actor, ray.inside }, { tower, false })
      t:near(ray.point, { 0, 0, 0 })
      t:near(ray.distance, from:length())
      local swept = from:lerp(-from, world:sweep(shape.sphere(0.5), from, -from).fraction)
      t:near(swept, from * 0.5 / from.y)
      local ball = support.ball { position = from, velocity = -from, movement = "stop" }
      t:wait(2)
      t:near(ball.position, swept)
      t:equal(world:raycast(-from, from, { ignore = ball }), nil)
    end
  )
end

carom.test("a child's velocity, acceleration and spin are in its parent's frame", function(t)
  local parent = world:spawn { type = "dynamic", rotation = { 0, 0, 90 }, velocity = { 0, 0, 1 } }
  local child = support.ball { parent = parent, velocity = { 2, 0, 0 }, spin = { 0, 90, 0 } }
  child.acceleration = { 0, 2, 0 }
  t:wait(1)
  t:near(child.position, { 2, 1, 0 })
  t:near(child.world_position, { -1, 2, 1 })
  t:near(child.forward, { 0, -1, 0 })
end)

carom.test("writing a rotation or a scale has no path", function(t)
  local bar = support.ball { shape = shape.box { 4, 0.1, 0.1 }, collision = "overlap" }
  support.crate { position = { 1.2, 0, -1.2 } }
  t:step()
  bar.rotation = { 0, 90, 0 }
  t:step()
  bar.scale = 30
  bar.scale = 1
  t:step()
  t:equal(t:events(), {})
end)

carom.test("a spin finds the thinnest post, at up to 16 turns a tick", function(t)
  local hand = shape.box { min = { 0, 0, 0 }, max = { 10, 0.1, 0.001 } }
  local clock = support.ball { shape = hand, collision = "overlap", spin = { 0, 320 * 60, 0 } }
  local post = shape.sphere(0.001)
  for degrees = 7, 313, 17 do
    world:spawn { shape = post, position = carom.quat({ 0, 1, 0 }, degrees) * vec(9, 0.05, 0) }
  end
  t:step()
  t:equal({ #t:events(clock, "overlap_begin"), #t:events(clock, "overlap_end") }, { 19, 19 })

  clock.spin = { 0, 16 * 360 * 60, 0 }
  t:step()
  t:equal(#t:events(clock, "overlap_begin"), 17 * 19)
  t:near(clock.right, carom.quat({ 0, 1, 0 }, 320) * vec(1, 0, 0))
end)

carom.test("a heightfield moves only as a pusher", function(t)
  local flat = shape.heightfield { heights = { { 0, 0 }, { 0, 0 } }, size = { 9, 1, 9 } }
  local rising = { shape = flat, type = "dynamic", velocity = { 0, 2, 0 } }
  t:fails(function() world:spawn(rising) end, "push")
  world:spawn(support.merge(rising, { movement = "push" }))
  local ball = support.ball { position = { 0, 1, 0 } }
  t:wait(1)
  t:near(ball.position, { 0, 2.5, 0 })
end)
