-- Walkers that share a deck, on each other or side by side, keep their spots as one alone does.
local carom = require "carom"
local stage = require "stage"
local support = require "support"
local shape, vec = carom.shape, carom.vec
local scene, ALL, FLAT = stage.scene, stage.ALL, stage.FLAT

local function deck(s, slope)
  return s.mover("push", s.box({ -15, -0.2, -15 }, { 15, 0, 15 }), { rotation = { 0, 0, slope } })
end

local function crate(s, feet, fields)
  local placed = { position = vec(feet) + { 0, 0.5, 0 }, acceleration = stage.GRAVITY }
  return s.mover("walk", shape.box { 0.8, 1, 0.8 }, support.merge(placed, fields or {}))
end

-- Lets them settle, plays `ride`, and checks that each is where it was, as seen from `base`.
local function keep_their_spots(t, s, base, riders, ride)
  t:wait(0.6)
  local spots = {}
  for i, rider in ipairs(riders) do
    spots[i] = s.position(rider) - s.position(base)
  end
  ride()
  for i, rider in ipairs(riders) do
    t:near(s.position(rider) - s.position(base), spots[i], 0.001)
  end
end

local JOLTS = { vec(0, 2, 0), vec(3, 0.5, -1), vec(-1, -2.5, -4), vec(-2, 1, 1) }

local function jolt(t, s, lift, acceleration)
  lift.acceleration = s.vec(acceleration)
  for _, velocity in ipairs(JOLTS) do
    lift.velocity = s.vec(velocity)
    t:wait(0.2)
  end
end

for _, acceleration in ipairs { vec(), vec(6, -5, 3) } do
  scene(("a stack rides a sloping lift that gains %s"):format(acceleration), ALL, function(t, s)
    local lift, hero, middle, top =
      s.spawn(deck(s, 20), s.walker { 0, 0.2, 0 }, crate(s, { 0, 2.1, 0 }), crate(s, { 0, 3.2, 0 }))
    keep_their_spots(
      t,
      s,
      lift,
      { hero, middle, top },
      function() jolt(t, s, lift, acceleration) end
    )
  end)

  scene(("a row of stacks rides a lift that gains %s"):format(acceleration), FLAT, function(t, s)
    local all = { deck(s, 0) }
    for i = 0, 5 do
      table.insert(all, s.walker { 0.800006 * i, 0.01, 0 })
      table.insert(all, crate(s, { 0.800006 * i, 1.9, 0 }))
    end
    local riders = { s.spawn(table.unpack(all)) }
    local lift = table.remove(riders, 1)
    keep_their_spots(t, s, lift, riders, function() jolt(t, s, lift, acceleration) end)
  end)
end

scene("a walker under a loose load rides a sloping lift", FLAT, function(t, s)
  local lift, hero, load =
    s.spawn(deck(s, 25), s.walker { 0, 0.2, 0 }, crate(s, { 0, 2.1, 0 }, { movement = "slide" }))
  keep_their_spots(t, s, lift, { hero, load }, function()
    lift.velocity = { 0, 2, 0 }
    t:wait(1)
  end)
end)

for name, spin in pairs { seesaw = vec(0, 0, 20), ["sloping turntable"] = vec(0, 150, 0) } do
  scene("a stack rides a " .. name .. " to and fro", ALL, function(t, s)
    local board, hero, top =
      s.spawn(deck(s, spin.y > 0 and 15 or 0), s.walker { 2, 0.7, 0 }, crate(s, { 2, 2.6, 0 }))
    keep_their_spots(t, s, board, { hero, top }, function()
      for _, sense in ipairs { 1, -1, -1, 1 } do
        board.spin = s.turn(spin * sense)
        t:wait(0.5)
      end
    end)
  end)
end

-- The deck's slope shoves it toward the crate, while the deck takes both the other way.
scene("a walker steps onto a crate that rides its deck", ALL, function(t, s)
  local step = { shape = shape.box { 2, 0.2, 2 }, position = { 2.003, 0.2, 0 } }
  local lift, hero, low = s.spawn(deck(s, -2), s.walker { 0, 0.1, 0 }, crate(s, vec(), step))
  t:wait(0.5)
  lift.velocity = s.vec { -9, 12, -6 }
  t:wait(0.1)
  s.steer(hero, vec(2, 0, 0))
  t:wait(1)
  t:equal(hero.ground, low)
  t:near((s.position(hero) - s.position(lift)).x, 2, 0.002)
  t:near((s.position(low) - s.position(lift)).x, 2.003)
end)
