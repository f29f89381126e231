-- Who hears of an event, in what order, and what they may do about it.
local carom = require "carom"
local support = require "support"
local world, shape, case = carom.world, carom.shape, support.case

local function noting(log, line)
  return function() log[#log + 1] = line end
end

case("a handler may cancel the next one and add another", function(t, s)
  local ball, trigger = s.spawn(s.ball(-2, 600), s.trigger(0, 1), s.trigger(4, 1))
  local log, second = {}, nil
  ball:once("overlap_begin", function()
    log[#log + 1] = "first"
    second:cancel()
    ball:on("overlap_begin", noting(log, "fourth"))
    trigger:on("overlap_begin", noting(log, "too late"))
    world:on("overlap_begin", noting(log, "world"))
  end)
  second = ball:on("overlap_begin", noting(log, "second"))
  ball:on("overlap_begin", noting(log, "third"))
  t:step()
  t:equal(log, { "first", "third", "third", "fourth", "world" })
end)

case("a coin that is destroyed by its first taker has no second", function(t, s)
  local coin, early, late = s.spawn(
    s.trigger(0, 1, { name = "coin" }),
    s.ball(-2, 120, { name = "early", collision = "overlap" }),
    s.ball(2.5, -120, { name = "late", collision = { default = "overlap" } })
  )
  early.ignore = late
  local early_log, late_log = support.log(early), support.log(late)
  coin:on("overlap_begin", coin.destroy)
  t:step()
  t:equal(early_log, { "begin coin", "end coin destroyed" })
  t:step(3)
  t:equal(late_log, {})
end)

case("a bullet that is destroyed at a trigger breaks no glass behind it", function(t, s)
  local bullet, head, glass = s.spawn(s.ball(-2, 600), s.trigger(0, 1), s.wall(4, 0.1))
  local log = support.log(glass)
  head:on("overlap_begin", function() bullet:destroy() end)
  t:step(3)
  t:equal(log, {})
  t:equal(#t:events(head, "overlap_end"), 1)
end)

case("a survivor still gets the hit that changed its motion", function(t, s)
  local bullet, head, target =
    s.spawn(s.ball(-2, 600), s.trigger(0, 1), s.ball(6, -60, { name = "target" }))
  local log, other_was_alive = support.log(bullet), nil
  head:on("overlap_begin", function() bullet:destroy() end)
  target:on("hit", function(_, other) other_was_alive = other.alive end)
  t:step()
  t:equal(other_was_alive, false)
  t:equal(log, { "begin trigger", "end trigger destroyed" })
end)

case("a handler may spawn, query, teleport and change a parent", function(t, s)
  local ball, trigger, pivot =
    s.spawn(s.ball(-2, 120), s.trigger(0, 1, { type = "dynamic" }), { name = "pivot" })
  local found
  ball:once("overlap_begin", function()
    local dot = shape.box(0.01)
    for i = 1, 10000 do
      world:spawn { name = "dot", shape = dot, position = { i * 2, 50, 0 }, collision = "overlap" }
    end
    found = world:query_point { 2, 50, 0 }
    ball.position, ball.velocity = { 2, 50, 0 }, { 0, 0, 0 }
    trigger.position = { 0, -50, 0 }
    trigger.parent = pivot
  end)
  t:step()
  t:equal(support.names(found), { "dot" })
  t:equal(t:events("dot"), {})
  t:equal(t:expect(ball, "overlap_begin", { other = found[1] }).tick, 2)
  t:equal(trigger.parent, pivot)
  t:equal(#t:events(trigger, "overlap_end"), 1)
end)

case("after a handler's error the tick is finished, and then step raises it", function(t, s)
  local ball, trigger = s.spawn(s.ball(-2, 600), s.trigger(0, 1))
  ball:on("overlap_begin", function() error("first") end)
  trigger:on("overlap_end", function() error("second") end)
  local logs = { support.log(ball), support.log(trigger), {} }
  world:on("after_tick", noting(logs[3], "after"))
  t:fails(function() world:step(5) end, "first")
  t:equal(world.tick, 1)
  t:equal(logs, {
    { "begin trigger", "end trigger moved" },
    { "begin ball", "end ball moved" },
    { "after" },
  })
  world:step()
  t:near(ball.position, s.at(18))
end)

carom.test("an error from any part of a tick comes out of step unchanged", function(t)
  local problem = {}
  local function fail() error(problem) end
  local starters = {
    function() world:once("tick", fail) end,
    function() world:once("after_tick", fail) end,
    function() world:after(0, fail) end,
    function() world:task(fail) end,
  }
  for ticks, start in ipairs(starters) do
    start()
    t:ok(rawequal(support.message(function() world:step() end), problem))
    t:equal(world.tick, ticks)
  end
end)

carom.test("a handler cannot step its own world, but can step another", function(t)
  local other = carom.new_world()
  world:on("tick", function() other:step(2) end)
  world:once("after_tick", function() world:step() end)
  t:fails(function() world:step() end, "cannot step a world from inside its own handler")
  world:step()
  t:equal({ world.tick, other.tick }, { 2, 4 })
end)

case("actors and handles that a script lets go of are not collected", function(t, s)
  local seen, marks = {}, {}
  do
    local ball = s.spawn(s.ball(-2, 60, { data = { mark = 7 } }), s.trigger(0, 1), s.trigger(5, 1))
    ball:on("overlap_begin", function(self)
      seen[self], marks[#marks + 1] = true, self.data.mark
      self.data.mark = self.data.mark + 1
    end)
  end
  world:on("tick", function() collectgarbage() end)
  t:step(10)
  t:equal(marks, { 7, 8 })
  t:equal(next(seen), world:find "ball")
  t:equal(next(seen, next(seen)), nil)
end)

case("an event goes to the lower id, the other, then the world", function(t, s)
  local ball, trigger = s.spawn(s.ball(-2, 120), s.trigger(0, 1))
  local low, high = world:actors()[1], world:actors()[2]
  local log = {}
  local function note(who)
    return function(self, other) log[#log + 1] = { who, self, other } end
  end
  world:on("overlap_begin", note("world"))
  high:on("overlap_begin", note("high"))
  low:on("overlap_begin", function()
    ball:destroy()
    trigger:destroy()
  end)
  low:on("overlap_begin", note("low"))
  t:step()
  t:equal(log, { { "low", low, high }, { "high", high, low }, { "world", low, high } })
end)

carom.test("a tick runs its handlers, timers, events and after_tick in turn", function(t)
  local log = {}
  local ball = support.ball { velocity = { 60, 0, 0 }, collision = "overlap" }
  local function note(what)
    return function(dt)
      local step = type(dt) == "number" and dt or nil
      log[#log + 1] = { what, world.tick, ball.position.x, step }
    end
  end
  support.crate()
  world:on("after_tick", note("after_tick"))
  ball:on("overlap_begin", note("event"))
  world:after(0, note("timer"))
  world:task(note("task"))
  world:on("tick", note("tick"))
  t:step()
  t:equal(log, {
    { "tick", 0, 0, 1 / 60 },
    { "timer", 0, 0 },
    { "task", 0, 0 },
    { "event", 1, 1 },
    { "after_tick", 1, 1, 1 / 60 },
  })
end)

carom.test("events at one moment go ends, begins, hits, then by id", function(t)
  local ball = support.ball { position = { 20, 0, 0 } }
  support.crate { name = "floor", position = { 0, -0.9, 0 } }
  support.crate { name = "second", collision = "overlap" }
  support.crate { name = "third", collision = "overlap" }
  support.crate { name = "old", position = { 20, 0, 0 }, collision = "overlap" }
  t:step()
  local log = support.log(ball)
  ball.position = { 0, 0, 0 }
  t:step()
  t:equal(log, { "end old moved", "begin second", "begin third", "hit floor" })
end)

carom.test(
  "at one moment, crushes follow hits and arrivals come last, whatever the ids",
  function(t)
    support.ball({ position = { 9, 0, 0 } }):move_to({ 9, 0, 0 }, 1)
    local wide = shape.box { 9, 1, 9 }
    support.ball { position = { 0, 1, 20 } }
    support.crate { shape = wide, position = { 0, 0, 20 } }
    local press = { type = "dynamic", movement = "push", velocity = { 0, -1, 0 }, shape = wide }
    support.crate(support.merge(press, { position = { 0, 2, 20 } }))
    support.ball { position = { 0, 0.9, 0 } }
    support.crate()
    t:step()
    local kinds = {}
    for _, event in ipairs(t:events()) do
      t:equal(event.time, 0)
      if event.kind ~= kinds[#kinds] then kinds[#kinds + 1] = event.kind end
    end
    t:equal(kinds, { "hit", "crush", "arrive" })
  end
)

carom.test("once runs once, and a cancelled handler never runs again", function(t)
  local log = {}
  world:once("tick", noting(log, "once"))
  world:once("tick", noting(log, "never")):cancel()
  local handle
  handle = world:on("tick", function()
    log[#log + 1] = "on"
    if world.tick == 1 then handle:cancel() end
  end)
  t:step(4)
  handle:cancel()
  t:equal(log, { "once", "on", "on" })
end)

carom.test("an event stays valid, and has the fields of its kind alone", function(t)
  local ball = support.ball { position = { -3, 0, 0 }, velocity = { 600, 0, 0 }, lifetime = 0.5 }
  support.crate { collision = "overlap" }
  support.crate { position = { 3, 0, 0 } }
  local kept = {}
  for _, kind in ipairs { "overlap_begin", "overlap_end", "hit" } do
    ball:on(kind, function(...) kept[#kept + 1] = select(3, ...) end)
  end
  t:wait(1)
  collectgarbage()
  local fields = {}
  for i, event in ipairs(kept) do
    fields[i] = event.kind .. ":"
    for key in pairs(event) do
      fields[i] = fields[i] .. " " .. key
    end
  end
  t:equal(fields, {
    "overlap_begin: kind tick time self other point",
    "overlap_end: kind tick time self other reason",
    "hit: kind tick time self other point normal speed depth",
  })
  t:near(kept[3].point, { 2.5, 0, 0 })
  t:equal(kept[3].self, ball)
  t:equal(tostring(kept[3]), "hit of ball with crate in tick 1")
  t:fails(
    function() return kept[3].nromal end,
    "unknown event field 'nromal'; did you mean 'normal'?"
  )
  t:fails(function() kept[3].time = 0 end, "event.time is read only")
end)

carom.test("a wrong binding shows the right one", function(t)
  local ball = support.ball()
  t:fails(function() ball:on("hti", print) end, "unknown event kind 'hti'; did you mean 'hit'?")
  t:fails(function() ball:on("begin_overlap", print) end, "did you mean 'overlap_begin'?")
  t:fails(function() world:on("aftertick", print) end, "did you mean 'after_tick'?")
  t:fails(function() ball:on("ticks", print) end, "did you mean 'tick'?")
  t:fails(function() ball:once("hit") end, "the handler must be a function, not nil")
  t:fails(function() ball.on("hit", print) end, "call it with a colon")
  t:fails(function() ball:on("hit", print):cancle() end, "did you mean 'cancel'?")
end)

carom.test("in a test, a table of fields stands for any actor that has them", function(t)
  local ball = support.ball { velocity = { 60, 0, 0 } }
  for x = 2, 8, 3 do
    support.crate { position = { x, 0, 0 }, collision = "overlap", layer = x > 2 and "far" or nil }
  end
  t:never({ layer = "far", visible = false }, "overlap_begin")
  t:equal(t:expect(ball, "overlap_begin", { other = { layer = "far" } }).other.position.x, 5)
  t:equal(t:expect({ position = { 8.001, 0 } }, "overlap_end").self.position.x, 8)
  t:equal(#t:events({ name = "crate", layer = "far" }), 4)
end)
