-- What turns is swept, and its surface moves.
local carom = require "carom"
local stage = require "stage"
local world, shape, vec = carom.world, carom.shape, carom.vec
local scene, polar, ALL, ROUND = stage.scene, stage.polar, stage.ALL, stage.ROUND

-- The bearings at which a blade, `half` thick each way, first and last touches a body.
local function bearings(s, radius, distance, bearing, half)
  local points, round = s.outline(radius)
  local first, last = math.huge, -math.huge
  for _, point in ipairs(points) do
    local p = carom.quat({ 0, 1, 0 }, -bearing) * (polar(distance, bearing) + point)
    local own, width = math.atan(-p.z, p.x), math.asin((half + round) / p:length())
    first, last = math.min(first, own - width), math.max(last, own + width)
  end
  return bearing + math.deg(first), bearing + math.deg(last)
end

local function blade(s, length, fields)
  fields.collision = "overlap"
  return s.mover("slide", s.box({ 0.1, -0.03, -0.01 }, { length, 0.03, 0.01 }), fields)
end

-- Asserts one begin and one end for each turn at each of a ring of thin posts.
local function cuts_posts(t, s, distance, spin, turns, spawn_blade)
  local posts = {}
  for i = 1, 17 do
    posts[i] = s.static(s.body(0.02, 2), { position = polar(distance, 3.7 + 19.3 * i) })
  end
  posts[18] = spawn_blade
  posts = { s.spawn(table.unpack(posts)) }
  t:wait(turns * 360 / spin - 1e-9)
  -- The blade covers 0.1 mm in this time, and rounding far out takes a little more.
  local tolerance = 1.1e-4 / (math.rad(spin) * (distance - 0.03))
  for i = 1, 17 do
    local events = t:events(posts[i])
    local first, last = bearings(s, 0.02, distance, 3.7 + 19.3 * i, 0.01)
    t:equal(#events, 2 * turns)
    for turn = 0, turns - 1 do
      t:near(events[2 * turn + 1].time, (first + 360 * turn) / spin, tolerance)
      t:near(events[2 * turn + 2].time, (last + 360 * turn) / spin, tolerance)
    end
  end
end

scene(
  "a sword meets every thin post at its moment",
  ALL,
  function(t, s) cuts_posts(t, s, 1.1, 720, 2, blade(s, 1.2, { spin = { 0, 720, 0 } })) end
)

scene(
  "so does a long, slow blade",
  ALL,
  function(t, s) cuts_posts(t, s, 4.9, 90, 1, blade(s, 5, { spin = { 0, 90, 0 } })) end
)

scene("so does a rotor, ten times in one tick", ALL, function(t, s)
  local spin = 3600 * world.tick_rate
  cuts_posts(t, s, 1.1, spin, 20, blade(s, 1.2, { spin = { 0, spin, 0 } }))
end)

scene("so does a child whose spin adds to its parent's", ALL, function(t, s)
  local hub = s.spawn(s.mover("slide", nil, { spin = { 0, 1000, 0 } }))
  cuts_posts(t, s, 1.1, 720, 2, blade(s, 1.2, { parent = hub, spin = { 0, -280, 0 } }))
end)

scene("so does a blade that is a mesh", ALL, function(t, s)
  local form = s.mesh_box({ 0.1, -0.03, -0.01 }, { 1.2, 0.03, 0.01 })
  local fields = { collision = "overlap", spin = { 0, 720, 0 } }
  cuts_posts(t, s, 1.1, 720, 1, s.mover("push", form, fields))
end)

scene("a tip that grazes counts, and one that just clears does not", ROUND, function(t, s)
  local touching = math.sqrt(1.2 ^ 2 + 0.01 ^ 2) + 0.02
  local grazed, spared = s.spawn(
    s.static(s.body(0.02), { position = polar(touching - 0.00012, 101) }),
    s.static(s.body(0.02), { position = polar(touching + 0.00012, 203) }),
    blade(s, 1.2, { spin = { 0, 720, 0 } })
  )
  t:wait(0.5)
  t:ok(#t:events(grazed) >= 2)
  t:equal(#t:events(spared), 0)
end)

scene("a child swings along its arc, not across it", ROUND, function(t, s)
  local spin = 170 * world.tick_rate
  local hub, on_arc, on_chord = s.spawn(
    s.mover("slide", nil, { spin = { 0, spin, 0 } }),
    s.static(s.body(0.05), { position = polar(2, 87) }),
    s.static(s.body(0.05), { position = polar(2 * math.cos(math.rad(85)), 85) })
  )
  s.spawn(s.mover("slide", s.body(0.05), { parent = hub, position = { 2, 0, 0 } }))
  t:never(on_chord, "overlap_begin")
  local bearing = 87 - 2 * math.deg(math.asin(0.05 / 2))
  t:near(t:expect(on_arc, "overlap_begin").time * spin, bearing, math.deg(1e-4 / 2))
end)

scene("bullets meet a fan's blade where it is, and only there", ALL, function(t, s)
  local fan = s.box({ 0, -0.05, -0.01 }, { 2, 0.05, 0.01 })
  local all, leads = {}, { 0, 2.5, -1, -2.5, 1 }
  for i = 1, 60 do
    local time = 0.02 + i * 0.0011
    local bearing = math.rad(720 * time + leads[i % 5 + 1])
    all[i] = s.mover("slide", s.body(0.005), {
      layer = "bullet",
      collision = { bullet = "ignore" },
      position = { 1.8 * math.cos(bearing), 1.8 * math.sin(bearing), 300 * time },
      velocity = { 0, 0, -300 },
    })
  end
  all[61] = s.mover("slide", fan, { collision = "overlap", spin = { 0, 0, 720 } })
  all = { s.spawn(table.unpack(all)) }
  t:wait(0.1)
  -- One degree is 31 mm there, and 2.5 are 79 mm; the blade reaches 50 mm each way.
  for i = 1, 60 do
    t:equal(#t:events(all[i]), math.abs(leads[i % 5 + 1]) < 2 and 2 or 0)
  end
end)

for _, form in ipairs { "box", "mesh_box" } do
  scene("a door keeps what it meets in front of it: " .. form, ALL, function(t, s)
    local ball, door = s.spawn(
      s.mover("slide", s.body(0.05), { position = polar(2.55, 40) }),
      s.mover("push", s[form]({ 0, -1, -0.025 }, { 3, 1, 0.025 }), { spin = { 0, 180, 0 } })
    )
    t:never(ball, "crush")
    local hit = t:expect(ball, "hit")
    t:near(hit.time * 180, bearings(s, 0.05, 2.55, 40, 0.025), math.deg(1e-4 / 2.4))
    t:wait(0.3)
    t:ok(s.on(door, s.position(ball)).z < -0.07)
    t:near(world:distance(ball, door), 0)
    t:equal(#t:events(ball, "hit"), 1)
    t:near(ball.velocity, vec())
  end)
end

for _, bounciness in ipairs { 1, 0.5 } do
  scene("a bat gives the speed of the point that hits: " .. bounciness, ROUND, function(t, s)
    local ball = s.spawn(
      s.mover("bounce", s.body(0.11), { position = { 0.8, 0, -0.3 }, bounciness = bounciness }),
      s.mover("push", s.box({ 0, -0.1, -0.05 }, { 1, 0.1, 0.05 }), { spin = { 0, 180, 0 } })
    )
    -- The ball's middle is 0.16 from the bat's middle plane, and this far along it.
    local along = math.sqrt(0.8 ^ 2 + 0.3 ^ 2 - 0.16 ^ 2)
    local bearing = math.deg(math.atan(0.3, 0.8) - math.atan(0.16, along))
    t:near(t:expect(ball, "hit").speed, math.pi * along)
    t:wait(0.1)
    t:near(s.velocity(ball), polar((1 + bounciness) * math.pi * along, bearing + 90), 0.005)
  end)
end

scene("a blade that draws away takes speed from a rebound", ROUND, function(t, s)
  -- At 0.05 s the paddle lies along X, and the ball reaches it 2 m out, where it moves at pi m/s.
  local ball = s.spawn(
    s.mover("bounce", s.body(0.1), { position = { 2, 0, 0.65 }, velocity = { 0, 0, -10 } }),
    s.mover("push", s.box({ 0, -1, -0.05 }, { 3, 1, 0.05 }), {
      rotation = { 0, -4.5, 0 },
      spin = { 0, 90, 0 },
    })
  )
  t:near(t:expect(ball, "hit").speed, 10 - math.pi)
  t:near(s.velocity(ball), { 0, 0, 10 - 2 * math.pi }, 0.005)
end)

for friction, gain in pairs { [0.1] = 1, [1] = math.pi } do
  scene("friction drags toward the speed of a turntable: " .. friction, ROUND, function(t, s)
    local form, half = s.body(0.1)
    local fields =
      { position = { 2, half + 0.26, 0 }, velocity = { 0, -5, 0 }, friction = friction }
    local ball = s.spawn(
      s.mover("bounce", form, fields),
      s.mover("push", s.box({ -4, -1, -4 }, { 4, 0, 4 }), { spin = { 0, 90, 0 } })
    )
    -- The normal speed changes by 10 m/s, and the table moves at pi m/s there.
    t:near(t:expect(ball, "hit").speed, 5)
    t:near(s.velocity(ball), { 0, 5, -gain })
  end)
end

scene("a one-way paddle shoves with its front and passes with its back", ALL, function(t, s)
  local function paddle(y, facing)
    local fields = { position = { 0, y, 0 }, spin = { 0, 180, 0 }, one_way = { 0, 0, facing } }
    return s.mover("push", s.box({ 0, -1, -0.025 }, { 3, 1, 0.025 }), fields)
  end
  local shoved, passed, front = s.spawn(
    s.mover("slide", s.body(0.1), { position = polar(2, 40) }),
    s.mover("slide", s.body(0.1), { position = polar(2, 40, 5) }),
    paddle(0, -1),
    paddle(5, 1)
  )
  t:never(passed, "hit")
  t:wait(0.5)
  t:ok(s.on(front, s.position(shoved)).z < -0.12)
  t:near(world:distance(shoved, front), 0)
  t:near(s.position(passed), polar(2, 40, 5))
end)

for _, movement in ipairs { "stop", "slide", "bounce", "walk" } do
  scene("a blocked door waits on its hinge: " .. movement, ALL, function(t, s)
    local door, guard = s.spawn(
      s.mover(movement, s.box({ 0, -1, -0.05 }, { 2, 1, 0.05 }), { spin = { 0, 90, 0 } }),
      s.static(s.body(0.4, 1.8), { position = polar(1.2, 70) })
    )
    local blocked = bearings(s, 0.4, 1.2, 70, 0.05)
    t:wait(1)
    t:near(s.position(door), vec())
    t:near(s.vec(door.forward), polar(1, blocked + 90), 0.001)
    guard:destroy()
    t:wait(0.5)
    t:near(s.vec(door.forward), polar(1, blocked + 135), 0.001)
  end)
end

scene("a spinning box stays where it is in a narrowing corridor", { "box" }, function(t, s)
  local box = s.spawn(
    s.mover("slide", shape.box(1), { spin = { 0, 90, 0 } }),
    s.static(s.box({ -20, -1, -1.55 }, { 20, 1, -0.55 })),
    s.static(s.box({ -20, -1, 0.55 }, { 20, 1, 1.55 }), { rotation = { 0, -1, 0 } })
  )
  t:wait(1)
  t:near(s.position(box), vec())
  t:near(box.velocity, vec())
end)

scene("a box does not lever itself off the floor", stage.FLAT, function(t, s)
  local box = s.spawn(s.walker(vec(), { movement = "slide", spin = { 0, 0, 90 } }), s.floor())
  t:wait(1)
  t:near(s.position(box), { 0, 0.9, 0 })
  t:near(box.up, { 0, 1, 0 })
end)

scene("turning that needs no room goes on while it slides", ALL, function(t, s)
  local fields = { movement = "slide", spin = { 0, 450, 0 }, velocity = { 3, 0, 0 } }
  local top = s.spawn(s.walker(vec(), fields), s.floor())
  t:wait(1)
  t:near(s.feet(top), { 3, 0, 0 })
  t:near(s.vec(top.forward), polar(1, 180))
end)
