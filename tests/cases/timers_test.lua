local carom = require "carom"
local support = require "support"
local world = carom.world

-- Returns a list of the ticks done at each call, and the function that adds to it.
local function tally()
  local ticks = {}
  return ticks, function() ticks[#ticks + 1] = world.tick end
end

carom.test("a timer fires in the first tick that starts at or after its time", function(t)
  local ticks, note = tally()
  for _, seconds in ipairs { 0, 1e-6, 1 / 60, 0.1, 0.1 + 0.2, 0.5, 0.50001 } do
    world:after(seconds, note)
  end
  t:wait(1)
  t:equal(ticks, { 0, 1, 1, 6, 18, 30, 31 })
end)

for rate, period in pairs { [30] = 3, [60] = 6, [240] = 24 } do
  carom.test(("every(0.1) never slips a tick at %d ticks a second"):format(rate), function(t)
    local other, count, slips = carom.new_world { tick_rate = rate }, 0, 0
    other:step(7)
    other:every(0.1, function()
      count = count + 1
      if other.tick ~= 7 + count * period then slips = slips + 1 end
    end)
    other:step(period * 5000 + 1)
    t:equal({ count, slips }, { 5000, 0 })
  end)
end

carom.test("a chain of timers or waits never slips a tick", function(t)
  local other, timer_ticks, task_ticks = carom.new_world(), {}, {}
  local function again()
    timer_ticks[#timer_ticks + 1] = other.tick
    other:after(0.1, again)
  end
  other:after(0, again)
  other:task(function()
    while true do
      task_ticks[#task_ticks + 1] = other.tick
      carom.wait(0.1)
    end
  end)
  other:step(30001)
  t:equal({ #timer_ticks, timer_ticks[5001], task_ticks[5001] }, { 5001, 30000, 30000 })
end)

carom.test("a period that is not whole ticks keeps its average", function(t)
  local slow, note_slow = tally()
  local fast, note_fast = tally()
  world:every(0.025, note_slow)
  world:every(0.005, note_fast)
  t:step(61)
  t:equal({ table.unpack(slow, 1, 4) }, { 2, 3, 5, 6 })
  t:equal({ #slow, #fast }, { 40, 200 })
end)

carom.test("timers that are due together run by time, then in the order made", function(t)
  local order = {}
  for i, seconds in ipairs { 0.012, 0.011, 0.012, 0.001 } do
    world:after(seconds, function() order[#order + 1] = i end)
  end
  t:step(2)
  t:equal(order, { 4, 2, 1, 3 })
end)

carom.test("a timer set by a timer waits a tick, and one set by `tick` need not", function(t)
  local ticks, note = tally()
  local function again()
    note()
    world:after(0, again)
  end
  world:once("tick", function() world:after(0, again) end)
  t:step(3)
  t:equal(ticks, { 0, 1, 2 })
end)

carom.test("timers made before the tick rate changes keep their seconds", function(t)
  local ticks, note = tally()
  world:after(0.5, note)
  world.tick_rate = 10
  t:step(10)
  t:equal(ticks, { 5 })
end)

carom.test("many timers, some cancelled, fire as a sorted list says", { seeds = 5 }, function(t)
  local timers, fired, wanted = {}, {}, {}
  for i = 1, 2000 do
    local timer = { number = i, tick = math.random(0, 50) }
    timer.handle = world:after(timer.tick / 60, function() fired[#fired + 1] = timer.number end)
    timers[i] = timer
  end
  for tick = 0, 50 do
    for _ = 1, 20 do
      local timer = timers[math.random(#timers)]
      timer.handle:cancel()
      timer.cancelled = true
    end
    for _, timer in ipairs(timers) do
      if timer.tick == tick and not timer.cancelled then wanted[#wanted + 1] = timer.number end
    end
    t:step()
  end
  t:equal(fired, wanted)
end)

carom.test("a repeating timer may cancel itself, and outlives its own error", function(t)
  local ticks, note = tally()
  local timer
  timer = world:every(0.1, function()
    note()
    if #ticks == 1 then error("once") end
    if #ticks == 3 then timer:cancel() end
  end)
  t:fails(function() world:step(60) end, "once")
  t:step(60)
  t:equal(ticks, { 6, 12, 18 })
end)

carom.test("a task starts in the next tick, and waits", function(t)
  local ticks, note = tally()
  world:task(function()
    note()
    carom.wait(0.5)
    note()
    carom.wait(0)
    note()
    coroutine.yield()
    pcall(carom.wait)
    note()
  end)
  t:equal(ticks, {})
  t:wait(1)
  t:equal(ticks, { 0, 30, 31, 33 })
end)

carom.test("a cancelled task never resumes, even if it cancelled itself", function(t)
  local ticks, note = tally()
  local function forever(before_wait)
    while true do
      note()
      before_wait()
      carom.wait(0)
    end
  end
  local outer, inner = world:task(function()
    forever(function() end)
  end), nil
  inner = world:task(function()
    forever(function() inner:cancel() end)
  end)
  t:step(2)
  outer:cancel()
  t:step(5)
  t:equal(ticks, { 0, 0, 1 })
end)

carom.test("a task's error ends that task alone", function(t)
  local ticks, note = tally()
  local place
  world:task(function()
    carom.wait(0.1)
    place = support.here()
    error("broken")
  end)
  world:every(0.1, note)
  local line = support.message(function() world:step(60) end):match(":(%d+): broken$")
  t:equal(tonumber(line), tonumber(place:match(":(%d+):")) + 1)
  t:step(6)
  t:equal(ticks, { 6, 12 })
end)

-- Through `load`, since the formatter cannot parse `<close>`.
local guarded = load [[
  local on_close, body = ...
  local function close(_, err) on_close(err or "closed") end
  local guard <close> = setmetatable({}, { __close = close })
  body()
]]

carom.test("a task closes its variables when it is cancelled, by anyone, or fails", function(t)
  local log = {}
  local function note(why) log[#log + 1] = why end
  local function task(body)
    return world:task(function() guarded(note, body) end)
  end
  local waiting = task(function() carom.wait(9) end)
  t:step(1)
  waiting:cancel()
  t:equal(log, { "closed" })
  waiting:cancel()
  task(error):cancel() -- It never started.

  local own
  own = task(function()
    own:cancel()
    note "still running"
    carom.wait()
    note "never"
  end)
  t:step(3)
  t:equal(log, { "closed", "still running", "closed" })

  task(function() error("broken", 0) end)
  t:fails(function() world:step() end, "broken")
  t:equal(log[4], "broken")
end)

carom.test("an error in closing a task comes out of cancel", function(t)
  local task = world:task(function() guarded(error, carom.wait) end)
  t:step(1)
  t:fails(function() task:cancel() end, "closed")
  t:step(2)

  local chain = {}
  for i = 1, 1000 do
    chain[i] = world:task(function()
      guarded(function() chain[i + 1]:cancel() end, function() carom.wait(9) end)
    end)
  end
  t:step(1)
  t:fails(function() chain[1]:cancel() end, "the limit is 16 deep")
end)

carom.test("wait works only in a task's own coroutine", function(t)
  t:fails(function() carom.wait(1) end, "carom.wait works only in a task")
  world:after(0, function() carom.wait(1) end)
  t:fails(function() world:step() end, "carom.wait works only in a task")
  world:task(function() coroutine.wrap(carom.wait)(1) end)
  t:fails(function() world:step() end, "carom.wait works only in a task")
end)

carom.test("bad timers are refused", function(t)
  t:fails(function() world:after(-1, print) end, "seconds is -1; it must be at least 0")
  t:fails(function() world:after(0 / 0, print) end, "seconds is NaN")
  t:fails(function() world:after(math.huge, print) end, "seconds is inf")
  t:fails(function() world:every(0, print) end, "seconds is 0; it must be at least")
  t:fails(function() world:after(print, 1) end, "seconds must be a number, not a function")
  t:fails(function() world:every(1) end, "must be a function, not nil")
  t:fails(function() world:task(5) end, "the task must be a function, not 5")
  t:fails(function() carom.wait(-1) end, "seconds is -1")
end)
