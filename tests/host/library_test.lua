-- The standard library inside the sandbox.
local carom = require "carom"

carom.test("nothing reaches outside the run", function(t)
  for _, name in ipairs { "io", "os", "dofile", "loadfile" } do
    t:equal(_G[name], nil, name)
  end
  t:equal({ string.dump, package.loadlib, package.searchpath, package.loaded.io }, {})
  t:equal(debug, { traceback = debug.traceback })
  t:equal(require "debug", debug)
  t:fails(function() require "os" end, "module 'os' not found")
  t:fails(function() setmetatable({}, { __gc = print }) end, "__gc is not allowed")
  t:ok(select(2, load("\27Lua", "code", "b")):find "attempt to load a binary chunk")
end)

carom.test("load still takes text, with or without an environment", function(t)
  t:equal(load "return math"(), math)
  t:equal(load("return x", "code", nil, { x = 3 })(), 3)
end)

carom.test("text shows a number in place of an address", function(t)
  local list, named = {}, setmetatable({}, { __name = "Door" })
  t:equal(tostring(list), "table: #1")
  t:equal(tostring(print), "function: #2")
  t:equal(tostring(named), "Door: #3")
  t:equal(tostring(coroutine.create(print)), "thread: #4")
  t:equal(("%d%% %s|%4p|%p|%-3s|"):format(5, list, named, 1, 1), "5% table: #1|  #3|(null)|1  |")
  t:equal(tostring(setmetatable({}, { __tostring = function() return "mine" end })), "mine")
  t:equal({ tostring(0 / 0), ("%.1f %s"):format(0 / 0, -(0 / 0)) }, { "nan", "nan nan" })
  t:fails(function() ("%d"):format {} end, "bad argument #1 to 'format'")
end)

carom.test("random numbers follow the run's seed, even after a reseed", function(t)
  local first = math.random(1000000000)
  math.randomseed(5)
  t:ok(math.random(1000000000) ~= first)
  math.randomseed()
  t:equal(math.random(1000000000), first)
end)

carom.test("the elementary functions are right, and logs of powers exact", function(t)
  local close = 1e-15
  t:near(
    { math.sin(math.pi / 6), math.cos(math.pi / 3), math.tan(math.pi / 4) },
    { 0.5, 0.5, 1 },
    close
  )
  t:near(
    { math.asin(1) * 2, math.acos(-1), math.atan(1) * 4 },
    { math.pi, math.pi, math.pi },
    close
  )
  t:near(math.atan(-1, -1), -0.75 * math.pi, close)
  t:near(math.log(math.exp(2)), 2, close)
  t:near(math.log(81, 3), 4, close)
  for power = -22, 22 do
    t:equal({ math.log(2 ^ power, 2), math.log(tonumber("1e" .. power), 10) }, { power, power })
  end
end)

carom.test("coroutines behave as Lua's own do", function(t)
  local closed
  local guard = setmetatable({}, { __close = function() closed = true end })
  local body = "local _ <close>, a, b = ... error(coroutine.yield(a + b, nil), 0)"
  local run = coroutine.wrap(assert(load(body)))
  t:equal(table.pack(run(guard, 1, 2)), { 3, n = 2 })
  t:equal(t:fails(function() run { "value" } end), { "value" })
  t:ok(closed)
  t:fails(run, "cannot resume dead coroutine")
  t:equal(
    { coroutine.resume(coroutine.running()) },
    { false, "cannot resume non-suspended coroutine" }
  )
  t:fails(function() coroutine.close(coroutine.running()) end, "cannot close a running coroutine")
  t:fails(function() coroutine.resume(1) end, "expected")
end)

carom.test("runaway recursion is an ordinary error", function(t)
  local function deeper() return 1 + deeper() end
  t:fails(deeper, "stack overflow")
end)

carom.test("so is a chain of coroutines that each close the last", function(t)
  local body, last, problem = assert(load "local _ <close> = ... coroutine.yield()"), nil, nil
  for _ = 1, 30000 do
    local before = last
    local function close_before()
      local ok, message = pcall(coroutine.close, before or coroutine.create(print))
      problem = problem or not ok and message
    end
    last = coroutine.create(body)
    coroutine.resume(last, setmetatable({}, { __close = close_before }))
  end
  coroutine.close(last)
  t:ok(problem:find "stack overflow")
end)

carom.test("no finalizer gets in through the metatable of a result", function(t)
  local finalized = 0
  getmetatable(carom.world:stats()).__gc = function() finalized = finalized + 1 end
  carom.world:stats()
  collectgarbage()
  t:equal(finalized, 0)
end)
