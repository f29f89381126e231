-- The life of an overlap: begin and end alternate strictly, whatever happens in between.
local carom = require "carom"
local support = require "support"
local world, shape, case = carom.world, carom.shape, support.case

-- A ball at rest inside a trigger, after its begin, with a fresh log of each.
local function inside(t, s)
  local picky = { collision = { ghost = "ignore", others = "overlap" } }
  local ball, trigger = s.spawn(s.ball(1), s.trigger(0, 4, picky))
  t:expect(ball, "overlap_begin", { other = trigger })
  return ball, trigger, support.log(ball), support.log(trigger)
end

case("spawning inside a trigger begins one overlap, at time 0", function(t, s)
  local ball, trigger = s.spawn(s.ball(0), s.trigger(0, 4))
  local log = support.log(trigger)
  local begin = t:expect(ball, "overlap_begin")
  t:equal({ begin.tick, begin.time }, { 1, 0 })
  t:step(1000)
  t:equal(log, { "begin ball" })
  t:equal(ball:overlapping(), { trigger })
  t:equal(trigger:overlapping(), { ball })
end)

for victim, name in ipairs { "ball", "trigger" } do
  case(("destroying the %s ends the overlap on both sides"):format(name), function(t, s)
    local ball, trigger, ball_log, trigger_log = inside(t, s)
    select(victim, ball, trigger):destroy()
    t:step(3)
    t:equal(ball_log, { "end trigger destroyed" })
    t:equal(trigger_log, { "end ball destroyed" })
    t:equal({ ball:overlapping(), trigger:overlapping() }, { {}, {} })
  end)
end

local changes = {
  { "disabling the ball", 1, "enabled", false },
  { "disabling the trigger", 2, "enabled", false },
  { "moving to an ignored layer", 1, "layer", "ghost" },
  { "ignoring everything", 1, "collision", "ignore" },
  { "shrinking the trigger clear", 2, "shape", shape.box(0.5) },
  { "taking the shape away", 1, "shape", nil },
  { "making the ball static", 1, "type", "static" },
}
for _, change in ipairs(changes) do
  local name, which, field, value = table.unpack(change, 1, 4)
  case(name .. " ends the overlap, and undoing that begins another", function(t, s)
    local ball, trigger, log = inside(t, s)
    local actor = select(which, ball, trigger)
    local before = actor[field]
    actor[field] = value
    t:step(3)
    t:equal(log, { "end trigger changed" })
    actor[field] = before
    t:step(3)
    t:equal(log, { "end trigger changed", "begin trigger" })
  end)
end

case("changes that leave the pair overlapping raise nothing", function(t, s)
  local ball, trigger, log = inside(t, s)
  trigger.shape = shape.sphere(5)
  t:step()
  ball.position = s.at(-1)
  t:step()
  ball.enabled = false
  ball.enabled = true
  t:step()
  ball.position = s.at(100)
  ball.position = s.at(0)
  t:step(2)
  t:equal(log, {})
  t:equal(ball:overlapping(), { trigger })
end)

case("a teleport across a trigger has no path", function(t, s)
  local ball = s.spawn(s.ball(-5), s.trigger(0, 4))
  t:step()
  ball.position = s.at(5)
  t:step(2)
  t:equal(t:events(), {})
end)

case("a teleport out of a trigger ends the overlap at the start of the tick", function(t, s)
  local ball, _, log = inside(t, s)
  ball.position = s.at(9)
  t:near(t:expect(ball, "overlap_end").time, 1 / 60, 1e-12)
  t:step(2)
  t:equal(log, { "end trigger moved" })
end)

case("an actor that is disabled, moved away and enabled gets one end", function(t, s)
  for _, ticks in ipairs { 0, 1 } do
    local ball, trigger = inside(t, s)
    ball.enabled = false
    t:step(ticks)
    ball.position = s.at(9)
    t:step(ticks)
    ball.enabled = true
    t:step(3)
    t:equal({ #t:events(ball, "overlap_begin"), #t:events(ball, "overlap_end") }, { 1, 1 })
    ball:destroy()
    trigger:destroy()
  end
end)

case("a static trigger that appears round a resting ball begins in the next tick", function(t, s)
  local ball = s.spawn(s.ball(0))
  t:step(100)
  s.spawn(s.trigger(0, 4))
  local log = support.log(ball)
  local begin = t:expect(ball, "overlap_begin")
  t:equal(begin.tick, 101)
  t:near(begin.time, 100 / 60, 1e-12)
  t:step(10)
  t:equal(log, { "begin trigger" })
end)

for gap, crossings in pairs { [0] = 1, [3] = 2 } do
  for _, speed in ipairs { 5, 2000 } do
    local name = "at %d m/s, a trigger of two parts %d m apart is entered %d times"
    case(name:format(speed, gap, crossings), function(t, s)
      local part, offset = shape.box { 1, 4, 4 }, 0.5 + gap / 2
      local parts = shape.compound {
        { shape = part, position = s.at(offset), name = "far" },
        { shape = part, position = s.at(-offset), name = "near" },
      }
      local ball, trigger = s.spawn(s.ball(-5, speed), s.trigger(0, 1, { shape = parts }))
      t:wait(2.1)
      local begins = t:events(trigger, "overlap_begin")
      t:equal({ #begins, #t:events(ball, "overlap_end") }, { crossings, crossings })
      t:equal(
        { begins[1].part, begins[2] and begins[2].part },
        { "near", gap > 0 and "far" or nil }
      )
      t:equal(t:events(ball, "overlap_begin")[1].other_part, "near")
    end)
  end
end

case("a point leaves one trigger before it enters the next, within a tick", function(t, s)
  local point = s.spawn(
    s.ball(-0.5, 60, { shape = shape.sphere(0) }),
    s.trigger(-1.005, 2, { name = "first" }),
    s.trigger(1.005, 2, { name = "second" })
  )
  local log = support.log(point)
  t:step()
  t:equal(log, { "begin first", "end first moved", "begin second" })
end)

case("two statics are never tested", function(t, s)
  local a, b = s.spawn(s.trigger(0, 4), s.trigger(1, 4, { shape = s.body }))
  t:step(3)
  t:equal(t:events(), {})
  t:equal(world:why(a, b).reason, "both_static")
  t:ok(a:overlaps(b))
end)

carom.test("a pair's response is the weaker of the two", function(t)
  local responses = { "ignore", "overlap", "block" }
  local outcomes = { {}, { "begin crate", "end crate moved" }, { "hit crate" } }
  for i, mine in ipairs(responses) do
    for j, theirs in ipairs(responses) do
      local crate = support.crate { layer = "scenery", collision = { hero = theirs } }
      local ball = support.ball { position = { -2, 0, 0 }, velocity = { 600, 0, 0 } }
      ball.layer, ball.collision = "hero", { scenery = mine, others = "ignore" }
      local log = support.log(ball)
      t:step()
      t:equal(log, outcomes[math.min(i, j)])
      crate:destroy()
      ball:destroy()
    end
  end
end)

carom.test("`others` covers layers that are named later, and defaults to block", function(t)
  local lenient = support.ball { collision = { default = "block", others = "overlap" } }
  local strict = support.ball { collision = { default = "ignore" }, position = { 0, 5, 0 } }
  support.crate { layer = "new", shape = shape.box { 1, 20, 1 }, position = { 2, 0, 0 } }
  lenient.velocity, strict.velocity = { 10, 0, 0 }, { 10, 0, 0 }
  local logs = { support.log(lenient), support.log(strict) }
  t:wait(1)
  t:equal(logs, { { "begin crate", "end crate moved" }, { "hit crate" } })
end)

carom.test("begins and ends alternate under random meddling", { seeds = 10 }, function(t)
  local open, actors = {}, {}
  local function place() return { math.random() * 6, math.random() * 2, 0 } end
  local function spawn() return support.ball { collision = "overlap", position = place() } end
  local meddlers = {
    function(actor) actor:destroy() end,
    function(actor) actor.enabled = not actor.enabled end,
    function(actor) actor.position = place() end,
    function(actor) actor.velocity = { math.random(-40, 40), 0, 0 } end,
    function(actor) actor.shape = shape.box(math.random() * 2 + 0.1) end,
    function(actor) actor.collision = math.random(4) == 1 and "ignore" or "overlap" end,
    function(actor) actor:move { math.random(-3, 3), 0, 0 } end,
  }
  local function meddle()
    local i = math.random(12)
    if not (actors[i] and actors[i].alive) then actors[i] = spawn() end
    meddlers[math.random(#meddlers)](actors[i])
  end
  for kind, opens in pairs { overlap_begin = true, overlap_end = false } do
    world:on(kind, function(a, b)
      local pair = a.id .. " " .. b.id
      t:equal(open[pair] or false, not opens)
      open[pair] = opens or nil
      if math.random(3) == 1 then meddle() end
    end)
  end
  local busy = world:on("tick", function()
    for _ = 1, 4 do
      meddle()
    end
  end)
  t:step(200)
  busy:cancel()
  meddlers = { meddlers[1] }
  for _, actor in ipairs(world:actors()) do
    actor:destroy()
  end
  t:step(2)
  t:equal(open, {})
end)
