-- Plays one test in a coroutine that pauses between ticks, so that a viewer can show each one.
local library = ...
local host, events, verdict = library.host, library.events, library.verdict

local next, ipairs, type, xpcall = next, ipairs, type, xpcall
local create, resume, running = coroutine.create, coroutine.resume, coroutine.running
local isyieldable, status, yield = coroutine.isyieldable, coroutine.status, coroutine.yield

local player = { as_a = events.as_a, as_b = events.as_b }

---@type table<string, true> The keys to release after the next tick.
player.tapped = {}

function player.after_tick()
  for key in next, player.tapped do
    host.key(key, false)
    player.tapped[key] = nil
  end
  verdict.check_conditions()
end

local t = {}
for _, methods in ipairs { library.assertions, library.timeline } do
  for name, method in next, methods do
    t[name] = function(self, ...)
      if self ~= t then library.values.misuse("write t:%s(...), with a colon", name) end
      return method(...)
    end
  end
end
host.hint(t, "test method")

---@type thread
local thread
local stepped = false -- Since the coroutine was last resumed.

---Call before each tick. It hands back to the host if a tick has passed, and if it can.
function player.pause()
  if stepped and running() == thread and isyieldable() then yield() end
  stepped = true
end

---@param problem any
---@return any
local function add_traceback(problem)
  if problem ~= nil and problem == verdict.failure then return problem end
  local traced = host.traceback(problem)
  if type(traced) == "string" then return traced end
  return verdict.locate("the script called carom.quit in the test", host.callers())
end

---@param body fun(t: table)
local function play(body)
  body(t)
  verdict.check_conditions(true)
  if verdict.assertions == 0 then
    verdict.fail "the test asserts nothing; use t:ok, t:equal, t:near, t:expect or the like"
  end
end

---Takes the test's function. Called from the line that declares it.
---@param body fun(t: table)
function player.choose(body)
  verdict.declared = host.callers()[1] or verdict.declared
  thread = create(function()
    local _, problem = xpcall(play, add_traceback, body)
    return verdict.breach or problem
  end)
end

---Plays on to the next pause.
---@return boolean finished
---@return any problem Why the test failed, if it did.
function player.resume()
  stepped = false
  local _, problem = resume(thread)
  return status(thread) == "dead", problem
end

return player
