-- Moving ground is ground, and a crush means that there was no room.
local carom = require "carom"
local stage = require "stage"
local world, shape, vec = carom.world, carom.shape, carom.vec
local scene, ALL = stage.scene, stage.ALL

local function slab(s) return s.box({ -15, -0.2, -15 }, { 15, 0, 15 }) end

local function crate(feet)
  local position = vec(feet) + { 0, 0.5, 0 }
  local fields = { type = "dynamic", movement = "walk", shape = shape.box(1), position = position }
  fields.acceleration = stage.GRAVITY
  return fields
end

for _, spin in ipairs { 5, -5 } do
  scene("a tilting one-way platform keeps its rider: " .. spin, ALL, function(t, s)
    local deck, rider =
      s.spawn(s.mover("push", slab(s), { one_way = { 0, 1, 0 } }), s.walker { 3, 0, 0 })
    t:step()
    deck.spin = s.turn { 0, 0, spin }
    t:always("it stands", function() return rider.ground == deck end)
    t:wait(2)
    t:near(world:distance(rider, deck), 0)
  end)
end

scene("a flat sole lands on a tilted one-way deck's edge", stage.FLAT, function(t, s)
  -- The deck rises to its edge at the origin. The walker descends more gently than that.
  local fields = { one_way = { 0, 1, 0 }, rotation = { 0, 0, 20 } }
  local deck = s.static(s.box({ -4, -0.2, -4 }, { 0, 0, 4 }), fields)
  local hero = s.spawn(s.walker({ 0.2, 0.002, 0 }, { velocity = { -2, 0, 0 } }), deck)
  t:wait(0.1)
  t:near(s.feet(hero), { 0, 0, 0 }, 0.002)
end)

scene("a gap that closes like scissors crushes, and shoots nothing out", ALL, function(t, s)
  local jaw = { position = { -0.6, 0, 0 }, rotation = { 0, 2, 0 }, velocity = { 1, 0, 0 } }
  local victim = s.spawn(
    s.mover("slide", (s.body(0.4))),
    s.mover("push", s.box({ -1, -2, -9 }, { 0, 2, 9 }), jaw),
    s.static(s.box({ 0.4, -2, -9 }, { 2, 2, 9 }))
  )
  t:expect(victim, "crush")
  t:wait(0.1)
  t:near(s.position(victim), vec(), 0.01)
end)

scene("an idle walker keeps its spot on a turntable", ALL, function(t, s)
  local deck, rider = s.spawn(s.mover("push", slab(s)), s.walker { 5, 0, 1 })
  t:step()
  deck.spin, deck.velocity = s.turn { 0, 140, 0 }, s.vec { 2, 1, 0 }
  t:always("it is on its spot", function() t:near(s.on(deck, s.feet(rider)), { 5, 0, 1 }) end)
  t:wait(5)
  t:near(rider.velocity, vec())
end)

scene("an idle walker does not creep on a deck that rocks", ALL, function(t, s)
  local deck, rider = s.spawn(s.mover("push", slab(s)), s.walker { 4, 0, 1 })
  t:step()
  t:always("it stands", function() return rider.ground == deck end)
  for _, spin in ipairs { 30, -30, -30, 30, 30, -30 } do
    deck.spin = s.turn { 0, 0, spin }
    t:wait(0.5)
  end
  t:near(s.feet(rider), { 4, 0, 1 })
end)

for _, velocity in ipairs { vec(-2.1, 0, 0), vec(40, 0, -9), vec(1, 4, 0), vec(0, -3, 2) } do
  local function on_deck(name, run)
    scene(("%s at %s"):format(name, velocity), ALL, function(t, s)
      -- Spawns a deck with a block on it, as one actor or two, and a walker; then sets them going.
      run(t, s, function(block, apart)
        local deck, hero, other = s.spawn(
          s.mover("push", apart and slab(s) or s.compound(slab(s), block)),
          s.walker(vec()),
          s.mover("push", apart and block or nil)
        )
        t:step()
        deck.velocity, other.velocity = s.vec(velocity), s.vec(velocity)
        return hero, function() return s.on(deck, s.feet(hero)) end
      end)
    end)
  end

  for _, apart in ipairs { false, true } do
    local name = apart and "a step that moves with the deck is climbed"
      or "a deck's step is climbed"
    on_deck(name, function(t, s, board)
      local hero, feet = board(s.box({ 1, 0, -5 }, { 11, 0.2, 5 }), apart)
      s.steer(hero, { 2, 0, 0 })
      t:wait(2)
      t:near(feet().y, 0.2)
      -- No rule says how much of one stride a step may cost.
      t:near(feet(), { 4, 0.2, 0 }, 0.02)
    end)
  end

  on_deck("a walker slides along a deck's wall", function(t, s, board)
    local hero, feet = board(s.box({ 1, 0, -9 }, { 2, 3, 9 }))
    s.steer(hero, { 2, 0, 1 })
    t:near(t:expect(hero, "hit").speed, 2)
    t:wait(2 + 1 / world.tick_rate - world.time - 1e-9)
    t:near(feet(), { 0.6, 0, 2 })
  end)

  on_deck("a jump on a deck lands where it began", function(t, s, board)
    local hero, feet = board(s.box({ 9, 0, -1 }, { 10, 1, 1 }))
    t:step(2)
    hero.velocity = { 0, 6, 0 }
    t:wait(0.3)
    t:near(feet(), { 0, 0.9, 0 })
    t:wait(0.5)
    t:near(feet(), vec())
  end)
end

scene("a deck slips from under a slider without friction", ALL, function(t, s)
  local puck = s.spawn(
    s.walker(vec(), { movement = "slide" }),
    s.mover("push", slab(s), { velocity = { 3, 0, 0 }, spin = { 0, 40, 0 } })
  )
  t:wait(1)
  t:near(s.feet(puck), vec())
end)

for _, velocity in ipairs { vec(1, 0, 0), vec(-6, 2, 3), vec(2, -2, 0) } do
  scene(("a stack rides a lift at %s"):format(velocity), ALL, function(t, s)
    local lift, _, top, hero =
      s.spawn(s.mover("push", slab(s)), crate(vec()), crate { 0.2, 1, 0 }, s.walker { 0.3, 2, 0 })
    t:wait(0.1)
    lift.velocity = s.vec(velocity)
    t:wait(2)
    t:near(s.feet(hero), velocity * 2 + { 0.3, 2, 0 })
    t:equal(hero.ground, top)
  end)
end

scene("a stack rides a turntable", ALL, function(t, s)
  local deck, _, hero = s.spawn(s.mover("push", slab(s)), crate { 3, 0, 0 }, s.walker { 3, 1, 0 })
  t:wait(0.1)
  deck.spin = s.turn { 0, 90, 0 }
  t:wait(2)
  t:near(s.feet(hero), { -3, 1, 0 })
end)

scene("the rider of a shoved crate goes with it", ALL, function(t, s)
  local hero = s.spawn(
    s.walker { 0, 1, 0 },
    crate(vec()),
    s.floor(),
    s.mover("push", s.box({ -2, 0.1, -5 }, { -1.03, 0.8, 5 }), { velocity = { 2, 0, 0 } })
  )
  t:wait(2)
  t:near(s.feet(hero), { 4 - 0.53, 1, 0 })
end)

-- Its face starts at x = -2.5, and moves at 2 m/s.
local function ram(s)
  return s.mover("push", s.box({ -3.5, -1, -5 }, { -2.5, 9, 5 }), { velocity = { 2, 0, 0 } })
end

for _, height in ipairs { 0.02, 0.28 } do
  scene("a shoved walker goes up a kerb of " .. height, ALL, function(t, s)
    local kerb = s.static(s.box({ 0, 0, -50 }, { 20, height, 50 }))
    local hero = s.spawn(s.walker { -1.5, 0, 0 }, s.floor(), kerb, ram(s))
    t:never(hero, "crush")
    t:wait(3)
    t:near(s.feet(hero), { 3.9, height, 0 })
  end)
end

scene("a shoved walker keeps its ground down a step", ALL, function(t, s)
  local terrace = s.static(s.box({ -20, 0, -50 }, { 0, 0.25, 50 }))
  local hero = s.spawn(s.walker { -1.5, 0.25, 0 }, s.floor(), terrace, ram(s))
  t:step()
  t:always("it stands", function() return hero.ground ~= nil end)
  t:wait(3 - 1 / world.tick_rate - 1e-9)
  t:near(s.feet(hero), { 3.9, 0, 0 })
end)

scene("a shoved walker goes up a slope", ALL, function(t, s)
  local ramp = s.static(s.box({ 0, -1, -50 }, { 20, 0, 50 }), { rotation = { 0, 0, 30 } })
  local hero, slope = s.spawn(s.walker { -1.5, 0, 0 }, ramp, s.floor(), ram(s))
  t:never(hero, "crush")
  t:wait(3)
  t:near(s.feet(hero):with { y = 0 }, { 3.9, 0, 0 })
  t:equal(hero.ground, slope)
end)

scene("a walker that is shoved at a wall is crushed as the room runs out", ALL, function(t, s)
  local wall = s.static(s.box({ 0.03, 0, -50 }, { 20, 3, 50 }))
  local hero = s.spawn(s.walker { -1.5, 0, 0 }, s.floor(), wall, ram(s))
  t:near(t:expect(hero, "crush").time, (2.53 - 0.8) / 2, 1e-4)
  t:near(s.feet(hero), { -0.37, 0, 0 })
end)

scene("a huddle is not crushed on an open floor", ALL, function(t, s)
  local all = {
    s.mover("push", s.box({ -1.5, 0, -5 }, { -0.5, 3, 5 }), { velocity = { 3, 0, 0 } }),
    s.floor(),
  }
  for x, z in ipairs { 0, -0.3, -0.3, -0.2, 0.2, 0, 0.35, -0.1 } do
    all[x + 2] = s.walker({ x, 0, z }, { movement = "slide" })
  end
  all = { s.spawn(table.unpack(all)) }
  t:never(all[1], "crush")
  t:wait(3)
  for i = 3, #all do
    t:ok(s.position(all[i]).x > 8.9 - 0.002)
  end
end)

scene("a slanted ram squeezes a body along a wall", ALL, function(t, s)
  local hero = s.spawn(
    s.walker { 0, 0, 0 },
    s.floor(),
    s.static(s.box({ 0.4, 0, -50 }, { 1, 3, 50 })),
    s.mover("push", s.box({ -2, 0, -20 }, { -1, 3, 20 }), {
      rotation = { 0, 30, 0 },
      velocity = { 2, 0, 0 },
    })
  )
  t:never(hero, "crush")
  t:wait(2)
  t:near(s.feet(hero).x, 0)
  -- The ram's face has come 3.2 m past the body, and the wedge opens at 30 degrees toward -Z.
  t:ok(s.feet(hero).z < -3.2 / math.tan(math.rad(30)))
end)

for _, height in ipairs { 0.02, 0.2 } do
  local function kerb(s) return s.static(s.box({ 1.4, 0, -50 }, { 20, height, 50 })) end

  scene("a shoved row goes up a kerb of " .. height, { "box" }, function(t, s)
    local rear, front, pusher =
      s.spawn(s.walker { -1.5, 0, 0 }, s.walker { -0.5, 0, 0 }, ram(s), s.floor(), kerb(s))
    t:never(pusher, "crush")
    t:wait(3)
    t:near(s.feet(rear), { 3.9, height, 0 })
    t:near(s.feet(front), { 4.7, height, 0 })
  end)

  scene("a shoved crate takes its rider up a kerb of " .. height, { "capsule" }, function(t, s)
    local low =
      s.mover("push", s.box({ -3.5, 0.3, -5 }, { -2.5, 0.8, 5 }), { velocity = { 2, 0, 0 } })
    local box, rider, pusher =
      s.spawn(crate { -1.5, 0, 0 }, s.walker { -1.5, 1, 0 }, low, s.floor(), kerb(s))
    t:never(pusher, "crush")
    t:wait(3)
    t:near(s.feet(box), { 4, height, 0 })
    t:near(s.feet(rider), { 4, 1 + height, 0 })
  end)
end

scene("a rider falls when a walker goes from under it", { "box", "capsule" }, function(t, s)
  local box, rider = s.spawn(crate { 0, 0, 0 }, s.walker { 0, 1, 0 }, s.floor())
  s.steer(box, { 2, 0, 0 })
  t:wait(1.5)
  t:near(s.feet(rider).y, 0)
end)

for _, speed in ipairs { -3, 40 } do
  scene("walkers do not push each other on a deck at " .. speed, { "box" }, function(t, s)
    local deck, a, b = s.spawn(s.mover("push", slab(s)), s.walker { 0, 0, 0 }, s.walker { 4, 0, 0 })
    t:step()
    deck.velocity = s.vec { speed, 0, 0 }
    s.steer(a, { 2, 0, 0 })
    s.steer(b, { -2, 0, 0 })
    t:wait(2)
    t:near((s.position(a) - s.position(deck)).x, 1.6)
    t:near((s.position(b) - s.position(deck)).x, 2.4)
  end)
end

scene("move_to keeps its course across a moving deck", { "capsule" }, function(t, s)
  local _, hero =
    s.spawn(s.mover("push", slab(s), { velocity = { 3, 0, 0 } }), s.walker { 0, 0, 0 })
  t:step()
  local start = world.time
  hero:move_to(hero.position + { 0, 0, 4 }, 5)
  t:near(t:expect(hero, "arrive").time - start, 1, 1e-4)
end)
