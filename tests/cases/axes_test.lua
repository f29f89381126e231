-- Which way is up, and which way is shut: `walk_up` and `lock`.
local carom = require "carom"
local stage = require "stage"
local support = require "support"
local world, shape, vec = carom.world, carom.shape, carom.vec
local scene, ALL = stage.scene, stage.ALL

for _, radius in ipairs { 2, 10 } do
  scene(("a walker circles a planet of radius %d"):format(radius), ALL, function(t, s)
    local hero, planet = s.spawn(s.walker { 0, radius, 0 }, s.static(shape.sphere(radius)))
    local axis, turned, last = s.vec(vec(1, 0, 2):normalized()), 0, vec(0, 1, 0)
    local orbit = hero.position:distance(planet.position)
    hero:on("tick", function()
      local up = (hero.position - planet.position):normalized()
      turned, last = turned + up:angle(last), up
      hero.walk_up, hero.acceleration, hero.velocity = up, up * -20, axis:cross(up) * 5
      hero.rotation = carom.look(hero.velocity, up)
    end)
    t:always("it is on the ground", function() return hero.ground == planet end)
    t:wait(2 * math.pi * orbit / 5)
    t:near(turned, 360, 8)
    t:near((hero.position - planet.position):dot(axis), 0, 0.05)
    t:ok(#t:events(hero, "hit") <= 1)
  end)
end

scene(
  "a walker whose up is turned over lands on the ceiling, and jumps from it",
  ALL,
  function(t, s)
    local hero, ceiling =
      s.spawn(s.walker(vec()), s.static(s.box({ -9, 4, -9 }, { 9, 5, 9 })), s.floor())
    t:wait(0.1)
    hero.walk_up, hero.acceleration = { 0, -1, 0 }, -stage.GRAVITY
    t:expect(hero, "hit", { other = ceiling })
    t:equal({ hero.ground, hero.ground_normal }, { ceiling, vec(0, -1, 0) })
    local top = hero.position
    hero.velocity = { 0, -6, 0 }
    t:wait(0.3)
    t:near(hero.position - top, { 0, -0.9, 0 })
  end
)

local function random_vec(size)
  return vec(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5) * (2 * size)
end

for _, axis in ipairs { "x", "y", "z" } do
  carom.test("nothing moves an actor along its locked " .. axis, { seeds = 3 }, function(t)
    local forms = { shape.sphere(0.4), shape.box(0.7), shape.capsule(0.3, 1.2) }
    local function litter(fields)
      local place = { position = random_vec(4), rotation = random_vec(180) }
      return world:spawn(support.merge({ shape = forms[math.random(3)] }, place, fields))
    end
    world:spawn { shape = shape.mesh(support.box_mesh(vec(-5, -5, -5), vec(5, 5, 5))) }
    for i = 1, 12 do
      litter { scale = 2.5, surface_velocity = random_vec(i % 3), friction = 1 }
    end
    for _ = 1, 3 do
      local motion = { velocity = random_vec(1), spin = random_vec(90) }
      litter(support.merge({ type = "dynamic", movement = "push", scale = 3 }, motion))
    end
    local places = {}
    for i = 1, 15 do
      local actor = litter {
        type = "dynamic",
        lock = axis,
        movement = ({ "stop", "slide", "bounce", "walk", "push" })[i % 5 + 1],
        walk_up = axis == "y" and vec(1, 0.2, 0) or vec(0.1, 1, 0.1),
        acceleration = i % 5 < 4 and vec(-3, -9, -2) or nil,
        friction = 0.3,
        priority = i % 3,
      }
      places[actor] = actor.position[axis]
      world:every(0.25, function()
        local deed = math.random(5)
        if deed == 1 then actor:move(random_vec(1)) end
        if deed == 2 then actor:move_to(random_vec(4), 5) end
        if deed == 3 then actor:pose_to({ position = random_vec(4) }, 0.5) end
        if deed > 3 then actor.velocity = random_vec(6) end
      end)
    end
    t:always("each keeps its place to the bit", function()
      for actor, place in pairs(places) do
        t:equal(actor.position[axis], place, actor.movement)
      end
    end)
    t:wait(3)
    t:ok(#t:events(nil, "hit") > 20)
  end)
end

scene("a locked walker is stopped by a slanted wall, not led along it", ALL, function(t, s)
  local wall =
    s.static(s.box({ 0, 0, -9 }, { 1, 3, 9 }), { position = { 3, 0, 0 }, rotation = { 0, 30, 0 } })
  local hero = s.spawn(s.walker(vec(), { lock = "z" }), wall, s.floor())
  s.steer(hero, { 4, 0, 0 })
  t:wait(1)
  local stopped = hero.position
  t:wait(0.5)
  t:near(hero.position, stopped, 1e-6)
  t:near(s.feet(hero), { 2.45, 0, 0 }, 0.1)
  t:equal(s.feet(hero).z, 0)
end)

-- Each falls at 60 degrees toward the camera, and rises by `rise` a metre within the plane.
for _, rise in ipairs { 1e-5, 0.5, 2 } do
  scene(
    ("a locked walker feels only a bank's slope of %g in its plane"):format(rise),
    ALL,
    function(t, s)
      local corners = {}
      for i, spot in ipairs { { -9, -2 }, { -9, 2 }, { 9, -2 }, { 9, 2 } } do
        corners[i] = vec(spot[1], rise * spot[1] - math.sqrt(3) * spot[2], spot[2])
      end
      local bank = s.static(s.mesh(corners, { { 1, 2, 3 }, { 3, 2, 4 } }))
      local hero = s.spawn(s.walker({ 0, 1.6, 0 }, { lock = "z" }), bank)
      t:wait(0.5)
      local start = s.position(hero)
      s.steer(hero, { 4, 0, 0 })
      t:wait(0.5)
      local went = s.position(hero) - start
      if rise < 1 then
        t:near(went, { 2, 2 * rise, 0 }, 0.002)
      else
        t:ok(went.y < 0 and not hero.ground)
      end
    end
  )
end

scene("a locked walker passes a low edge that it only brushes", stage.ROUND, function(t, s)
  -- The tip of this sliver is 1.5 mm high, and 5 degrees to the side of the walker's lowest point.
  local tip = vec(1, 0.0015, 0.0322)
  local sliver = s.static(s.mesh({ tip, { 0.99, 0, 0.0322 }, { 1, 0, 0.05 } }, { { 1, 2, 3 } }))
  local hero = s.spawn(s.walker(vec(), { lock = "z", step_height = 0 }), sliver, s.floor())
  s.steer(hero, { 2, 0, 0 })
  t:wait(1)
  t:near(s.feet(hero), { 2, 0, 0 }, 0.002)
end)

scene("a locked bouncer rebounds within its plane, at its full speed", stage.ROUND, function(t, s)
  local wall =
    s.static(s.box({ 0, -9, -9 }, { 1, 9, 9 }), { position = { 3, 0, 0 }, rotation = { 0, 30, 0 } })
  local ball =
    s.spawn(s.mover("bounce", (s.body(0.4)), { lock = "z", velocity = { 5, 1, 0 } }), wall)
  t:wait(1)
  t:near(s.velocity(ball), { -5, 1, 0 })
end)

carom.test("a locked actor arrives at a goal off its plane, and a teleport moves it", function(t)
  local ball = support.ball { lock = "z", position = { 0, 0, 0.1 } }
  ball:move_to({ 3, 4, 7 }, 5)
  t:near(t:expect(ball, "arrive").time, 1)
  t:equal(ball.position, { 3, 4, 0.1 })
  ball.position, ball.velocity = { 0, 0, 2 }, { 0, 0, 1 }
  t:step()
  t:equal({ ball.position.z, ball.lock }, { 2, "z" })
  ball.lock = nil
  ball.velocity = { 0, 0, 60 }
  t:step()
  t:equal({ ball.position.z, ball.lock }, { 3 })
end)

carom.test("an axis that cannot apply is refused with the fix, and changes nothing", function(t)
  local hero = support.ball { movement = "walk", lock = "z" }
  t:fails(function() hero.walk_up = { 0, 0, -2 } end, 'walk_up is along the locked axis "z"')
  t:fails(function() hero.lock = "y" end, "lock another axis")
  t:fails(function() hero.walk_up = vec() end, "it must be a direction")
  t:fails(function() hero.lock = "Z" end, "did you mean 'z'?")
  t:fails(function() hero.lock = "depth" end, "The choices are 'x', 'y' and 'z'.")
  t:fails(function() support.ball { lock = "y" }.movement = "walk" end, "along the locked axis")
  t:equal({ hero.lock, hero.walk_up }, { "z", vec(0, 1, 0) })
end)
