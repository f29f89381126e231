-- The log of a test's events, and the patterns that `expect`, `never` and `events` look for in it.
local library = ...
local host, show, misuse = library.host, library.values.show, library.values.misuse

local type, format = type, string.format

---The host fills these: each event as its lower id sees it, and as the other does. A side that was
---not given the event has false.
local events = { as_a = {}, as_b = {} }

---@class carom.Pattern Any field may be nil, which matches all.
---@field subject any An actor or a name.
---@field kind? string
---@field other any An actor or a name.
---@field where? fun(event: any): any

---@param value any
---@param what string
local function check_actor(value, what)
  if type(value) == "string" then return host.seek(value) end
  local is_actor, is_ours = host.is_actor(value)
  if not is_actor then misuse("%s must be an actor or a name, not %s", what, show(value)) end
  if not is_ours then misuse("%s is in another world; a test sees only carom.world", what) end
end

---Checks the arguments of the call named `call`. Only `events` may leave any out.
---@param call string
---@param subject any
---@param kind any
---@param options any
---@return carom.Pattern
function events.pattern(call, subject, kind, options)
  if subject ~= nil or call ~= "events" then check_actor(subject, call .. "'s first argument") end
  if kind ~= nil or call ~= "events" then host.check_kind(kind) end
  host.check_options(options, call, "other", "where", call == "expect" and "within" or nil)
  local other, where = options and options.other, options and options.where
  if other ~= nil then check_actor(other, "other") end
  if where ~= nil and type(where) ~= "function" then
    misuse("where must be a function, not %s", show(where))
  end
  return { subject = subject, kind = kind, other = other, where = where }
end

---@param actor any
---@param wanted any
---@return boolean
local function is(actor, wanted)
  return wanted == nil or actor == wanted or (actor ~= nil and actor.name == wanted)
end

---@param pattern carom.Pattern
---@param event any
---@return any
local function matches(pattern, event)
  return event
    and (pattern.kind == nil or event.kind == pattern.kind)
    and is(event.self, pattern.subject)
    and is(event.other, pattern.other)
    and (pattern.where == nil or pattern.where(event))
end

---The first match after the first `skipped` events of the log, as its subject sees it.
---@param pattern carom.Pattern
---@param skipped integer
---@return any event Nil if there is none.
---@return integer index Its place in the log, or else the log's length.
function events.find(pattern, skipped)
  local as_a, as_b = events.as_a, events.as_b
  for index = skipped + 1, #as_a do
    if matches(pattern, as_a[index]) then return as_a[index], index end
    if matches(pattern, as_b[index]) then return as_b[index], index end
  end
  return nil, #as_a
end

---@param subject any An actor or a name.
---@return string
local function name_of(subject) return type(subject) == "string" and subject or subject.name end

---Such as "hit of 'ball' with 'wall'".
---@param subject any
---@param kind string
---@param other any
---@return string
function events.describe(subject, kind, other)
  local with = other and format(" with '%s'", name_of(other)) or ""
  return format("%s of '%s'%s", kind, name_of(subject), with)
end

return events
