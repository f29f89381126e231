-- Breakout. A and D move the paddle, and Space serves. It plays itself until a key is pressed.
local carom = require "carom"
local world, shape, vec, input = carom.world, carom.shape, carom.vec, carom.input

local serve_speed = carom.param("speed", 10.0, { min = 2, max = 200 })
local paddle_speed = carom.param("paddle", 18.0, { min = 2, max = 400 })
local half_width, height = 8, 15

local game = { score = 0, best = 0, lives = 3, level = 1, bricks = {}, balls = {}, attract = true }

for side = -1, 1, 2 do
  world:spawn {
    shape = shape.box { 0.5, height + 1.5, 1 },
    position = { side * (half_width + 0.25), (height - 0.5) / 2, 0 },
    color = "slategray",
  }
end
world:spawn {
  shape = shape.box { 2 * half_width, 0.5, 1 },
  position = { 0, height + 0.25, 0 },
  color = "slategray",
}
local drain = world:spawn {
  name = "drain",
  shape = shape.box { 4 * half_width, 1, 4 },
  position = { 0, -1, 0 },
  collision = "overlap",
  visible = false,
}

local narrow, wide = shape.box { 2.6, 0.4, 1 }, shape.box { 4.2, 0.4, 1 }
local paddle = world:spawn {
  name = "paddle",
  type = "dynamic",
  shape = narrow,
  position = { 0, 1, 0 },
  movement = "stop",
  layer = "paddle",
  color = "white",
}

-- Balls -------------------------------------------------------------------------------------------

local ball_shape = shape.sphere(0.22)

---Sends a ball off in the plane of the game, and never so flat that it would take all day.
---@param ball carom.Actor
---@param direction carom.Vec
local function aim(ball, direction)
  local least_climb = math.max(math.abs(direction.y), math.abs(direction.x) * 0.35, 1e-9)
  local climb = direction.y < 0 and -least_climb or least_climb
  ball.velocity = vec(direction.x, climb, 0):normalized() * ball.data.speed
end

---@param position carom.Vec
---@return carom.Actor
local function add_ball(position)
  local ball = world:spawn {
    name = "ball",
    type = "dynamic",
    shape = ball_shape,
    position = position,
    movement = "bounce",
    layer = "ball",
    collision = { ball = "ignore" },
    color = "white",
    data = { speed = serve_speed * (0.9 + game.level / 10), streak = 0 },
  }
  ball:on("hit", function(_, other, event)
    if other == paddle and event.normal.y > 0.5 then
      -- The nearer the paddle's end, the wider the angle.
      local offset = (event.point.x - paddle.position.x) / paddle.bounds.size.x
      ball.data.speed = math.min(ball.data.speed * 1.02, serve_speed * 1.8)
      ball.data.streak = 0
      aim(ball, vec(offset * 3, 1, 0))
    else
      aim(ball, ball.velocity)
    end
  end)
  game.balls[ball] = true
  return ball
end

local function ready_serve()
  game.waiting = add_ball(paddle.position + vec(0, 0.5, 0))
  game.waiting.parent = paddle
  game.ready_at = world.time
end

local function serve()
  game.waiting.parent = nil
  aim(game.waiting, vec(math.random() - 0.5, 1, 0))
  game.waiting = nil
end

-- Gifts -------------------------------------------------------------------------------------------

---@type carom.Handle?
local shrinking

local gifts = {
  {
    label = "Wide!",
    color = "deepskyblue",
    give = function()
      if shrinking then shrinking:cancel() end
      local room = half_width - wide.bounds.max.x
      local x = math.max(-room, math.min(room, paddle.position.x))
      paddle.shape, paddle.position = wide, { x, 1, 0 }
      shrinking = world:after(12, function() paddle.shape = narrow end)
    end,
  },
  {
    label = "Two more!",
    color = "hotpink",
    give = function()
      for side = -1, 1, 2 do
        aim(add_ball(paddle.position + vec(0, 0.5, 0)), vec(side / 2, 1, 0))
      end
    end,
  },
}

---@param position carom.Vec
local function drop_gift(position)
  local gift = gifts[math.random(#gifts)]
  local capsule = world:spawn {
    name = "gift",
    type = "dynamic",
    shape = shape.capsule(0.2, 0.9),
    position = position,
    velocity = { 0, -4, 0 },
    spin = { 0, 0, 200 },
    collision = { paddle = "overlap", others = "ignore" },
    color = gift.color,
    lifetime = position.y / 4,
  }
  capsule:on("overlap_begin", function()
    carom.draw.text(paddle.position + vec(0, 1, 0), gift.label, { color = gift.color, seconds = 1 })
    capsule:destroy()
    gift.give()
  end)
end

-- Bricks ------------------------------------------------------------------------------------------

local brick_shape, chip_shape = shape.box { 1.4, 0.6, 1 }, shape.box(0.18)
local row_colors = { "#ef476f", "#f78c42", "#ffd166", "#06d6a0", "#3aa7e0", "#9b72e8" }

-- A "#" takes one hit, and an "@" two.
local levels = {
  { "##########", "##########", "##########", "##########", "##########" },
  { "  #    #  ", "   #  #   ", "  @@@@@@  ", " ## ## ## ", "##########", "# #    # #" },
  { "@@@@@@@@@@", "#        #", "# ###### #", "# ###### #", "#        #", "@@@@  @@@@" },
}

---@param brick carom.Actor
local function shatter(brick)
  for _ = 1, 6 do
    world:spawn {
      type = "dynamic",
      shape = chip_shape,
      position = brick.position,
      velocity = { math.random() * 6 - 3, math.random() * 4, math.random() * 3 },
      acceleration = { 0, -20, 0 },
      color = brick.color,
      collision = "ignore",
      lifetime = 0.6,
    }
  end
  if math.random() < 0.12 then drop_gift(brick.position) end
  game.bricks[brick] = nil
  brick:destroy()
end

---@param brick carom.Actor
---@param ball carom.Actor
local function strike(brick, ball)
  ball.data.streak = ball.data.streak + 1 -- Bricks are worth more the longer a ball stays up.
  game.score = game.score + 10 * ball.data.streak
  game.best = math.max(game.best, game.score)
  if brick.color == brick.data.color then
    shatter(brick)
  else
    brick.color = brick.data.color
  end
end

---@param actors table<carom.Actor, true>
local function clear(actors)
  for actor in pairs(actors) do
    actors[actor] = nil
    actor:destroy()
  end
end

local function start_level()
  clear(game.balls)
  clear(game.bricks)
  for row, line in ipairs(levels[(game.level - 1) % #levels + 1]) do
    for column, mark in line:gmatch("()([#@])") do
      local brick = world:spawn {
        name = "brick",
        shape = brick_shape,
        position = { (column - 5.5) * 1.5, height - 1.8 - row * 0.7, 0 },
        color = mark == "@" and "silver" or row_colors[row],
        data = { color = row_colors[row] },
      }
      brick:on("hit", strike)
      game.bricks[brick] = true
    end
  end
  ready_serve()
end

-- The rules ---------------------------------------------------------------------------------------

local function new_game()
  game.score, game.lives, game.level = 0, 3, 1
  start_level()
end

drain:on("overlap_begin", function(_, ball)
  game.balls[ball] = nil
  ball:destroy()
  if next(game.balls) then return end
  game.lives = game.lives - 1
  if game.lives > 0 then return ready_serve() end
  carom.draw.text({ 0, 5, 0 }, ("Game over: %d points"):format(game.score), { seconds = 3 })
  new_game()
end)

---The paddle's velocity when it plays itself: toward the lowest ball, and a little off centre.
---@param dt number
---@return number
local function autopilot(dt)
  local lowest
  for ball in pairs(game.balls) do
    if ball.velocity.y < 0 and (not lowest or ball.position.y < lowest.position.y) then
      lowest = ball
    end
  end
  if not lowest then return 0 end
  local gap = lowest.position.x + 0.8 * math.sin(world.time) - paddle.position.x
  return math.max(-paddle_speed, math.min(paddle_speed, gap / dt))
end

world:on("tick", function(dt)
  local wish = math.max(-1, math.min(1, input.axis("a", "d") + input.axis("left", "right")))
  if game.attract and (wish ~= 0 or input.pressed("space")) then
    game.attract = false
    new_game()
  end
  paddle.velocity = { game.attract and autopilot(dt) or wish * paddle_speed, 0, 0 }
  local restless = game.attract and world.time > game.ready_at + 0.5
  if game.waiting and (restless or input.pressed("space")) then serve() end
end)

world:on("after_tick", function()
  if not next(game.bricks) then
    game.level = game.level + 1
    start_level()
  end
  local help = game.attract and "Press Space to play" or "A, D: move   Space: serve"
  local board = "Score %d   Best %d   Lives %d   Level %d\n%s"
  carom.hud(board:format(game.score, game.best, game.lives, game.level, help))
end)

new_game()
carom.camera { position = { 0, 6, 24 }, target = { 0, 7.5, 0 } }

return { game = game, paddle = paddle }
