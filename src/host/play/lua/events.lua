-- The log of a test's events, and the patterns that `expect`, `never` and `events` look for in it.
local library = ...
local host, show, misuse = library.host, library.values.show, library.values.misuse

local distance, difference = library.values.distance, library.values.difference
local TOLERANCE = library.values.TOLERANCE
local new_world = library.carom.new_world

local next, type, format = next, type, string.format

---The host fills these: each event as its lower id sees it, and as the other does. A side that was
---not given the event has false.
local events = { as_a = {}, as_b = {} }

---@class carom.Pattern Any field may be nil, which matches all.
---@field subject any An actor, a name, or a table of the fields that an actor has.
---@field kind? string
---@field other any The same.
---@field where? fun(event: any): any

---@type carom.Actor?
local specimen

---@param value any
---@param what string
local function check_actor(value, what)
  if type(value) == "string" then return host.seek(value) end
  if type(value) == "table" and next(value) ~= nil and type(next(value)) == "string" then
    specimen = specimen or new_world():spawn()
    for field in next, value do
      local _ = specimen[field] -- It raises an error unless actors have that field.
    end
    if value.layer then host.seek(value.layer, true) end
    return value.name and host.seek(value.name)
  end
  local is_actor, is_ours = host.is_actor(value)
  if not is_actor then
    misuse("%s must be a table of fields, an actor or a name, not %s", what, show(value))
  end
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

---Whether an actor is one that a pattern's `subject` or `other` stands for.
---@param actor any
---@param wanted any
---@return boolean
local function is(actor, wanted)
  if wanted == nil or actor == wanted then return true end
  if actor == nil or type(wanted) ~= "table" then return actor ~= nil and actor.name == wanted end
  for field, want in next, wanted do
    local apart = distance(actor[field], want)
    if apart and apart > TOLERANCE or not apart and difference(actor[field], want) then
      return false
    end
  end
  return true
end
events.is = is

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

---The last match after the first `skipped` events of the log.
---@param pattern carom.Pattern
---@param skipped integer
---@return any event Nil if there is none.
function events.find_last(pattern, skipped)
  for index = #events.as_a, skipped + 1, -1 do
    if matches(pattern, events.as_a[index]) then return events.as_a[index] end
    if matches(pattern, events.as_b[index]) then return events.as_b[index] end
  end
end

---@param subject any
---@return string
function events.name_of(subject)
  if type(subject) == "table" then return show(subject) end
  return format("'%s'", type(subject) == "string" and subject or subject.name)
end

---Such as "hit of 'ball' with 'wall'".
---@param subject any
---@param kind string
---@param other any
---@return string
function events.describe(subject, kind, other)
  local with = other and " with " .. events.name_of(other) or ""
  return format("%s of %s%s", kind, events.name_of(subject), with)
end

return events
