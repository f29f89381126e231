-- Saying what happened instead, when a test has waited in vain.
local library = ...
local host, events, approach = library.host, library.events, library.approach
local carom, show, name_of = library.carom, library.values.show, events.name_of
local world, new_world, shape = carom.world, carom.new_world, carom.shape

local ipairs, pcall, type = ipairs, pcall, type
local concat, format, find, gsub, abs =
  table.concat, string.format, string.find, string.gsub, math.abs

local TOUCHING = approach.TOUCHING
local FLUSH = 1e-3 -- Metres: two surfaces that are this near are taken for one.
local MOST_LISTED, MOST_TRIED = 8, 5000 -- Actors.

local misses = {}

---To a tenth of a millimetre.
---@param v any
---@return string
local function place(v)
  local text = gsub(format("(%.4f, %.4f, %.4f)", v:unpack()), "%.?0+([,)])", "%1")
  return (gsub(text, "%-0([,)])", "0%1"))
end

---The latest event that comes nearest to the one that was missed.
---@param pattern carom.Pattern
---@param start integer Where in the log it began to look.
---@return string
local function nearest_miss(pattern, start)
  local subject, kind, other = pattern.subject, pattern.kind, pattern.other
  local loose = events.find_last({ subject = subject, kind = kind, other = other }, start)
  if loose then return format("one at tick %d, which `where` turned down", loose.tick) end
  local earlier = events.find_last(pattern, 0)
  if earlier then
    return format("none since the last wait or match; there was one at tick %d", earlier.tick)
  end
  local event = other and events.find_last({ subject = subject, other = other }, start)
    or events.find_last({ subject = subject, kind = kind }, start)
    or events.find_last({ subject = subject }, start)
  if not event then return "no event for it" end
  return format("%s at tick %d", events.describe(subject, event.kind, event.other), event.tick)
end

---Whether a static actor carries on the surface that a hit met, on another static.
---@param wanted any
---@param hit any
---@return boolean
local function is_flush(wanted, hit)
  if hit.other == wanted or hit.other.type ~= "static" then return false end
  if world:distance(wanted, hit.other) > FLUSH then return false end
  local stage = new_world()
  local pose = { position = wanted.position, rotation = wanted.rotation, scale = wanted.scale }
  pose.shape = wanted.shape
  local above = stage:spawn { shape = shape.sphere(0), position = hit.point + hit.normal * 0.1 }
  local _, nearest = stage:distance(stage:spawn(pose), above)
  return abs((nearest - hit.point):dot(hit.normal)) < FLUSH
end

---@param closest carom.Closest
---@return string?
local function flush_neighbour(closest)
  local mover, wanted = closest.a, closest.b
  if mover.type == "static" then
    mover, wanted = wanted, mover
  end
  if wanted.type ~= "static" or closest.gap > mover.sphere.radius then return nil end
  local function where(hit)
    local measured, flush = pcall(is_flush, wanted, hit) -- Either may be gone by now.
    return measured and flush
  end
  local hit = events.find_last({ subject = mover, kind = "hit", where = where }, 0)
  return hit
    and format(
      "%s, which is flush with %s, got the hit at tick %d: flush statics are one surface",
      name_of(hit.other),
      name_of(wanted),
      hit.tick
    )
end

---@param pair carom.Approach
---@return string?
local function teleport_across(pair)
  local swept = approach.closest(pair, true)
  if not swept or swept.gap > TOUCHING then return nil end
  return format(
    "a teleport jumped %s and %s across each other by tick %d: writing position or rotation has no "
      .. "path, and pose_to has",
    name_of(swept.a),
    name_of(swept.b),
    swept.tick
  )
end

---@param why carom.Why
---@return boolean
local function names_teleport(why) return find(why.text, "; a teleport ", 1, true) ~= nil end

---@param gap number
---@return string
local function describe_gap(gap)
  if gap > TOUCHING then return format("passed %.4g m apart", gap) end
  return gap < -TOUCHING and format("were %.4g m inside each other", -gap) or "touched"
end

---How close the pair came, and why it does not collide.
---@param lines string[]
---@param pair carom.Approach
---@param kind string
local function explain_pair(lines, pair, kind)
  local closest = approach.closest(pair)
  local first, second = pair.sides[1].trails[1], pair.sides[2].trails[1]
  local a = closest and closest.a or first and first.actor
  local b = closest and closest.b or second and second.actor
  local why = a and b and a ~= b and world:why(a, b)
  host.blame(a, b, closest)
  if closest then
    local names, gap = name_of(a) .. " and " .. name_of(b), describe_gap(closest.gap)
    lines[#lines + 1] = format("closest approach: %s %s at tick %d", names, gap, closest.tick)
    if kind == "hit" then lines[#lines + 1] = flush_neighbour(closest) end
    if closest.gap > TOUCHING and not (why and names_teleport(why)) then
      lines[#lines + 1] = teleport_across(pair)
    end
  end
  if why then lines[#lines + 1] = format("why (%s): %s", why.reason, why.text) end
  for _, side in ipairs(pair.sides) do
    if #side.trails == 0 then
      local was = type(side.subject) == "string" and "was named" or "had"
      lines[#lines + 1] =
        format("no actor %s %s at the end of any tick", was, name_of(side.subject))
    end
  end
end

---The actors that an actor is up against, each once.
---@param actor any
---@param heading? any Only those that are in the way of this direction count.
---@return string? names
---@return any first
local function blockers(actor, heading)
  local names, seen, first = {}, {}, nil
  for _, contact in ipairs(actor:contacts()) do
    local in_the_way = not heading or contact.normal:dot(heading:normalized()) < -0.01
    if in_the_way and contact.other and not seen[contact.other] and #names < MOST_LISTED then
      seen[contact.other], first = true, first or contact.other
      names[#names + 1] = name_of(contact.other)
    end
  end
  return first and concat(names, " and "), first
end

---Where an actor has got to, on the way to its goal.
---@param actor any
---@return string
local function describe_travel(actor)
  local at, goal, degrees = actor.position, host.goal(actor)
  local text = format("%s is at %s", name_of(actor), place(at))
  if not actor.alive then return text .. ", and was destroyed" end
  if not goal and degrees > 0 then
    local touched = {}
    for _, contact in ipairs(actor:contacts()) do
      touched[#touched + 1] = name_of(contact.other)
    end
    local against = #touched > 0 and ", and touches " .. concat(touched, " and ") or ""
    return format("%s, with %.4g degrees left to turn%s", text, degrees, against)
  elseif not goal then
    return text
      .. ", with no place to go: it has arrived, was sent nowhere, or its velocity was written"
  end
  local heading = goal - at
  if actor.movement == "walk" and actor.ground then -- Its ground is not in its way.
    heading = heading - actor.ground_normal * heading:dot(actor.ground_normal)
  end
  local names, first = blockers(actor, heading)
  host.blame(actor, first)
  local state = not actor.enabled and "and is disabled"
    or names and "and is blocked by " .. names
    or format("and is still on its way, at %.4g m/s", actor.velocity:length())
  return format("%s, %.4g m from its goal at %s, %s", text, at:distance(goal), place(goal), state)
end

---Why an actor did not meet the first of those that its last teleport jumped across.
---@param actor any
---@return string?
local function jumped_over(actor)
  local jumps, flips = host.teleports(actor)
  for index, other in ipairs((jumps + flips > 0 and actor.alive) and world:actors() or {}) do
    if index > MOST_TRIED then return nil end
    local why = world:why(actor, other)
    if names_teleport(why) then return format("why (%s): %s", why.reason, why.text) end
  end
end

---What came instead of the event that `expect` missed, and why, in one or more lines.
---@param pattern carom.Pattern
---@param start integer Where in the log it began to look.
---@param pair? carom.Approach
---@return string
function misses.explain(pattern, start, pair)
  local subject, lines = pattern.subject, { nearest_miss(pattern, start) }
  if pair then
    explain_pair(lines, pair, pattern.kind)
    return concat(lines, "\n  ")
  end
  local actors = { type(subject) == "userdata" and subject or nil }
  for _, actor in ipairs(actors[1] and {} or world:actors()) do
    if #actors < MOST_LISTED and events.is(actor, subject) then actors[#actors + 1] = actor end
  end
  host.blame(actors[1])
  if #actors == 0 then
    lines[2] = type(subject) == "string" and "no actor is named " .. name_of(subject)
      or "no actor has " .. show(subject)
  end
  local explain = { arrive = describe_travel, hit = jumped_over, overlap_begin = jumped_over }
  for _, actor in ipairs(explain[pattern.kind] and actors or {}) do
    lines[#lines + 1] = explain[pattern.kind](actor)
  end
  return concat(lines, "\n  ")
end

---Where each dynamic actor is, as a wait begins.
---@return table<carom.Actor, carom.Vec>
function misses.note_movers()
  local places = {}
  for _, actor in ipairs(world:actors()) do
    if actor.type == "dynamic" then places[actor] = actor.world_position end
  end
  return places
end

---Lines for the dynamic actors: first those that have moved, and last the children that have.
---@param start table<carom.Actor, carom.Vec>
---@return string
function misses.describe_movers(start)
  local ranks, lines, count = { {}, {}, {} }, { "" }, 0
  for _, actor in ipairs(world:actors()) do
    local still = start[actor] == actor.world_position
    local rank = ranks[actor.parent and 3 or still and 2 or 1]
    if actor.type == "dynamic" and not (still and actor.parent) then rank[#rank + 1] = actor end
  end
  for _, rank in ipairs(ranks) do
    for _, actor in ipairs(rank) do
      count = count + 1
      if count == 1 then host.blame(actor) end
      if count <= MOST_LISTED then
        local at, from = actor.world_position, start[actor]
        local text =
          format("%s %s at %s", name_of(actor), from == at and "stayed" or "is", place(at))
        if from and from ~= at then text = format("%s, from %s", text, place(from)) end
        if actor.velocity:length() > 0 then text = text .. ", going " .. place(actor.velocity) end
        local names = blockers(actor)
        lines[#lines + 1] = names and text .. ", against " .. names or text
      end
    end
  end
  if count > MOST_LISTED then lines[#lines + 1] = format("and %d more", count - MOST_LISTED) end
  return concat(lines, "\n  ")
end

return misses
