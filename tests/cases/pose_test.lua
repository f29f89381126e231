-- Keyframes and hinges: `pose_to`, children that push, and arriving within a distance.
local carom = require "carom"
local stage = require "stage"
local support = require "support"
local world, shape, vec, quat = carom.world, carom.shape, carom.vec, carom.quat
local scene, ALL, polar = stage.scene, stage.ALL, stage.polar

local function yaw(s, degrees) return s.turn { 0, degrees, 0 } end

-- Each rig is a blade that reaches from 0.3 to 1.5 m out, and the actor that is posed to swing it.
local rigs = {}

function rigs.hand(s, blade, start)
  local hand = s.spawn(s.mover("slide", nil, { rotation = { 0, start, 0 } }))
  return hand, s.spawn { parent = hand, shape = blade }, "overlap_begin"
end

function rigs.child(s, blade, start)
  local hero = s.spawn(s.mover "walk")
  local sword = s.spawn { parent = hero, shape = blade, rotation = { 0, start, 0 } }
  return sword, sword, "overlap_begin"
end

function rigs.solid(s, blade, start)
  local sword = s.spawn(s.mover("slide", blade, { rotation = { 0, start, 0 } }))
  return sword, sword, "hit"
end

for name, rig in pairs(rigs) do
  scene("a five-tick swing meets a 2 cm post from every angle: " .. name, { "box" }, function(t, s)
    local post = s.spawn(s.static(shape.cylinder(0.01, 2), { position = polar(1.2, 0) }))
    local blade = s.box({ 0.3, -0.01, -0.005 }, { 1.5, 0.01, 0.005 })
    for start = -148, -2, 7.3 do
      local posed, sword, kind = rig(s, blade, start)
      local began = world.time
      for key = 1, 5 do
        posed:pose_to { rotation = yaw(s, start + 30 * key) }
        t:step()
      end
      local met = t:events(sword, kind, { other = post })
      t:equal(#met, 1, start)
      -- The two half widths take up 0.72 degrees.
      t:near((met[1].time - began) * world.tick_rate * 30, -start - 0.716, 0.02)
      local root = posed.parent or posed
      root:destroy()
    end
  end)
end

scene(
  "one pose swings a sword through a post while its owner runs and turns",
  { "box" },
  function(t, s)
    local seconds = 5 / world.tick_rate
    for start = 0, 350, 17 do
      local hero = s.spawn(s.mover("walk", nil, { velocity = { 6, 0, 0 }, spin = { 0, 100, 0 } }))
      local blade = s.box({ 0.3, -0.01, -0.005 }, { 1.5, 0.01, 0.005 })
      local midway = polar(1, start + 80 + 50 * seconds) + { 3 * seconds, 0, 0 }
      local sword, post = s.spawn(
        { parent = hero, shape = blade, rotation = { 0, start, 0 } },
        s.static(shape.cylinder(0.01, 2), { position = midway })
      )
      sword:pose_to({ rotation = yaw(s, start + 160) }, seconds)
      t:step(5)
      t:equal({ #t:events(sword, "overlap_begin"), #t:events(sword, "arrive") }, { 1, 1 }, start)
      hero:destroy()
      post:destroy()
    end
  end
)

scene("a pose takes its time, ends exactly, and arrives once", { "box" }, function(t, s)
  local box = s.spawn(s.mover("push", shape.box(1)))
  local goal, turn = s.point { 3, 1, 0.1 }, quat({ 1, 2, 3 }, 170)
  box:pose_to({ position = goal, rotation = turn }, 0.41)
  t:wait(0.2)
  t:near(s.position(box), vec(3, 1, 0.1) * (0.2 / 0.41), 1e-7)
  t:near(box.forward, quat():slerp(turn, 0.2 / 0.41) * vec(0, 0, -1), 1e-9)
  t:near(t:expect(box, "arrive").time, 0.41, 1e-9)
  t:wait(0.2)
  t:equal({ box.position, box.rotation, box.velocity, box.spin }, { goal, turn, vec(), vec() })
  t:equal(#t:events(box), 1)
end)

scene("a platform that is posed each tick carries its rider exactly", ALL, function(t, s)
  local deck, rider =
    s.spawn(s.mover("push", s.box({ -3, -0.2, -3 }, { 3, 0, 3 })), s.walker { 2, 0, 1 })
  t:step()
  deck:on("tick", function(_, dt)
    local time = world.time + dt - 1 / world.tick_rate
    local place = vec(4 * math.sin(2 * time), 2 * math.sin(3 * time), time * time)
    deck:pose_to { position = s.point(place), rotation = yaw(s, 100 * math.sin(time)) }
  end)
  t:never(rider, "hit")
  t:always("it is on its spot", function()
    t:equal(rider.ground, deck)
    t:near(s.on(deck, s.feet(rider)), { 2, 0, 1 }, 1e-4)
  end)
  t:wait(3)
end)

scene("a blocked pose stops at the wall", ALL, function(t, s)
  local body, wall =
    s.spawn(s.mover("slide", (s.body(0.4))), s.static(s.box({ 2, -5, -5 }, { 2.01, 5, 5 })))
  body:pose_to { position = s.point { 50, 0, 0 } }
  t:expect(body, "hit", { other = wall })
  t:never(body, "arrive")
  t:step(3)
  t:near(s.position(body), { 1.6, 0, 0 })
end)

local function hinged_leaf(s, root)
  local frame = s.spawn(root)
  local leaf =
    s.spawn { parent = frame, movement = "push", shape = s.box({ 0, 0, -0.05 }, { 2, 2.2, 0.05 }) }
  return frame, leaf
end

scene("a shut leaf blocks a walker and a ray", ALL, function(t, s)
  local _, leaf = hinged_leaf(s, {})
  local hero = s.spawn(s.walker { 1, 0, 2 }, s.floor())
  s.steer(hero, { 0, 0, -4 })
  t:near(t:expect(hero, "hit", { other = leaf }).normal, { 0, 0, 1 })
  t:wait(0.5)
  t:near(s.feet(hero), { 1, 0, 0.45 })
  t:equal(world:raycast(s.point { 1, 1, -3 }, s.point { 1, 1, 3 }).actor, leaf)
  t:equal(t:events(leaf, "overlap_begin"), {})
end)

for _, posed in ipairs { "leaf", "hinge" } do
  scene(
    "a leaf shoves a walker out of its way when it is turned by its " .. posed,
    ALL,
    function(t, s)
      local hinge, leaf = hinged_leaf(s, posed == "hinge" and s.mover "push" or {})
      local hero = s.spawn(s.walker { 1.2, 0, -0.8 }, s.floor())
      local turned = posed == "hinge" and hinge or leaf
      turned:pose_to({ rotation = yaw(s, 100) }, 0.5)
      t:never(hero, "crush")
      t:always("never inside", function() return world:distance(hero, leaf) > -1e-4 end)
      t:expect(hero, "hit", { other = leaf })
      t:expect(turned, "arrive")
      t:ok(s.feet(hero):distance { 1.2, 0, -0.8 } > 0.5)
      t:near(s.feet(hero).y, 0)
    end
  )
end

scene("a leaf crushes a walker in a corner", ALL, function(t, s)
  local _, leaf = hinged_leaf(s, {})
  local hero = s.spawn(
    s.walker { 0.6, 0, -1 },
    s.static(s.box({ -1, 0, -5 }, { -0.05, 3, 0 })),
    s.static(s.box({ -1, 0, -3 }, { 5, 3, -2.05 })),
    s.floor()
  )
  leaf:pose_to({ rotation = yaw(s, 90) }, 1)
  t:expect(hero, "crush", { other = leaf })
end)

scene("a seat that hangs from a wheel carries its rider", ALL, function(t, s)
  local wheel = s.spawn(s.mover "push")
  local seat, rider = s.spawn({
    parent = wheel,
    movement = "push",
    shape = s.box({ -1, -0.1, -1 }, { 1, 0, 1 }),
    position = { 4, 0, 0 },
  }, s.walker { 4.3, 0, 0 })
  t:step()
  wheel.spin, seat.spin = s.turn { 0, 0, 60 }, s.turn { 0, 0, -60 }
  t:always("it is on its spot", function() t:near(s.on(seat, s.feet(rider)), { 0.3, 0, 0 }) end)
  t:wait(6)
end)

carom.test("a cast sees a trigger child only if it blocks the cast's layer by name", function(t)
  local enemy = world:spawn { type = "dynamic", movement = "walk" }
  local zone = { shot = "block", others = "ignore" }
  local head = support.crate { parent = enemy, collision = zone }
  support.crate { parent = enemy, position = { -2, 0, 0 } }
  local mesh = shape.mesh(support.box_mesh({ -5, -1, -1 }, { -4, 1, 1 }))
  world:spawn { parent = enemy, shape = mesh, collision = { others = "block" } }
  local from, to = vec(-9, 0, 0), vec(9, 0, 0)
  t:equal(world:raycast(from, to, { as = "shot" }).actor, head)
  t:equal(world:sweep(shape.sphere(0.1), from, to, { as = "shot" }).actor, head)
  t:equal({ world:raycast(from, to), head.collision }, { nil, zone })
  local bullet = support.ball { layer = "shot", position = from, velocity = { 60, 0, 0 } }
  t:never(bullet, "hit")
  t:expect(bullet, "overlap_begin", { other = head })
end)

carom.test("a child pusher needs a root that nothing stops", function(t)
  local hero, frame = world:spawn { type = "dynamic", movement = "walk" }, world:spawn()
  local fix = 'give the root movement = "push" or make it static'
  t:fails(function() support.crate { parent = hero, movement = "push" } end, fix)
  local shield = support.crate { parent = world:spawn { parent = hero } }
  t:fails(function() shield.movement = "push" end, fix)
  local leaf = support.crate { parent = frame, movement = "push" }
  t:fails(function() leaf.parent = hero end, fix)
  t:fails(function() frame.parent = hero end, fix)
  t:fails(function() frame.type = "dynamic" end, fix)
  t:equal(
    { shield.movement, leaf.parent, frame.type, #world:actors() },
    { "slide", frame, "static", 5 }
  )
end)

scene("move_to arrives once it is within a distance, of a goal that is taken", ALL, function(t, s)
  local hero = s.spawn(s.walker(vec()), s.walker { 6, 0, 0 }, s.floor())
  hero:move_to(hero.position + s.vec { 6, 0, 0 }, 4, { within = 1.5 })
  t:near(t:expect(hero, "arrive").time, 4.5 / 4, 1e-6)
  t:wait(0.2)
  t:near(s.feet(hero), { 4.5, 0, 0 })
  hero:move_to(hero.position + s.vec { 1, 0, 0 }, 4, { within = 1.5 })
  t:expect(hero, "arrive", { within = 1 / world.tick_rate })
  t:near(s.feet(hero), { 4.5, 0, 0 })
end)

carom.test("a bad goal is refused with the cause", function(t)
  local ball, zero = support.ball(), vec()
  t:fails(function() ball:pose_to(zero) end, "the pose must be a table such as { position")
  t:fails(function() ball:pose_to { 1, 2, 3 } end, "as in { position = ... }")
  t:fails(function() ball:pose_to {} end, "needs a position, a rotation or both")
  t:fails(function() ball:pose_to { scale = 2 } end, "The choices are 'position' and 'rotation'")
  t:fails(function() ball:pose_to({ position = zero }, -1) end, "seconds is -1")
  t:fails(function() support.crate():pose_to { position = zero } end, "dynamic")
  t:fails(function() ball:move_to(zero, 1, { within = -1 }) end, "within is -1")
  t:fails(function() ball:move_to(zero, 1, 2) end, "move_to options must be a table")
  t:step()
  t:equal(t:events(ball, "arrive"), {})
end)

carom.test("a new parent ends a pose, and its motion", function(t)
  local child = world:spawn { parent = world:spawn { position = { 10, 0, 0 } } }
  child:pose_to({ position = { 6, 0, 0 } }, 1)
  t:wait(0.5)
  child.parent = nil
  t:wait(1)
  t:near(child.position, { 13, 0, 0 })
end)

carom.test("an arrival does not undo a shove that starts from rest", function(t)
  local ball = support.ball { shape = shape.sphere(0.5) }
  local wall = world:spawn {
    type = "dynamic",
    movement = "push",
    shape = shape.box { 1, 9, 9 },
    position = { -1.000005, 0, 0 },
    acceleration = { 20, 0, 0 },
  }
  ball:pose_to({ position = { 0, 0, 0.05 } }, 1 / 60)
  t:step()
  t:near(ball.position.x, 10 / 60 ^ 2, 1e-5)
  t:equal(t:events(ball, "arrive"), {})
  t:ok(world:distance(ball, wall) >= 0)
end)
