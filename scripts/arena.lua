-- Knock on the door, then last a minute against the robots. The mouse looks, W, A, S and D run,
-- Space jumps and C crouches. The left button shoots, and the right swings a sword that can also
-- return their fire.
local carom = require "carom"
local world, shape, vec, input = carom.world, carom.shape, carom.vec, carom.input

local round_seconds = carom.param("seconds", 60, { min = 10, max = 300 })
local most_robots = carom.param("robots", 9, { min = 0, max = 40 })
local degrees_a_pixel = carom.param("sensitivity", 0.12, { min = 0.02, max = 0.5 })
local GRAVITY, START, HEALTH = vec(0, -22, 0), vec(0, 0.9, 17.5), 8

local game =
  { score = 0, best = 0, health = HEALTH, yaw = 0, pitch = -8, ends = nil, verdict = nil }

-- The yard ----------------------------------------------------------------------------------------

local paints = { sand = "#c9b48a", stone = "#8e98a8", metal = "#62c4d8", rubber = "#3a3f4a" }

---Spawns a box between two corners.
---@param min carom.Vector
---@param max carom.Vector
---@param material string
---@param fields? carom.ActorFields
---@return carom.Actor
local function block(min, max, material, fields)
  fields = fields or {}
  fields.shape = shape.box { min = min, max = max }
  fields.material, fields.color = material, fields.color or paints[material]
  return world:spawn(fields)
end

---Spawns a child that is only for looks.
---@param parent carom.Actor
---@param form carom.Shape
---@param position carom.Vector
---@param color carom.Color
---@return carom.Actor
local function ornament(parent, form, position, color)
  local fields = { parent = parent, shape = form, position = position, color = color }
  fields.collision = "ignore"
  return world:spawn(fields)
end

---@param place carom.Vec
---@param text string
---@param color carom.Color
local function say(place, text, color)
  carom.draw.text(place, text, { color = color, seconds = 0.7 })
end

-- The floor goes round a pit, and a belt from each side runs into that.
block({ -14, -3, -14 }, { 14, 0, -2 }, "sand", { name = "floor" })
block({ -14, -3, 2 }, { 14, 0, 23 }, "sand", { name = "floor" })
for side = -1, 1, 2 do
  local turned = { 0, 90 - 90 * side, 0 }
  local belt = { name = "belt", rotation = turned, surface_velocity = { -3, 0, 0 } }
  block({ 2, -3, -2 }, { 14, 0, 2 }, "rubber", belt)
  block({ 14, -3, -24 }, { 15, 4, 24 }, "metal", { rotation = turned })
  block(
    { -1, 0, -1 },
    { 1, 3, 1 },
    "metal",
    { position = { 7 * side, 0, 7 }, rotation = { 0, 45, 0 } }
  )
  block({ -6.5, 0, 14 }, { 6.5, 4, 14.4 }, "stone", { position = { 7.5 * side, 0, 0 } })
end
block({ -14, -3, -15 }, { 14, 4, -14 }, "stone")
block({ -14, -3, 23 }, { 14, 4, 24 }, "stone")
block({ -2, -3, -2 }, { 2, -0.7, 2 }, "lava", { name = "lava", color = "#ff5a2a" })

local tower = block({ -3, 0, -14 }, { 3, 3, -10 }, "stone", { name = "tower" })
local ladder = block(
  { -0.5, 0, -10 },
  { 0.5, 3, -9.8 },
  "wood",
  { collision = "overlap", visible = false }
)
for rung = 1, 7 do
  ornament(ladder, shape.box { 1, 0.07, 0.1 }, { 0, 0.4 * rung, -9.95 }, "#7a5230")
end

local door = block({ 0, 0, -0.08 }, { 2, 3, 0.08 }, "wood", {
  name = "door",
  parent = world:spawn { name = "hinge", visible = false, position = { -1, 0, 14.2 } },
  movement = "push",
  color = "#a8683a",
})

-- The hero outranks a crate, and a crate a robot: so crates make barricades, and sweep robots away.
for _, place in ipairs { vec(-3, 0.6, 8), vec(3, 0.6, 6), vec(-9, 0.6, -6), vec(9, 0.6, -7) } do
  local crate = world:spawn {
    name = "crate",
    type = "dynamic",
    movement = "walk",
    priority = -1,
    shape = shape.box(1.2),
    position = place,
    acceleration = GRAVITY,
    material = "wood",
    color = "#c58b4b",
  }
  crate:on("tick", function(self)
    if self.ground_material == "lava" then self.position = place + { 0, 8, 0 } end
  end)
end

-- The hero ----------------------------------------------------------------------------------------

local tall, short = shape.capsule(0.4, 1.8), shape.capsule(0.4, 1)
local hero = world:spawn {
  name = "hero",
  type = "dynamic",
  movement = "walk",
  shape = tall,
  position = START,
  acceleration = GRAVITY,
  layer = "hero",
  collision = { shot = "ignore" },
  color = "#4d9fff",
}
local blade = shape.box { min = { -0.05, -0.04, -2.1 }, max = { 0.05, 0.04, -0.4 } }
local REST = { 70, 70, 0 }
local hand = world:spawn { name = "hand", visible = false, parent = hero, rotation = REST }
ornament(hand, blade, { 0, 0, 0 }, "white")
local sword = world:spawn {
  name = "sword",
  parent = hand,
  shape = shape.box { min = { -0.05, -0.7, -2.2 }, max = { 0.05, 0.7, 0 } }, -- Generous.
  collision = { robot = "overlap", orb = "overlap", others = "ignore" },
  visible = false,
  enabled = false,
}

---@param verdict string
local function finish(verdict)
  game.verdict, game.ends, game.best = verdict, nil, math.max(game.best, game.score)
  for _, name in ipairs { "robot", "orb" } do
    for _, actor in ipairs(world:find_all(name)) do
      actor:destroy()
    end
  end
  hero.position, hero.velocity, game.yaw = START, { 0, 0, 0 }, 0
  door:pose_to({ rotation = { 0, 0, 0 } }, 0.4)
end

local safe_until = 0

local function wound()
  if not game.ends or world.time < safe_until then return end
  game.health, safe_until, hero.color = game.health - 1, world.time + 0.8, "tomato"
  world:after(0.25, function() hero.color = "#4d9fff" end)
  if game.health == 0 then finish "The robots got you." end
end

door:on("hit", function(_, other)
  if other ~= hero or game.ends then return end
  game.score, game.health, game.ends = 0, HEALTH, world.time + round_seconds
  door:pose_to({ rotation = { 0, 110, 0 } }, 0.4)
end)

local function crouch()
  local wanted = input.down "c" and short or tall
  if wanted == hero.shape then return end
  local place = hero.position + { 0, wanted.bounds.max.y - hero.shape.bounds.max.y, 0 }
  if #world:query_shape(wanted, place, { ignore = hero, triggers = false }) > 0 then return end
  hero.shape, hero.position = wanted, place
end

hero:on("tick", function(_, dt)
  local dx, dy = input.mouse()
  game.yaw = game.yaw - dx * degrees_a_pixel - input.axis("left", "right") * 150 * dt
  game.pitch = math.max(-60, math.min(45, game.pitch - dy * degrees_a_pixel))
  hero.rotation = { 0, game.yaw, 0 }
  crouch()

  local wish = (hero.rotation * vec(input.axis("a", "d"), 0, input.axis("w", "s"))):normalized()
  local climbing, rise = hero:overlaps(ladder), hero.velocity.y
  if climbing then rise = -4 * wish.z end
  if input.pressed "space" and hero.ground then rise = 8 end
  if hero.ground_material == "lava" then
    rise = 13
    wound()
  end
  local wanted = (wish * (hero.shape == tall and 7 or 3)):with { y = rise }
  hero.velocity = hero.velocity:with({ y = rise }):move_toward(wanted, 60 * dt)
  hero.acceleration = climbing and vec() or GRAVITY
end)

-- The robots --------------------------------------------------------------------------------------

local head, torso = shape.sphere(0.3), shape.box { 0.8, 1.1, 0.6 }
local zones = shape.compound {
  { name = "head", shape = head, position = { 0, 0.65, 0 } },
  { name = "torso", shape = torso, position = { 0, -0.3, 0 } },
}

---@param robot carom.Actor
---@param damage integer
---@param word string
local function strike(robot, damage, word)
  if not robot.alive then return end
  robot.data.health = robot.data.health - damage
  local dead = robot.data.health <= 0
  say(robot.position + { 0, 1.2, 0 }, dead and word .. " +1" or word, dead and "gold" or "white")
  if not dead then return end
  game.score = game.score + 1
  for _ = 1, 6 do
    world:spawn {
      name = "scrap",
      type = "dynamic",
      shape = shape.box(0.2),
      position = robot.position,
      velocity = { math.random(-4, 4), math.random(3, 8), math.random(-4, 4) },
      acceleration = GRAVITY,
      spin = { 300, 200, 0 },
      collision = "ignore",
      lifetime = 0.8,
      color = "#d9534f",
    }
  end
  robot:destroy()
end

---Fires an orb, which is too light to turn anyone aside, and which only metal sends back.
---@param robot carom.Actor
local function fire(robot)
  local from = robot.position + { 0, 0.6, 0 }
  local aim = hero.position:with { y = hero.bounds.min.y + 1.45 } -- Over a hero who crouches.
  local orb = world:spawn {
    name = "orb",
    type = "dynamic",
    shape = shape.sphere(0.18),
    position = from,
    velocity = (aim - from):normalized() * 8,
    movement = { metal = "bounce", others = "stop" },
    priority = -3,
    layer = "orb",
    collision = { orb = "ignore", robot = "ignore", shot = "ignore" },
    lifetime = 6,
    color = "magenta",
  }
  orb:on("hit", function(_, other, event)
    if event.material == "metal" then return end
    if other.layer == "robot" then strike(other, 3, "returned") end
    if other == hero then wound() end
    orb:destroy()
  end)
end

---@param robot carom.Actor
local function think(robot)
  if robot.ground_material == "lava" then return strike(robot, 3, "melted") end
  if world.time < robot.data.stunned_until then return end
  local gap = hero.position - robot.position
  robot.rotation = carom.look(gap:with { y = 0 })
  local ahead = robot.position + robot.forward * 1.5
  local pit = (world:height_at(ahead.x, ahead.z, { layers = "default" }) or 0) < -0.5
  local aside = robot.position + robot.right * (robot.id % 2 == 0 and 3 or -3)
  robot:move_to(pit and aside or hero.position, 3.6, { within = 0.9 })
  if gap:length() < 1.1 then wound() end
  if gap:length() > 5 and math.random() < 0.25 / world.tick_rate then fire(robot) end
end

---@param position carom.Vector
---@return carom.Actor
local function spawn_robot(position)
  local robot = world:spawn {
    name = "robot",
    type = "dynamic",
    movement = "walk",
    priority = -2,
    shape = shape.capsule(0.45, 1.8),
    position = position,
    acceleration = GRAVITY,
    layer = "robot",
    collision = { shot = "ignore" },
    visible = false,
    data = { health = 3, stunned_until = 0 },
  }
  local for_shots = { shot = "block", others = "ignore" }
  world:spawn { parent = robot, shape = zones, collision = for_shots, visible = false }
  ornament(robot, torso, { 0, -0.3, 0 }, "#d9534f")
  ornament(robot, head, { 0, 0.65, 0 }, "#f0d0c0")
  ornament(robot, shape.box { 0.4, 0.1, 0.1 }, { 0, 0.7, -0.26 }, "#20242c")
  robot:on("tick", think)
  return robot
end

world:every(0.1, function()
  if not game.ends then return end
  if world.time >= game.ends then return finish "You lasted the round!" end
  local urgency = 1 - (game.ends - world.time) / round_seconds
  if #world:find_all "robot" < most_robots and math.random() < 0.05 + 0.1 * urgency then
    spawn_robot { math.random(-12, 12), 7, math.random(-9, -4) }
  end
end)

-- Weapons and the camera --------------------------------------------------------------------------

sword:on("overlap_begin", function(_, other)
  if other.layer == "orb" then
    other.velocity, other.color = other.velocity:reflect(hero.forward) * 2, "gold"
    other.collision = { hero = "ignore", orb = "ignore", shot = "ignore" }
  else
    other.velocity, other.data.stunned_until = hero.forward * 7 + { 0, 6, 0 }, world.time + 0.6
    strike(other, 2, "slash")
  end
end)

local swinging = false

local function swing()
  hand.rotation, sword.enabled = { 0, -85, 0 }, true
  for _, yaw in ipairs { -75, -55, -20, 20, 55, 75, 85 } do
    hand:pose_to { rotation = { 0, yaw, 0 } }
    carom.wait()
  end
  sword.enabled = false
  hand:pose_to({ rotation = REST }, 0.2)
  carom.wait(0.2)
  swinging = false
end

---The camera's place, over the hero's shoulder and short of any wall, and the way that it looks.
---@return carom.Vec eye
---@return carom.Vec forward
local function view()
  local turn = hero.rotation * carom.quat({ 1, 0, 0 }, game.pitch)
  local neck = hero.position + { 0, 1, 0 }
  local eye = neck + turn * vec(0.9, 0.4, 4.5)
  local walls = { filter = function(actor) return actor.type == "static" end }
  local hit = world:sweep(shape.sphere(0.2), neck, eye, walls)
  return neck:lerp(eye, hit and hit.fraction or 1), turn * vec(0, 0, -1)
end

---What is under the sight, from the hero on.
---@return carom.Vec point
---@return carom.Hit? hit
local function aim()
  local eye, forward = view()
  local from = eye + forward * (hero.position - eye):dot(forward)
  local hit = world:raycast(from, from + forward * 60, { as = "shot" })
  return hit and hit.point or from + forward * 60, hit
end

local loaded_at = 0

hero:on("tick", function()
  if (input.pressed "mouse3" or input.pressed "f") and not swinging then
    swinging = true
    world:task(swing)
  end
  if not (input.down "mouse1" or input.down "e") or world.time < loaded_at then return end
  loaded_at = world.time + 0.3
  local point, hit = aim()
  carom.draw.line(hero:to_world { 0.4, 0.4, -0.3 }, point, { color = "yellow", seconds = 0.08 })
  local robot = hit and hit.part and hit.actor.parent
  if hit and robot then strike(robot, hit.part == "head" and 3 or 1, hit.part) end
end)

local function show()
  local eye, forward = view()
  carom.camera { position = eye, target = eye + forward * 10, fov = 65 }
  local point, hit = aim()
  carom.draw.point(point, { color = hit and hit.part and "red" or "white" })
  if game.ends then
    local health = ("#"):rep(game.health) .. ("-"):rep(HEALTH - game.health)
    carom.hud(("Score %d   Health %s   %.0f s"):format(game.score, health, game.ends - world.time))
    return
  end
  if game.verdict then
    carom.hud(("%s Score %d, best %d"):format(game.verdict, game.score, game.best))
  end
  carom.hud "Walk into the door to begin.\nW, A, S, D: run   Space: jump   C: crouch"
  carom.hud "Left button or E: shoot   Right button or F: sword"
end

world:on("after_tick", show)
show()

return {
  game = game,
  hero = hero,
  door = door,
  tower = tower,
  spawn_robot = spawn_robot,
  fire = fire,
}
