-- The "tick" and "after_tick" handlers of actors.
local carom = require "carom"
local support = require "support"
local world = carom.world

local calls = {}
local function note(word)
  return function() calls[#calls + 1] = word end
end
local function step(t)
  calls = {}
  t:step()
  return table.concat(calls, " ")
end

carom.test("they run after the world's, by id and then in the order bound", function(t)
  local a, b, c = world:spawn(), support.ball(), support.ball { enabled = false }
  c:on("tick", note "c")
  a:on("after_tick", note "a-after")
  a:on("tick", note "a1")
  b:once("tick", note "b")
  a:on("tick", note "a2")
  world:on("after_tick", note "after")
  world:after(0, note "timer")
  world:on("tick", note "world")
  t:equal(step(t), "world a1 a2 b c timer after a-after")
  t:equal(step(t), "world a1 a2 c after a-after")
end)

carom.test("one gets its actor and the tick's length, and steers that very tick", function(t)
  world.tick_rate = 50
  local ball = support.ball()
  ball:on("tick", function(self, dt) self.velocity = { 1 / dt, 0, 0 } end)
  t:step()
  t:near(ball.position, { 1, 0, 0 }, 1e-12)
end)

carom.test("one ends with its actor at once, however that ends", function(t)
  local killer, victim = world:spawn(), support.ball()
  world:spawn({ parent = victim }):on("tick", note "child")
  world:spawn({ lifetime = 1.5 / 60 }):on("tick", note "brief")
  victim:on("tick", note "victim")
  t:equal(step(t), "victim child brief")
  killer:once("tick", function() victim:destroy() end)
  t:equal(step(t), "brief")
  support.ball():on("tick", note "heir") -- In a slot that was freed.
  t:equal(step(t), "heir")
end)

carom.test("one that is bound during the phase first runs in the next tick", function(t)
  local a, b = world:spawn(), world:spawn()
  local doomed = b:on("tick", note "doomed")
  a:once("tick", function()
    doomed:cancel()
    for _ = 1, 100 do -- Enough to move the list that is being walked.
      b:on("tick", note "never"):cancel()
    end
    b:on("tick", note "b")
    a:on("tick", note "a")
  end)
  b:on("tick", note "old")
  t:equal(step(t), "old")
  t:equal(step(t), "a old b")
end)

carom.test("an error in one costs the others nothing", function(t)
  local other = carom.new_world()
  other:on("tick", note "world")
  other:spawn():on("tick", function() error "broken" end)
  other:spawn():on("tick", note "second")
  t:fails(function() other:step() end, "broken")
  t:equal({ calls, other.tick }, { { "world", "second" }, 1 })
end)

carom.test("cancelling one leaves the actor's other handlers alone", function(t)
  local ball = support.ball { velocity = { 60, 0, 0 } }
  support.crate { position = { 3, 0, 0 } }
  local log = support.log(ball)
  ball:on("tick", print):cancel()
  t:step(5)
  t:equal(log, { "hit crate" })
end)
