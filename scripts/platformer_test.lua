local carom = require "carom"
local scene = require "platformer"
local game, player, lift, door = scene.game, scene.player, scene.lift, scene.door

---@return number
local function feet() return player.position.y - 0.75 end

---Holds D until the player passes `x`, and leaves it held.
---@param t carom.Test
---@param x number
local function run_past(t, x)
  t:press("d")
  t:wait_until(function() return player.position.x > x end)
end

---@param t carom.Test
---@param x number
local function stop_at(t, x)
  run_past(t, x - 0.3) -- Braking from 6 m/s at 60 m/s/s takes 0.3 m.
  t:release("d")
  t:wait(0.2)
end

---Makes a full jump, and waits to land.
---@param t carom.Test
local function jump(t)
  t:press("space")
  t:step(2)
  t:wait_until(function() return player.ground ~= nil end)
  t:release("space")
  t:step()
end

---@param t carom.Test
---@param x number
---@param floor number
local function stand_at(t, x, floor)
  player.position = { x, floor + 0.76, 0 }
  t:wait_until(function() return player.ground ~= nil end)
end

carom.test("the level can be finished without a fall", function(t)
  run_past(t, 17.7)
  jump(t)
  stop_at(t, 25)
  t:wait_until(function() return lift.position.y > 3 end, { within = 10 })
  t:wait_until(function() return lift.position.y < -0.19 end)
  stop_at(t, 27.5)
  t:wait_until(function() return feet() > 3.99 end)
  stop_at(t, 33)
  jump(t)
  jump(t)
  run_past(t, 35)
  stop_at(t, 41.5)
  t:wait_until(
    function() return scene.stomper.velocity.y > 0 and scene.stomper.bounds.min.y > 6 end
  )
  run_past(t, 49)
  t:ok(game.finished)
  t:equal(game.falls, 0)
  t:ok(game.coins >= 9)
end)

carom.test("the stairs and the ramp are run without leaving the ground", function(t)
  stand_at(t, 0, 0)
  t:always("on the ground", function() return player.ground ~= nil end)
  run_past(t, 9.5)
  t:near(feet(), 1.5)
  run_past(t, 16)
  t:near(feet(), 0)
end)

carom.test("a held jump is as high as its speed says, and a tap is lower", function(t)
  stand_at(t, 0, 0)
  local peak = 0
  carom.world:on("after_tick", function() peak = math.max(peak, feet()) end)
  t:press("space")
  t:step()
  t:release("space")
  t:wait(1)
  t:ok(peak > 0.3 and peak < 1)
  jump(t)
  t:near(peak, 9.5 * 9.5 / (2 * 24), 0.005)
end)

carom.test("the lava sends the player back to the last checkpoint", function(t)
  run_past(t, 18.5)
  t:release("d")
  t:expect("lava", "overlap_begin", { other = player })
  t:near(player.position, { 16, 0.75, 0 })
  t:equal(game.falls, 1)
end)

carom.test("a ledge lets the player up through it, and S drops back down", function(t)
  stand_at(t, 31.5, 4)
  jump(t)
  t:near(feet(), 5.65)
  t:press("s")
  t:wait(1)
  t:near(feet(), 4)
end)

carom.test("the door blocks until the plate is pressed, and shuts again later", function(t)
  stand_at(t, 37, 4)
  t:press("d")
  t:expect(player, "hit", { other = door })
  t:release("d")
  t:wait(0.2)
  stand_at(t, 35, 7.3)
  t:expect(door, "arrive")
  t:ok(door.bounds.max.y < 4)
  player.position = { 30, 4.76, 0 }
  t:expect(door, "arrive")
  t:near(door.bounds.min.y, 4)
end)

carom.test("the stomper crushes a player who waits under it", function(t)
  player.position = { 44, 4.76, 0 }
  t:expect(player, "crush")
  t:equal(game.falls, 1)
end)

carom.test("a coin counts once", function(t)
  stop_at(t, 3)
  t:wait(1)
  t:equal(game.coins, 1)
end)
