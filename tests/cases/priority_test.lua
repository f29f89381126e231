-- Crates and bullets: of two movers, the higher priority is not turned aside.
local carom = require "carom"
local stage = require "stage"
local support = require "support"
local world, shape, vec = carom.world, carom.shape, carom.vec
local scene, ALL = stage.scene, stage.ALL

local function crate(s, x, fields)
  local base = { position = { x, 0.5, 0 }, acceleration = stage.GRAVITY, priority = -1 }
  return s.mover("walk", shape.box(1), support.merge(base, fields or {}))
end

local function hits(t, a, b) return #t:events(a, "hit", { other = b }) end

scene("a higher mover's spin waits for one that a pusher shoves at it", { "box" }, function(t, s)
  local higher = s.spawn(
    s.mover("slide", shape.box(1), { position = { 0.9, 0, 0 }, priority = 1 }),
    s.mover("slide", (s.body(0.4))),
    s.mover("push", s.box({ -1, -2, -9 }, { -0.4, 2, 9 }), { velocity = { 2, 0, 0 } })
  )
  t:wait(0.1)
  higher.spin = s.turn { 0, 200, 0 }
  t:wait(0.4)
  t:near(s.position(higher), { 1.9, 0, 0 })
  t:near(higher.forward, { 0, 0, -1 })
end)

for _, movement in ipairs { "walk", "slide" } do
  for _, speed in ipairs { 2, 9 } do
    local name = "a walker at %d pushes three crates that %s at full speed, up to a wall"
    scene(name:format(speed, movement), ALL, function(t, s)
      local kind = { movement = movement, friction = 0.5 }
      local hero, first, second, third, wall = s.spawn(
        s.walker(vec(), { step_height = 0.2 }),
        crate(s, 1.5, kind),
        crate(s, 3, kind),
        crate(s, 4, kind),
        s.static(s.box({ 13.4, 0, -5 }, { 14, 3, 5 })),
        s.floor()
      )
      for _, actor in ipairs { hero, first, second, third } do
        t:never(actor, "crush")
      end
      s.steer(hero, { speed, 0, 0 })
      t:always(
        "it keeps its pace",
        function() t:near(s.feet(hero), { math.min(speed * world.time, 10), 0, 0 }) end
      )
      t:wait(10 / speed + 0.5)
      for i, box in ipairs { first, second, third } do
        t:near(s.position(box), { 9.9 + i, 0.5, 0 })
      end
      t:equal({ hits(t, hero, first), hits(t, first, second), hits(t, third, wall) }, { 1, 1, 1 })
      t:equal(hits(t, second, third), 1)
    end)
  end

  scene("a walker stands and walks on crates that " .. movement, ALL, function(t, s)
    local kind = { movement = movement }
    local hero, first, second =
      s.spawn(s.walker { 0, 1.5, 0 }, crate(s, 0, kind), crate(s, 1, kind), s.floor())
    t:never(first, "crush")
    t:wait(0.5)
    t:equal(hero.ground, first)
    s.steer(hero, { 2, 0, 0 })
    t:wait(0.5)
    t:near(s.feet(hero), { 1, 1, 0 })
    t:equal(hero.ground, second)
    t:near(s.position(first), { 0, 0.5, 0 })
    t:near(s.position(second), { 1, 0.5, 0 })
  end)
end

local rows = {
  ["that stop"] = { fields = { movement = "stop" } },
  ["that bounce"] = { fields = { movement = "bounce", bounciness = 0 } },
  ["with no weight"] = { fields = { movement = "slide", acceleration = vec() } },
  ["that start flush"] = { gap = 0 },
  ["off the axes"] = { yaw = 33 },
  ["at 100 m/s"] = { speed = 100 },
}
for name, row in pairs(rows) do
  scene("a walker pushes a row of crates " .. name, { "capsule", "box" }, function(t, s)
    local turned, gap = { 0, row.yaw or 0, 0 }, row.gap or 0.4
    local ahead, speed = carom.quat({ 0, 1, 0 }, row.yaw or 0) * vec(1, 0, 0), row.speed or 4
    local all = { s.walker(vec(), { rotation = turned }) }
    for i = 1, 3 do
      local place = { position = ahead * (i * (1 + gap) - 0.1) + { 0, 0.5, 0 }, rotation = turned }
      all[i + 1] = crate(s, 0, support.merge(place, row.fields or {}))
    end
    all[5], all[6] = s.static(s.box({ 8.4, 0, -5 }, { 9, 3, 5 }), { rotation = turned }), s.floor()
    all = { s.spawn(table.unpack(all)) }
    s.steer(all[1], ahead * speed)
    t:always(
      "it keeps its pace",
      function() t:near(s.feet(all[1]), ahead * math.min(speed * world.time, 5)) end
    )
    t:wait(5 / speed + 0.2)
    for i = 1, 4 do
      t:equal({ hits(t, all[i], all[i + 1]), t:events(all[i], "crush") }, { 1, {} })
    end
  end)
end

scene("a crate stays where it is left, and a shove is not in its velocity", ALL, function(t, s)
  local hero, box = s.spawn(s.walker(vec()), crate(s, 1), s.floor())
  local steering = s.steer(hero, { 3, 0, 0 })
  t:wait(1)
  t:near(box.velocity, vec())
  steering:cancel()
  s.steer(hero, { -3, 0, 0 })
  t:wait(1)
  t:near(s.position(box), { 3.9, 0.5, 0 })
  t:near(s.feet(hero), vec())
end)

scene("a crate is pushed off a ledge, and the walker follows it", ALL, function(t, s)
  local hero, box = s.spawn(
    s.walker { 0, 2, 0 },
    crate(s, 0, { position = { 1, 2.5, 0 } }),
    s.static(s.box({ -5, 0, -5 }, { 3, 2, 5 })),
    s.floor()
  )
  t:never(box, "crush")
  s.steer(hero, { 2, 0, 0 })
  t:wait(2.5)
  t:near(s.feet(box).y, 0)
  t:near(s.feet(hero).x, 5, 0.1) -- A round one slides off the edge.
end)

scene("a walker slides along a crate that has no room", stage.FLAT, function(t, s)
  local long = { shape = shape.box { 1, 1, 20 } }
  local hero, box = s.spawn(
    s.walker(vec()),
    crate(s, 1, long),
    s.static(s.box({ 2, 0, -20 }, { 3, 3, 20 })),
    s.floor()
  )
  s.steer(hero, { 2, 0, 2 })
  t:wait(2)
  t:near(s.feet(hero), { 0.6, 0, 4 })
  t:near(s.position(box), { 1.5, 0.5, 0 })
end)

scene("a walker does not push its equal, nor its better", ALL, function(t, s)
  for priority = 0, 1 do
    local hero, box, floor =
      s.spawn(s.walker(vec()), crate(s, 2, { priority = priority }), s.floor())
    local steering = s.steer(hero, { 3, 0, 0 })
    t:wait(1)
    t:near(s.feet(hero), { 1.1, 0, 0 })
    t:near(s.position(box), { 2, 0.5, 0 })
    steering:cancel()
    for _, actor in ipairs { hero, box, floor } do
      actor:destroy()
    end
  end
end)

scene("a row that ends at an equal blocks the walker", ALL, function(t, s)
  local hero, box, other = s.spawn(s.walker(vec()), crate(s, 1), s.walker { 3, 0, 0 }, s.floor())
  t:never(box, "crush")
  s.steer(hero, { 3, 0, 0 })
  t:wait(1)
  t:near(s.feet(hero), { 1.2, 0, 0 })
  t:near(s.feet(other), { 3, 0, 0 })
end)

for _, movement in ipairs { "stop", "slide", "bounce" } do
  for name, way in pairs { ahead = vec(-1, 0, 0), behind = vec(1, 0, 0), aside = vec(0, 0, 1) } do
    local title = "a bullet that can %s, from %s, leaves a runner's path as it was"
    scene(title:format(movement, name), ALL, function(t, s)
      local shot = { position = vec(2.5, 0.4, 0) - way * 40, velocity = way * 80, priority = -1 }
      local runner, bullet =
        s.spawn(s.walker(vec()), s.mover(movement, shape.sphere(0.05), shot), s.floor())
      runner.velocity = s.vec { 5, 0, 0 }
      t:always("on its way", function() t:near(s.feet(runner), { 5 * world.time, 0, 0 }, 2e-5) end)
      t:expect(runner, "hit", { other = bullet })
      t:wait(0.5)
      t:near(s.velocity(runner), { 5, 0, 0 }, 1e-9)
    end)
  end
end

scene("move shoves a crate too", ALL, function(t, s)
  local hero, box = s.spawn(s.walker(vec()), crate(s, 1), s.floor())
  t:step()
  t:equal(hero:move(s.vec { 2, 0, 0 })[1].other, box)
  t:near(s.feet(hero), { 2, 0, 0 })
  t:near(s.position(box), { 2.9, 0.5, 0 })
end)

scene("a pusher shoves any priority", stage.ROUND, function(t, s)
  local hero = s.spawn(
    s.walker(vec(), { priority = 9 }),
    s.mover("push", s.box({ -2, 0, -2 }, { -1, 2, 2 }), { velocity = { 2, 0, 0 }, priority = -9 }),
    s.floor()
  )
  t:wait(1)
  t:near(s.feet(hero), { 1.4, 0, 0 })
end)

scene("a walker pushes a crate up a step with no loss of pace", ALL, function(t, s)
  local hero, box =
    s.spawn(s.walker(vec()), crate(s, 2), s.static(s.box({ 4, 0, -5 }, { 30, 0.2, 5 })), s.floor())
  s.steer(hero, { 4, 0, 0 })
  t:wait(2)
  t:near(s.feet(hero), { 8, 0.2, 0 })
  t:equal(hits(t, hero, box), 1)
end)

scene("shouldering a lower walker aside is one hit", ALL, function(t, s)
  local hero, other = s.spawn(
    s.walker(vec(), { shape = shape.capsule(0.4, 1.8), position = { 0, 0.9, 0 } }),
    crate(s, 2, { shape = shape.capsule(0.4, 1.8), position = { 2, 0.9, 0.3 } }),
    s.floor()
  )
  s.steer(hero, { 3, 0, 0 })
  t:wait(1.5)
  t:equal(hits(t, hero, other), 1)
end)

carom.test("a higher mover turns a lower one out of its way", function(t)
  local bar = world:spawn { type = "dynamic", shape = shape.box { 4, 0.5, 0.1 } }
  local pellet = { type = "dynamic", priority = -1, shape = shape.sphere(0.02) }
  pellet.position = { 1.5, 0, -1 }
  pellet = world:spawn(pellet)
  bar:pose_to({ rotation = { 0, 90, 0 } }, 1)
  t:near(t:expect(bar, "arrive").time, 1, 1e-9)
  t:ok(world:distance(bar, pellet) > -1e-4)
end)

carom.test("a higher mover that a wall stops shoves nothing", function(t)
  local hero = world:spawn { type = "dynamic", shape = shape.box { 1, 1, 2 } }
  world:spawn { shape = shape.box(1), position = { 1, 0, -0.7 } }
  local box = { type = "dynamic", priority = -1, shape = shape.box(1), position = { 1, 0, 0.7 } }
  box = world:spawn(box)
  hero:on("tick", function() hero.velocity = { 3, 0, 0 } end)
  t:wait(0.2)
  t:near(box.position, { 1, 0, 0.7 })
end)

carom.test("a ball that is squeezed out along a wall is not fired off", function(t)
  world:spawn { shape = shape.box { 1, 4, 400 }, position = { 3.5, 0, 0 } }
  local ball = { type = "dynamic", movement = "bounce", bounciness = 0.3, priority = -1 }
  ball.shape, ball.position = shape.sphere(0.4), { 2, 0, 0.02 }
  ball = world:spawn(ball)
  local hero = world:spawn { type = "dynamic", shape = shape.sphere(0.4) }
  hero:on("tick", function() hero.velocity = { 4, 0, 0 } end)
  t:always("it is slow", function() return ball.velocity:length() < 20 end)
  t:wait(1)
  t:ok(ball.position.z > 0.5)
end)
