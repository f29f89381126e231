-- What a surface is made of and how it moves: materials, movement tables and conveyors.
local carom = require "carom"
local stage = require "stage"
local support = require "support"
local world, shape, vec = carom.world, carom.shape, carom.vec
local scene, ALL = stage.scene, stage.ALL

local function tile(s, x, material)
  return { shape = s.box({ x - 1, -1, -1 }, { x + 1, 0, 1 }), material = material }
end

scene("a walker knows the material underfoot, the part's before the actor's", ALL, function(t, s)
  local path = shape.compound { tile(s, 0, "grass"), tile(s, 2), tile(s, 4, "metal") }
  local hero = s.spawn(s.walker { 0, 0.1, 0 }, s.static(path, { material = "dirt" }), tile(s, 6))
  t:equal(hero.ground_material, nil)
  t:equal(t:expect(hero, "hit").material, "grass")
  t:equal(hero:contacts()[1].material, "grass")
  s.steer(hero, { 2, 0, 0 })
  for _, material in ipairs { "dirt", "metal", false } do
    t:wait(1)
    t:equal(hero.ground_material or false, material)
  end
end)

carom.test("each side of a hit has the other's material and triangle, and its own", function(t)
  local corners = { { -9, 0, -9 }, { 9, 0, -9 }, { 9, 0, 9 }, { -9, 0, 9 } }
  local sheet = shape.mesh { vertices = corners, triangles = { { 1, 2, 3 }, { 1, 3, 4 } } }
  local floor = world:spawn { shape = sheet, material = "tin" }
  local ball = support.ball { position = { -3, 1, 3 }, acceleration = { 0, -9 }, material = "felt" }
  local function surfaces(e) return { e.material, e.triangle, e.own_material, e.own_triangle } end
  local hit = t:expect(ball, "hit")
  t:equal(surfaces(hit), { "tin", 2, "felt" })
  t:equal(surfaces(t:events(floor, "hit")[1]), { "felt", nil, "tin", 2 })
  t:equal(surfaces(ball:contacts()[1]), { "tin", 2 })
  t:equal(surfaces(world:raycast({ 3, 1, -3 }, { 3, -1, -3 })), { "tin", 1 })
  floor.material, ball.position = "ice", { 3, 1, -3 }
  t:equal(surfaces(ball:move({ 0, -5 })[1]), { "ice", 1, "felt" })
  t:step()
  ball:destroy()
  t:step()
  floor:destroy()
  t:step()
  collectgarbage()
  t:equal({ hit.material, ball.ground_material, floor.material }, { "tin", "ice", "ice" })
end)

-- What the table below makes of a wall with these fields.
local walls = {
  { { material = "metal" }, vec(-6, 0, 1) },
  { { layer = "glass" }, vec(0, 0, 1) },
  { { material = "metal", layer = "glass" }, vec(-6, 0, 1) },
  { { material = "wood", layer = "glass" }, vec(0, 0, 1) },
  { { material = "wood" }, vec() },
}
for number, wall in ipairs(walls) do
  scene(
    "a movement table goes by material, then layer: " .. number,
    { "sphere", "box" },
    function(t, s)
      local movement = { metal = "bounce", glass = "slide", others = "stop" }
      local shot = s.spawn(
        s.mover(movement, (s.body(0.1)), { velocity = { 6, 0, 1 } }),
        s.static(s.box({ 2, -5, -5 }, { 3, 5, 5 }), wall[1])
      )
      t:wait(1)
      t:near(s.velocity(shot), wall[2])
      t:equal(#t:events(shot, "hit"), 1)
    end
  )
end

scene("a shot bounces off one part and stops at another, within a tick", stage.ROUND, function(t, s)
  local room = shape.compound {
    { shape = s.box({ 1, -5, -5 }, { 2, 5, 5 }), material = "metal" },
    { shape = s.box({ -2, -5, -5 }, { -1, 5, 5 }), material = "wood" },
  }
  local movement = { metal = "bounce", others = "stop" }
  local shot =
    s.spawn(s.mover(movement, (s.body(0.1)), { velocity = { 2000, 0, 0 } }), s.static(room))
  t:step()
  t:equal({ t:events(shot)[1].material, t:events(shot)[2].material }, { "metal", "wood" })
  t:near(s.position(shot), { -0.9, 0, 0 })
end)

carom.test("a movement table reads back, uses up no layer, and gives way to a word", function(t)
  local rules = {}
  for i = 1, 200 do
    rules["material" .. i] = "bounce"
  end
  local ball = support.ball { movement = rules, velocity = { 6, 0, 1 } }
  t:equal(ball.movement, rules)
  support.crate { position = { 2, 0, 0 }, material = "material7" }
  ball.movement = "stop"
  t:expect(ball, "hit")
  t:equal({ ball.movement, ball.velocity }, { "stop", vec() })
  ball.movement = {}
  ball.movement = "walk"
  t:equal(ball.movement, "walk")
end)

carom.test("a bad movement table is refused with the fix, and changes nothing", function(t)
  local ball = support.ball { movement = { ice = "slide" } }
  local function refused(movement, text)
    t:fails(function() ball.movement = movement end, text)
  end
  refused(
    { floor = "walk" },
    "movement.floor is 'walk', but a table holds only 'stop', 'slide' and"
  )
  refused({ others = "push" }, "write movement = 'push' on its own")
  refused({ metal = "bonuce" }, "did you mean 'bounce'?")
  refused({ "bounce" }, "movement's keys must be materials or layers")
  t:fails(function() ball.material = 5 end, "material must be a string")
  t:equal(ball.movement, { ice = "slide" })
end)

local function belt(s, fields)
  local form = s.box({ -20, -1, -20 }, { 20, 0, 20 })
  return s.static(form, support.merge({ surface_velocity = { 3, 0, 0 } }, fields or {}))
end

scene("a static belt carries a walker, on top of its own pace", ALL, function(t, s)
  local hero, ground = s.spawn(s.walker(vec()), belt(s))
  t:step()
  local start = s.feet(hero)
  t:wait(1)
  t:near(s.feet(hero) - start, { 3, 0, 0 })
  t:near(s.vec(hero.carried_velocity), { 3, 0, 0 })
  t:near(hero.velocity, vec())
  s.steer(hero, { -3, 0, 1 })
  t:wait(1)
  t:near(s.feet(hero) - start, { 3, 0, 1 })
  t:equal(s.position(ground), vec())
end)

scene("a belt's velocity turns with it, and can start under an idle rider", ALL, function(t, s)
  local hero, ground =
    s.spawn(s.walker(vec()), belt(s, { rotation = { 0, 90, 0 }, surface_velocity = vec() }))
  t:wait(0.5)
  ground.surface_velocity = s.vec { 2, 0, 0 }
  t:wait(1)
  t:near(s.feet(hero), { 0, 0, -2 })
  ground.surface_velocity = vec()
  t:wait(0.5)
  t:near(s.feet(hero), { 0, 0, -2 })
end)

scene("a sloping belt of triangles carries its rider up", ALL, function(t, s)
  local slope = { shape = s.mesh_box({ -9, -1, -5 }, { 9, 0, 5 }), rotation = { 0, 0, 20 } }
  local hero, ground = s.spawn(s.walker { 0, 0.5, 0 }, belt(s, slope))
  t:wait(0.5)
  local start = s.position(hero)
  t:always("it stands", function() return hero.ground == ground end)
  t:wait(1)
  t:near(s.position(hero) - start, carom.quat({ 0, 0, 1 }, 20) * vec(3, 0, 0))
end)

scene("a belt drags a slider by its friction alone", ALL, function(t, s)
  local rough, smooth = s.spawn(
    s.walker(vec(), { movement = "slide", friction = 0.3 }),
    s.walker({ 0, 0, 5 }, { movement = "slide" }),
    belt(s)
  )
  t:wait(0.3)
  t:near(s.velocity(rough), { 0.3 * 20 * 0.3, 0, 0 }, 0.25)
  t:wait(1)
  t:near(s.velocity(rough), { 3, 0, 0 })
  t:near(s.feet(smooth), { 0, 0, 5 })
end)

scene("a belt holds its rider against a wall, and crushes nobody", ALL, function(t, s)
  local hero, wall = s.spawn(s.walker(vec()), s.static(s.box({ 2, 0, -5 }, { 3, 3, 5 })), belt(s))
  t:never(hero, "crush")
  t:wait(1.5)
  t:near(s.feet(hero), { 1.6, 0, 0 })
  t:equal(#t:events(hero, "hit", { other = wall }), 1)
end)

scene("a belt hands its rider on to a flush floor", ALL, function(t, s)
  local hero, floor =
    s.spawn(s.walker { 18, 0, 0 }, s.static(s.box({ 20, -1, -5 }, { 30, 0, 5 })), belt(s))
  t:wait(1.5)
  t:near(s.feet(hero), { 20, 0, 0 }, 0.45)
  t:equal({ hero.ground, hero.carried_velocity }, { floor, vec() })
end)

scene("carried_velocity lasts through a jump, and can be written", ALL, function(t, s)
  local hero = s.spawn(s.walker(vec()), belt(s))
  t:wait(0.1)
  local start = s.feet(hero)
  hero.velocity = { 0, 10, 0 }
  t:wait(0.2)
  t:near(s.vec(hero.carried_velocity), { 3, 0, 0 })
  hero.carried_velocity = s.vec { 0, 0, 2 }
  t:wait(0.3)
  t:near(s.feet(hero) - start, { 0.6, 2.5, 0.6 })
  hero.position = hero.position + { 0, 1, 0 }
  t:equal(hero.carried_velocity, vec())
  hero.carried_velocity = { 1, 0, 0 }
  hero:move_to(hero.position + { 0, 0, 9 }, 1)
  t:equal(hero.carried_velocity, vec())
end)

carom.test("flush crates all set off with a belt that starts, or reverses", function(t)
  local floor = world:spawn { shape = shape.box { 40, 1, 9 }, position = { 0, -0.5, 0 } }
  world:spawn { shape = shape.box(1), position = { 5, 0.5, 0 } }
  local crates = {}
  for i = 1, 4 do
    local def = { type = "dynamic", movement = "walk", shape = shape.box(1) }
    def.position, def.acceleration = { i - 2, 0.5, 0 }, { 0, -20, 0 }
    crates[i] = world:spawn(def)
  end
  t:wait(0.5)
  for _, leg in ipairs { { 2, 0.5, -1 }, { 2, 2, 0 }, { -2, 1, -2 } } do
    floor.surface_velocity = { leg[1], 0, 0 }
    t:wait(leg[2])
    for i, crate in ipairs(crates) do
      t:near(crate.position, { i + leg[3], 0.5, 0 })
    end
  end
end)

carom.test("a belt carries a walker up a low step", function(t)
  for i = 0, 1 do
    local box = shape.box { min = { 4 * i - 2, -1, -1 }, max = { 4 * i + 2, 0.05 * i, 1 } }
    world:spawn { shape = box, surface_velocity = { 2, 0, 0 } }
  end
  local def = { type = "dynamic", movement = "walk", shape = shape.box(1) }
  def.position, def.acceleration = { 0, 0.5, 0 }, { 0, -20, 0 }
  local crate = world:spawn(def)
  t:wait(2)
  t:near(crate.position, { 4, 0.55, 0 })
end)
