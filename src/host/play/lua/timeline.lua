-- The methods of `t` that pass time, watch events and give input.
local library = ...
local host, events, verdict, approach =
  library.host, library.events, library.verdict, library.approach
local misses = library.misses
local show, misuse, fail = library.values.show, library.values.misuse, verdict.fail
local world = library.carom.world

local select, tostring, type = select, tostring, type
local ceil, tointeger, format = math.ceil, math.tointeger, string.format

local DEFAULT_WITHIN = 5

local looked = 0 -- `expect` looks on from this many events into the log.

local timeline = {}

local function advance()
  library.player.pause()
  host.step()
end

---@param seconds any
---@param what string
---@return number
local function ticks_in(seconds, what)
  return ceil(host.check_amount(seconds, what) * world.tick_rate - 1e-6)
end

---@param options? table
---@return number seconds
---@return number last_tick
local function deadline(options)
  local within = options and options.within
  if within == nil then within = DEFAULT_WITHIN end
  return within, world.tick + ticks_in(within, "within")
end

---@param count? integer
function timeline.step(count)
  local ticks = count == nil and 1 or tointeger(host.check_amount(count, "the count of ticks"))
  if not ticks then misuse("step takes whole ticks, not %s; t:wait takes seconds", show(count)) end
  for _ = 1, ticks do
    advance()
  end
  looked = #events.as_a
end

---@param seconds number
function timeline.wait(seconds) timeline.step(ticks_in(seconds, "seconds")) end

---@generic T
---@param fn fun(): T
---@param options? { within: number? }
---@return T
function timeline.wait_until(fn, options)
  if type(fn) ~= "function" then misuse("wait_until takes a function, not %s", show(fn)) end
  host.check_options(options, "wait_until", "within")
  local within, last_tick = deadline(options)
  verdict.count()
  local result = fn()
  local start = not result and misses.note_movers()
  while not result and world.tick < last_tick do
    advance()
    result = fn()
  end
  looked = #events.as_a
  if result then return result end
  local wanted = format("wanted: a true result within %g s", within)
  local got = show(result) .. misses.describe_movers(start or {})
  return fail(format("wait_until gave up\n  %s\n  got:    %s", wanted, got))
end

---@param subject any
---@param kind string
---@param options? table
---@return any event
function timeline.expect(subject, kind, options)
  local pattern = events.pattern("expect", subject, kind, options)
  local within, last_tick = deadline(options)
  verdict.count()
  local event, index = events.find(pattern, looked)
  local pair = not event and pattern.other and approach.start(subject, pattern.other)
  while not event and world.tick < last_tick do
    advance()
    if pair then approach.note(pair) end
    event, index = events.find(pattern, index)
  end
  if event then
    looked = index
    return event
  end
  local wanted = format("%s within %g s", events.describe(subject, kind, pattern.other), within)
  local got = misses.explain(pattern, looked, pair or nil)
  return fail(format("expected %s never came\n  wanted: %s\n  got:    %s", kind, wanted, got))
end

---@param subject any
---@param kind string
---@param options? table
---@return { cancel: fun() }
function timeline.never(subject, kind, options)
  local pattern, index = events.pattern("never", subject, kind, options), #events.as_a
  return verdict.hold(function()
    local event
    event, index = events.find(pattern, index)
    if not event then return nil end
    host.blame(event.self, event.other)
    return format(
      "never was broken\n  wanted: no %s\n  got:    %s at tick %d (%.6g s)",
      events.describe(subject, kind, pattern.other),
      events.describe(event.self, kind, event.other),
      event.tick,
      event.time
    )
  end)
end

---@param label string
---@param fn fun(): any It holds if it returns true, or makes assertions and returns nothing.
---@return { cancel: fun() }
function timeline.always(label, fn)
  if type(label) ~= "string" or type(fn) ~= "function" then
    misuse('always takes a label and a function, as in t:always("in the air", fn)')
  end
  local function judge(assertions_before, ...)
    local result, detail = ...
    if result or (select("#", ...) == 0 and verdict.assertions > assertions_before) then return end
    local got = format("%s at tick %d", show(result), world.tick)
    if detail ~= nil then got = got .. ": " .. tostring(detail) end
    return format(
      "always was broken: %s\n  wanted: true after every tick\n  got:    %s",
      label,
      got
    )
  end
  return verdict.hold(function() return judge(verdict.assertions, fn()) end)
end

---@param subject? any
---@param kind? string
---@param options? table
---@return any[]
function timeline.events(subject, kind, options)
  if options == nil and type(kind) == "table" then
    kind, options = nil, kind
  end
  local pattern, list = events.pattern("events", subject, kind, options), {}
  local event, index = events.find(pattern, 0)
  while event do
    list[#list + 1] = event
    event, index = events.find(pattern, index)
  end
  return list
end

---@param key string
function timeline.press(key)
  host.key(key, true)
  library.player.tapped[key] = nil
end

---@param key string
function timeline.tap(key)
  host.key(key, true)
  library.player.tapped[key] = true
end

---@param key string
function timeline.release(key) host.key(key, false) end

timeline.pointer = host.pointer
timeline.mouse = host.mouse

return timeline
