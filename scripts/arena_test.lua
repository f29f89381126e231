local carom = require "carom"
local arena = require "arena"
local world, game, hero, door = carom.world, arena.game, arena.hero, arena.door

local alone = { params = { robots = 0 } }

---Knocks on the door to start a round, and goes to a place in the yard.
---@param t carom.Test
---@param x number
---@param z number
local function enter(t, x, z)
  t:press("w")
  t:expect(hero, "hit", { other = door })
  t:release("w")
  t:wait(0.5)
  hero.position = { x, 0.9, z }
  t:step()
end

---@param x number
---@param z number
---@return carom.Actor
local function dummy(x, z)
  local robot = arena.spawn_robot { x, 0.9, z }
  robot.data.stunned_until = math.huge
  return robot
end

---Moves the mouse so as to turn by these angles.
---@param t carom.Test
---@param yaw number
---@param pitch number
local function turn(t, yaw, pitch) t:mouse(-yaw / 0.12, -pitch / 0.12) end

carom.test("the door opens at a knock, and the hero runs where the mouse looks", alone, function(t)
  t:press("w")
  t:expect(door, "arrive")
  t:wait_until(function() return hero.position.z < 12 end)
  turn(t, 90, 0)
  t:wait(0.5)
  t:near(hero.velocity, { -7, 0, 0 })
end)

carom.test("one shot to the head does what three to the torso do", alone, function(t)
  enter(t, 0, 12)
  local robot = dummy(0.9, 4)
  for shot = 1, 3 do
    t:equal(game.score, 0)
    t:tap("mouse1")
    t:wait(0.35)
    t:equal(robot.data.health, 3 - shot)
  end
  dummy(0.9, 4)
  turn(t, 0, 2.5)
  t:tap("mouse1")
  t:step()
  t:equal(game.score, 2)
end)

carom.test("the sword knocks a robot into the lava", alone, function(t)
  enter(t, 0, 5)
  local robot = dummy(0, 3.3)
  t:tap("mouse3")
  t:expect("sword", "overlap_begin", { other = robot })
  t:equal(t:expect(robot, "hit").material, "lava")
  t:step()
  t:equal({ robot.alive, game.score }, { false, 1 })
end)

carom.test("an orb wounds a hero who stands, and passes over one who crouches", alone, function(t)
  enter(t, 0, 12)
  local robot = dummy(0, 4)
  arena.fire(robot)
  t:expect(hero, "hit", { other = "orb" })
  t:equal(game.health, 7)
  t:press("c")
  t:never(hero, "hit", { other = "orb" })
  arena.fire(robot)
  t:wait(2)
end)

carom.test("the sword returns an orb", alone, function(t)
  enter(t, 0, 12)
  arena.fire(dummy(0, 4))
  t:wait(0.7)
  t:tap("mouse3")
  t:expect("robot", "hit", { other = "orb" })
  t:equal({ game.score, game.health }, { 1, 8 })
end)

carom.test("a belt takes a crate to the pit, and it comes back", alone, function(t)
  enter(t, 3, 8)
  t:press("w")
  local crate = t:expect(hero, "hit", { other = "crate" }).other
  t:wait_until(function() return crate.position.z < 1.2 end)
  t:release("w")
  t:wait_until(function() return crate.position.y > 5 end)
end)

carom.test("the ladder leads up the tower", alone, function(t)
  enter(t, 0, -8)
  t:press("w")
  t:wait_until(function() return hero.ground == arena.tower end)
end)

carom.test("a hero who does nothing is overrun, and may try again", { seeds = 3 }, function(t)
  enter(t, 5, -6)
  t:wait_until(function() return game.verdict end, { within = 50 })
  t:equal({ game.health, world:find_all("robot") }, { 0, {} })
  t:wait(0.5)
  enter(t, 0, 12)
  t:equal(game.health, 8)
end)

carom.test("a hero who keeps swinging at the nearest robot lasts", { timeout = 70 }, function(t)
  enter(t, 0, 11)
  while game.ends do
    local nearest
    for _, robot in ipairs(world:find_all("robot")) do
      local gap = robot.position - hero.position
      if not nearest or gap:length() < nearest:length() then nearest = gap end
    end
    if nearest then turn(t, math.deg(math.atan(-nearest.x, -nearest.z)) - game.yaw, 0) end
    t:press("c")
    t:tap("mouse3")
    t:step(2)
  end
  t:equal(game.verdict, "You lasted the round!")
  t:ok(game.score > 5)
end)
