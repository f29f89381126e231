-- Take the key, and then the gem. WASD runs and Space jumps.
-- The level has three faults. `carom explore` finds them, and `--set mended=true` removes them.
local carom = require "carom"
local world, shape, vec, input = carom.world, carom.shape, carom.vec, carom.input

local mended = carom.param("mended", false)
local game = { has_key = false, has_gem = false }

---Spawns a box, given its two corners.
---@param name string
---@param min carom.Vector
---@param max carom.Vector
---@param color carom.Color
---@return carom.Actor
local function block(name, min, max, color)
  local bounds = carom.bounds(min, max)
  local form = shape.box(bounds.size)
  return world:spawn { name = name, shape = form, position = bounds.center, color = color }
end

local marble, brick, timber = "#c9c4b8", "#8d99ae", "#c58b4b"

-- The hall, with a strip along the north wall that holds the drain and the pool.
block("floor", { -6, -2, -2 }, { 6, 0, 4 }, marble)
block("floor", { -4.4, -2, -4 }, { -2, 0, -2 }, marble)
block("floor", { 0.4, -2, -4 }, { 6, 0, -2 }, marble)
block("north wall", { -6.4, -2, -4.4 }, { 6.4, 4, -4 }, brick)
block("west wall", { -6.4, -2, -4 }, { -6, 4, 4 }, brick)
block("east wall", { 6, -2, -4 }, { 6.4, 4, 4 }, brick)
block("south wall", { -6.4, -2, 4 }, { 6.4, 4, 4.4 }, brick).visible = false

-- The first fault: the drain has lost its grate.
if mended then block("grate", { -6, -0.1, -4 }, { -4.4, 0, -2 }, "#4a5160") end

-- The second: the pool is too deep to jump out of.
block("pool", { -2, -2, -4 }, { 0.4, mended and -0.8 or -1.6, -2 }, "#4fc3d9")

-- The third: from the crate, a jump clears the wall of the vault.
local crate_x = mended and -6 or 0.8
block("crate", { crate_x, 0, 2.4 }, { crate_x + 1.6, 0.8, 4 }, timber)
block("vault wall", { 2.4, 0, -4 }, { 2.8, 1.6, -0.8 }, brick)
block("vault wall", { 2.4, 0, 0.8 }, { 2.8, 1.6, 4 }, brick)

local door = world:spawn {
  name = "door",
  type = "dynamic",
  movement = "push",
  shape = shape.box { 0.3, 1.6, 1.6 },
  position = { 2.6, 0.8, 0 },
  color = "#a070e0",
}

local player = world:spawn {
  name = "player",
  type = "dynamic",
  movement = "walk",
  shape = shape.capsule(0.4, 1.5),
  position = { -2, 0.75, 1 },
  acceleration = { 0, -20, 0 },
  color = "#4d9fff",
}

world:on("tick", function()
  local heading = vec(input.axis("a", "d"), 0, input.axis("w", "s")):normalized()
  local jumps = player.ground and input.pressed("space")
  player.velocity = (heading * 5):with { y = jumps and 6.3 or player.velocity.y } -- 1 m high.
end)

---@param name string
---@param position carom.Vector
---@param color carom.Color
---@param taken fun()
local function treasure(name, position, color, taken)
  local prize = world:spawn {
    name = name,
    shape = shape.sphere(0.3),
    position = position,
    color = color,
    collision = "overlap",
  }
  prize:on("overlap_begin", function(_, other)
    if other ~= player then return end
    prize:destroy()
    taken()
  end)
end

treasure("key", { -3.2, 0.8, -3.2 }, "gold", function()
  game.has_key = true
  door:move_to(door.position - vec(0, 1.61, 0), 4)
  carom.hud("The vault is open.")
end)
treasure("gem", { 5, 0.8, 0 }, "#e0407b", function()
  game.has_gem = true
  carom.hud("The gem is yours.")
end)

local vault = carom.bounds({ 3, -1, -4 }, { 6, 1.6, 4 })

carom.explore("the vault needs the key", {
  actor = player,
  keys = { "w", "a", "s", "d", "space" },
  reach = { "key", "gem" },
  state = function() return game.has_key end,
  always = function()
    return game.has_key or not vault:contains(player.position), "in the vault without the key"
  end,
})

carom.hud("Take the key, then the gem.\nWASD: run   Space: jump")
carom.camera { position = { 0, 12, 11 }, target = { 0, 0, 0 } }

return { game = game, player = player, door = door }
