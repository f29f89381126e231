-- Questions about a pair: `distance` and `why`.
local carom = require "carom"
local support = require "support"
local world, shape, case = carom.world, carom.shape, support.case

case("distance gives the gap and the nearest points, or else the depth", function(t, s)
  local ball, wall = s.spawn(s.ball(0), s.wall(3.5, 1))
  local gap, on_ball, on_wall = world:distance(ball, wall)
  t:near(gap, 2.5)
  t:near(on_ball.x, 0.5 * s.side)
  t:near(on_wall - on_ball, s.at(2.5))
  ball.position = s.at(2.7)
  t:near(world:distance(wall, ball), -0.2)
end)

carom.test("under a heightfield, the depth is that of the shortest way out", function(t)
  -- A mesa, 5 high and 1 wide on top, whose sides rise 5 in 1.
  local row = { 0, 0, 5, 5, 0, 0 }
  local mesa =
    world:spawn { shape = shape.heightfield { heights = { row, row }, size = { 5, 1, 20 } } }
  local depths = {
    { { 0.1, 4.9, 0 }, 0.1 }, -- By the top.
    { { 0.1, 2, 0 }, 5 / math.sqrt(26) }, -- By a side, which is not overhead.
    { { 0.6, -0.5, 0 }, math.sqrt(0.9 ^ 2 + 0.5 ^ 2) }, -- By the foot of the side overhead.
    { { 0, -9, 9.5 }, 0.5 }, -- By a wall.
  }
  for _, depth in ipairs(depths) do
    local ball = support.ball { shape = shape.sphere(0), position = depth[1] }
    local gap, on_ball, on_mesa = world:distance(ball, mesa)
    t:near(gap, -depth[2], 1e-9)
    t:near(on_ball:distance(on_mesa), depth[2], 1e-9)
  end
  t:near(world:distance(mesa, support.ball { position = { 0, -9, 9.5 } }), -1, 1e-9)
end)

local function expect(t, a, b, reason, text)
  local why = world:why(a, b)
  t:equal({ why.reason, why.text }, { reason, text })
  t:equal(world:why(b, a).reason, reason)
  return why
end

carom.test("why tells how near a pair is", function(t)
  local ball, crate = support.ball { position = { 1.31, 0, 0 } }, support.crate()
  local text = "ball and crate are 0.31 m apart; they would block each other"
  t:near(expect(t, ball, crate, "apart", text).distance, 0.31)
  ball.position = { 1, 0, 0 }
  expect(t, ball, crate, "touching", "ball and crate are touching, and block each other")
  crate.collision = "overlap"
  expect(t, ball, crate, "touching", "ball and crate are touching, which is not yet an overlap")
  ball.position = { 0.75, 0, 0 }
  t:near(expect(t, ball, crate, "overlapping", "ball and crate overlap by 0.25 m").distance, -0.25)
end)

carom.test("why names who ignores whom", function(t)
  local ball = support.ball { layer = "player" }
  local coin = support.crate { name = "coin", collision = { player = "ignore" } }
  expect(t, ball, coin, "ignored", "coin ignores layer player, which ball is on")
  coin.collision, ball.ignore = "block", coin
  expect(t, coin, ball, "ignored", "ball ignores coin, through its ignore field")
  ball.ignore, ball.movement = nil, "push"
  expect(t, coin, ball, "ignored", "ball is a pusher, so it passes through coin, which is static")
end)

carom.test("why names what keeps a pair from being tested", function(t)
  local ball, crate, wall = support.ball(), support.crate(), support.crate { name = "wall" }
  local statics = "crate and wall are both static, so they are never tested; give one of them "
  expect(t, crate, wall, "both_static", statics .. "type = 'dynamic'")
  local hat = support.crate { name = "hat", parent = ball }
  local family = "ball and hat are both in one family, and actors with the same root never collide"
  expect(t, ball, hat, "family", family)
  expect(t, ball, world:spawn { name = "pivot" }, "unsupported", "pivot is without a shape")
  crate.enabled = false
  expect(t, ball, crate, "disabled", "crate is disabled")
  ball:destroy()
  expect(t, ball, crate, "destroyed", "ball is destroyed")
  t:step()
  t:equal(expect(t, ball, hat, "destroyed", "ball and hat are both destroyed").distance, nil)
end)

carom.test("both take two actors of this world", function(t)
  local ball = support.ball()
  t:fails(function() world:why(ball, "crate") end, "b must be an actor, not the string 'crate'")
  t:fails(function() world:distance(ball, carom.new_world():spawn {}) end, "in the same world")
  t:fails(function() ball:overlaps(ball.shape) end, "must be an actor, not a shape")
end)

carom.test("why names the child rule, one_way, priority and a teleport across", function(t)
  local function says(a, b, ending)
    for _, why in ipairs { world:why(a, b), world:why(b, a) } do
      t:equal(why.text:match "; (.*)", ending)
    end
  end
  local ball = support.ball { position = { 0, -3, 0 } }
  local leaf = support.crate { name = "leaf", parent = world:spawn() }
  says(ball, leaf, "leaf is a child, so it only overlaps, unless it has movement = 'push'")
  leaf.movement = "push"
  says(ball, leaf, "they would block each other")
  leaf:destroy()

  local ledge = support.crate { name = "ledge", one_way = { 0, 1, 0 } }
  says(ball, ledge, "the one_way of ledge lets ball through from there")
  ledge.one_way = { 0, -1, 0 }
  says(ball, ledge, "they would block each other")

  local box = support.ball { name = "box", priority = -1, position = { 9, 0, 0 } }
  says(ball, box, "ball has the higher priority, 0 to -1, so it shoves box while that has room")

  t:step(2)
  ball.position = { 0, 3, 0 }
  t:ok(world:why(ledge, ball).text:find "a teleport in tick 3 jumped ball across ledge")
end)
