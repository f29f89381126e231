local carom = require "carom"
local scene = require "breakout"
local game, paddle = scene.game, scene.paddle

---Takes over from the autopilot, and returns the ball just served.
---@param t carom.Test
---@return carom.Actor
local function serve(t)
  t:press("space")
  t:step()
  t:release("space")
  t:step()
  return (assert(next(game.balls)))
end

---@return boolean
local function balls_are_in_the_court()
  for ball in pairs(game.balls) do
    local place = ball.world_position
    if math.abs(place.x) > 8 or place.y > 15 or math.abs(place.z) > 1e-6 then return false end
  end
  return true
end

carom.test("left alone, it clears the first level", { timeout = 300, seeds = 3 }, function(t)
  t:always("every ball is in the court", balls_are_in_the_court)
  t:wait_until(function() return game.level == 2 end, { within = 290 })
  t:ok(game.score >= 50 * 10)
end)

carom.test("no ball escapes at 200 m/s", { params = { speed = 200, paddle = 400 } }, function(t)
  t:always("every ball is in the court", balls_are_in_the_court)
  t:wait(20)
  t:ok(game.best > 0)
end)

carom.test("a ball rides the paddle until it is served, and the wall stops both", function(t)
  t:press("d")
  t:wait(1)
  t:near(paddle.position.x, 8 - 1.3)
  t:near(game.waiting.world_position, { 8 - 1.3, 1.5, 0 })
end)

carom.test("a ball breaks the brick that it hits, and comes back", function(t)
  local ball = serve(t)
  local hit = t:expect(ball, "hit", { other = "brick" })
  t:equal(hit.other.alive, false)
  t:ok(game.score >= 10)
  t:near(ball.velocity:length(), 10)
end)

carom.test("the paddle's right end sends the ball to the right", function(t)
  local ball = serve(t)
  ball.position, ball.velocity = { 1.2, 3, 0 }, { 0, -10, 0 }
  t:expect(ball, "hit", { other = paddle })
  t:ok(ball.velocity.x > 5 and ball.velocity.y > 0)
end)

carom.test("each miss costs a life, and the third starts a new game", function(t)
  for _, lives in ipairs { 2, 1, 3 } do
    local ball = serve(t)
    ball.position, ball.velocity = { 5, 3, 0 }, { 0, -10, 0 }
    t:expect("drain", "overlap_begin")
    t:equal(game.lives, lives)
    t:ok(game.waiting)
  end
end)
