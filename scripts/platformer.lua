-- Reach the flag, with as many coins as you can. A and D run, Space jumps, S drops through a ledge.
local carom = require "carom"
local world, shape, vec, input = carom.world, carom.shape, carom.vec, carom.input

local run_speed = carom.param("speed", 6.0, { min = 1, max = 15 })
local jump_speed = carom.param("jump", 9.5, { min = 3, max = 20 })
local gravity = carom.param("gravity", 24.0, { min = 5, max = 60 })
local grace = 0.1 -- Seconds by which a jump may come too early or too late.

local game = { coins = 0, total = 0, falls = 0, checkpoint = vec(0, 0.75, 0), finished = nil }

-- The level ---------------------------------------------------------------------------------------

local grass, stone, timber = "#69b55c", "#98a2b3", "#c58b4b"
local for_player = { player = "overlap", others = "ignore" }

---Spawns a box, given its edges as seen from the side.
---@param edges number[] Left, right, bottom and top.
---@param fields carom.ActorFields
---@return carom.Actor
local function block(edges, fields)
  local left, right, bottom, top = table.unpack(edges)
  fields.shape = shape.box { right - left, top - bottom, 3 }
  fields.position = { (left + right) / 2, (bottom + top) / 2, 0 }
  return world:spawn(fields)
end

---Spawns a box that nothing can stop.
---@param name string
---@param edges number[]
---@param color carom.Color
---@return carom.Actor
local function pusher(name, edges, color)
  local actor = block(edges, { name = name, type = "dynamic", movement = "push", color = color })
  actor.scale = { 1, 1, 0.9 } -- A little slimmer than the ground, so that it can sink out of sight.
  return actor
end

---Moves an actor to each of its stops in turn, for ever.
---@param actor carom.Actor
---@param stops { height: number, speed: number, rest: number }[]
local function shuttle(actor, stops)
  local home, leg = actor.position, 0
  local function set_off()
    leg = leg % #stops + 1
    actor:move_to(home + vec(0, stops[leg].height, 0), stops[leg].speed)
  end
  actor:on("arrive", function() world:after(stops[leg].rest, set_off) end)
  set_off()
end

block({ -5, -4, -1, 3 }, { color = stone })
block({ -4, 18, -1, 0 }, { color = grass })
for step = 1, 6 do
  block({ 4.5 + step / 2, 11, (step - 1) / 4, step / 4 }, { color = stone })
end
local wedge = {}
for z = -1.5, 1.5, 3 do
  table.move({ { 11, 0, z }, { 11, 1.5, z }, { 15, 0, z } }, 1, 3, #wedge + 1, wedge)
end
world:spawn { name = "ramp", shape = shape.hull(wedge), color = stone }
block({ 21, 26, -1, 0 }, { color = grass })
block({ 29, 52, -1, 4 }, { color = grass })
block({ 52, 53, -1, 8 }, { color = stone })

local lava = block(
  { -30, 80, -4, -1.5 },
  { name = "lava", collision = for_player, visible = false }
)
block({ -5, 53, -2, -1 }, { color = "#ff5a2a", collision = "ignore" })

local lift = pusher("lift", { 26, 29, -0.4, 0 }, "#4fc3d9")
shuttle(lift, { { height = 4, speed = 2.5, rest = 1 }, { height = 0, speed = 2.5, rest = 1 } })

for _, edges in ipairs { { 30.5, 33.5, 5.5, 5.65 }, { 32.5, 36, 7.15, 7.3 } } do
  block(edges, { name = "ledge", layer = "ledge", one_way = { 0, 1, 0 }, color = timber })
end

local door = pusher("door", { 39, 39.6, 4, 9.8 }, "#a070e0")
local plate = world:spawn {
  name = "plate",
  shape = shape.cylinder(0.6, 0.16),
  position = { 35, 7.38, 0 },
  color = "#a070e0",
  collision = "overlap",
}

local stomper = pusher("stomper", { 43, 45, 7, 8.5 }, "#d9534f")
shuttle(stomper, { { height = -3, speed = 12, rest = 0.5 }, { height = 0, speed = 3, rest = 1.2 } })

-- The player --------------------------------------------------------------------------------------

local player = world:spawn {
  name = "player",
  type = "dynamic",
  shape = shape.capsule(0.4, 1.5),
  position = game.checkpoint,
  acceleration = { 0, -gravity, 0 },
  movement = "walk",
  layer = "player",
  color = "#4d9fff",
}

---Spawns a child that is only for looks.
---@param parent carom.Actor
---@param form carom.Shape
---@param position carom.Vector
---@param color carom.Color
local function ornament(parent, form, position, color)
  world:spawn {
    parent = parent,
    shape = form,
    position = position,
    color = color,
    collision = "ignore",
  }
end

local face = world:spawn { parent = player, rotation = { 0, 40, 0 } }
for x = -0.15, 0.15, 0.3 do
  ornament(face, shape.sphere(0.14), { x, 0.35, 0.3 }, "white")
  ornament(face, shape.sphere(0.07), { x, 0.35, 0.4 }, "#20242c")
end

---@param text string
---@param color carom.Color
local function say(text, color)
  carom.draw.text(player.position + vec(0, 1.4, 0), text, { color = color, seconds = 0.8 })
end

local function respawn()
  game.falls = game.falls + 1
  player.position, player.velocity = game.checkpoint, { 0, 0, 0 }
  say("Ouch!", "tomato")
end

lava:on("overlap_begin", respawn)
player:on("crush", respawn)

local last_grounded, last_jump_press = -math.huge, -math.huge

---@param check fun(key: string): boolean
---@return boolean
local function jump_key(check) return check("space") or check("w") or check("up") end

world:on("tick", function(dt)
  local now, velocity = world.time, player.velocity
  local wish = math.max(-1, math.min(1, input.axis("a", "d") + input.axis("left", "right")))
  local grip = player.ground and 60 or 35
  velocity = velocity:move_toward(vec(wish * run_speed, velocity.y, 0), grip * dt)
  if wish ~= 0 then face.rotation = { 0, 40 * wish, 0 } end

  if player.ground then last_grounded = now end
  if jump_key(input.pressed) then last_jump_press = now end
  if now - last_grounded <= grace and now - last_jump_press <= grace then
    velocity = velocity:with { y = jump_speed }
    last_grounded, last_jump_press = -math.huge, -math.huge
  elseif jump_key(input.released) and velocity.y > 0 then
    velocity = velocity:with { y = velocity.y / 2 } -- A tap is a hop.
  end
  player.velocity = velocity

  local ground = player.ground
  if ground and ground.layer == "ledge" and (input.pressed("s") or input.pressed("down")) then
    player.ignore = ground
    world:after(0.2, function() player.ignore = nil end)
  end
end)

-- What the player can touch -----------------------------------------------------------------------

local coin_shape = shape.cylinder(0.3, 0.08)
local coin_places = {
  { 3, 1 },
  { 6.5, 2 },
  { 9.5, 2.5 },
  { 13, 1.9 },
  { 18.5, 2 },
  { 19.5, 2.5 },
  { 20.5, 2 },
  { 27.5, 3 },
  { 32, 6.4 },
  { 33.5, 8.1 },
  { 37.5, 9.2 },
  { 44, 4.8 },
}
for i, place in ipairs(coin_places) do
  local coin = world:spawn {
    name = "coin",
    type = "dynamic",
    shape = coin_shape,
    position = { place[1], place[2], 0 },
    rotation = { 90, i * 25, 0 },
    spin = { 0, 180, 0 },
    collision = for_player,
    visible = false,
  }
  ornament(coin, coin_shape, { 0, 0, 0 }, "gold") -- A trigger itself is drawn see-through.
  coin:once("overlap_begin", function()
    game.coins = game.coins + 1
    say("+1", "gold")
    coin.collision, coin.lifetime = "ignore", 0.35
    coin.velocity, coin.spin = { 0, 6, 0 }, { 0, 1500, 0 }
  end)
  game.total = game.total + 1
end

local shut = door.position
---@type carom.Handle?
local closing
plate:on("overlap_begin", function()
  if closing then closing:cancel() end
  plate.color = "white"
  door:move_to(shut - vec(0, 5.81, 0), 8)
end)
plate:on("overlap_end", function()
  plate.color = door.color
  closing = world:after(2.5, function() door:move_to(shut, 3) end)
end)

---Plants a flag that turns green, and calls `reached`, the first time that the player passes it.
---@param name string
---@param foot carom.Vec
---@param reached fun()
local function flag(name, foot, reached)
  local pole = world:spawn {
    shape = shape.cylinder(0.05, 2.4, 8),
    position = foot + vec(0, 1.2, -1),
    color = "white",
    collision = "ignore",
  }
  local cloth = world:spawn {
    shape = shape.box { 0.8, 0.5, 0.04 },
    position = pole.position + vec(0.45, 0.9, 0),
    color = "tomato",
    collision = "ignore",
  }
  local gate = block({ foot.x, foot.x + 0.1, foot.y, foot.y + 6 }, { name = name })
  gate.visible, gate.collision = false, for_player
  gate:once("overlap_begin", function()
    cloth.color = "limegreen"
    game.checkpoint = foot + vec(0, 0.75, 0)
    reached()
  end)
end

for _, foot in ipairs { vec(16, 0, 0), vec(23, 0, 0), vec(41, 4, 0) } do
  flag("checkpoint", foot, function() say("Checkpoint", "limegreen") end)
end
flag("goal", vec(49, 4, 0), function() game.finished = world.time end)

world:on("after_tick", function()
  local score = ("Coins %d/%d   Falls %d"):format(game.coins, game.total, game.falls)
  if game.finished then
    carom.hud(("%s\nYou made it in %.1f s!"):format(score, game.finished))
  else
    carom.hud(("%s   %.1f s\nA, D: run   Space: jump   S: drop"):format(score, world.time))
  end
  carom.plot("height", player.position.y)
end)

carom.camera { follow = player, offset = { 0, 3.5, 14 } }

return { game = game, player = player, lift = lift, door = door, plate = plate, stomper = stomper }
