-- The standard library inside the sandbox.
local carom = require "carom"

carom.test("what would reach outside the run raises an error that names the sandbox", function(t)
  local refused = {
    _G = "dofile loadfile",
    io = "input lines open output popen read tmpfile",
    os = "clock execute exit getenv remove rename setlocale tmpname",
    debug = "debug getregistry getuservalue sethook setuservalue upvalueid",
    package = "loadlib",
    string = "dump",
    lfs = "attributes currentdir dir mkdir",
  }
  for library, names in pairs(refused) do
    for name in names:gmatch "%S+" do
      local problem = t:fails(function() require(library)[name] "x" end, "sandbox")
      t:ok(problem:find "^[^:]*library_test.lua:%d+: " and problem:find(name, 1, true), problem)
    end
  end
  t:fails(os.time, "os.time with no date is not allowed in the sandbox")
  t:fails(os.date, "os.date with no time is not allowed in the sandbox")
  t:fails(function() io.stdin:read() end, "sandbox")
  t:fails(function() require "lpeg" end, "no C module is allowed in the sandbox")
  t:fails(function() setmetatable({}, { __gc = print }) end, "__gc is not allowed")
  t:fails(function() debug.setmetatable({}, { __gc = print }) end, "__gc is not allowed")
  t:ok(select(2, load("\27Lua", "code", "b")):find "binary chunk is not allowed in the sandbox")
  local pieces = { "\27Lua" }
  t:ok(select(2, load(function() return table.remove(pieces) end, "code", "b")):find "binary chunk")
end)

carom.test("dates are in UTC, and os.time undoes os.date", function(t)
  t:equal(os.date("%Y-%m-%d %H:%M:%S", 951827696), "2000-02-29 12:34:56")
  t:equal(os.time { year = 1970, month = 1, day = 1 }, 12 * 3600)
  t:equal(os.difftime(5, 2), 3)
  for _ = 1, 2000 do
    local time = math.random(-100000000000, 100000000000)
    t:equal(os.time(os.date("*t", time)), time)
  end
  local date = { year = 2023, month = 14, day = 30, hour = -1 }
  os.time(date)
  t:equal({ date.year, date.month, date.day, date.hour, date.yday }, { 2024, 2, 29, 23, 60 })
  t:equal(
    os.time { year = 2001, month = -11, day = 1 },
    os.time { year = 2000, month = 1, day = 1 }
  )
  t:fails(function() os.time { year = 2000 } end, "field 'month' missing")
end)

carom.test("every conversion of a date reads the same on every system", function(t)
  local format = "%c|%C|%D|%e|%F|%g|%G|%h|%r|%R|%T|%u|%V|%x|%X|%y|%z|%Ey|%Od|%%Y|%j"
  -- GNU date gives these.
  t:equal(
    os.date(format, 1104541323),
    "Sat Jan  1 01:02:03 2005|20|01/01/05| 1|2005-01-01|04|2004|Jan|01:02:03 AM|01:02|01:02:03|"
      .. "6|53|01/01/05|01:02:03|05|+0000|05|01|%Y|001"
  )
  t:equal(os.date("%F %A %G-%V", -2208988801), "1899-12-31 Sunday 1899-52")
  t:equal(os.date("%F %A %G-%V", 64060502400), "3999-12-31 Friday 3999-52")
  t:fails(function() os.date("%Q", 0) end, "invalid conversion specifier")
end)

carom.test("debug sees into the script's own functions", function(t)
  local kept = 1
  local function inner(first, ...)
    for _ = 1, 1 do
      local last, seen = 7, {}
      for place = 1, math.huge do
        local name, value = debug.getlocal(1, place)
        if not name then break end
        seen[name] = value
      end
      t:equal({ seen.first, seen.last, (select(2, debug.getlocal(1, -1))) }, { first, last, ... })
    end
    debug.setlocal(1, 1, 10)
    return first + kept, debug.getinfo(1)
  end
  debug.setupvalue(inner, 3, 5)
  local sum, info = inner(2, "more")
  t:equal({ sum, info.func, info.name, info.what }, { 15, inner, "inner", "Lua" })
  t:equal({ debug.getupvalue(inner, 3) }, { "kept", 5 })
  local locked = setmetatable({}, { __metatable = "no" })
  t:equal(debug.getmetatable(locked), { __metatable = "no" })
end)

carom.test("and into nothing of carom's", function(t)
  for _, fn in ipairs { load, coroutine.resume, carom.test, t.ok } do
    t:equal({ debug.getupvalue(fn, 1) }, {})
    t:fails(function() debug.setupvalue(fn, 1, 0) end, "sandbox")
    t:fails(function()
      debug.upvaluejoin(function() return t end, 1, fn, 1)
    end, "sandbox")
  end
  local outer = coroutine.running()
  coroutine.wrap(function()
    for level = 0, math.huge do
      local info = debug.getinfo(outer, level)
      if not info then break end
      if not info.source:find "^@" then
        t:equal(
          { info.func, debug.getlocal(outer, level, 1), debug.setlocal(outer, level, 1, 0) },
          {}
        )
      end
    end
  end)()
  t:equal(debug.getmetatable(carom.world), getmetatable(carom.world))
  t:fails(function() debug.setmetatable(carom.world, {}) end, "sandbox")
end)

carom.test("the functions of older versions are there", function(t)
  -- luacheck: ignore 143
  t:equal({ math.atan2(1, -1), math.log10(1000), math.pow(3, 4) }, { 0.75 * math.pi, 3, 81 })
  t:equal({ math.frexp(-48) }, { -0.75, 6 })
  t:equal({ math.ldexp(3, 4), math.ldexp(1, math.maxinteger) }, { 48, math.huge })
  local x = math.log(2)
  t:near({ math.sinh(x), math.cosh(x), math.tanh(x) }, { 0.75, 1.25, 0.6 }, 1e-15)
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
