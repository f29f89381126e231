-- How close two actors came while a test waited for them to meet.
--
-- Waiting only notes where they were. The measuring is done after a failure, on stand-ins in a
-- world of their own, and between ticks too: a bullet is nearest at no tick's end.
local carom, motion = (...).carom, (...).motion
local world, new_world = carom.world, carom.new_world

local ipairs, pcall, type = ipairs, pcall, type
local concat, format, ceil, max, min = table.concat, string.format, math.ceil, math.max, math.min

local MOST_NAMESAKES = 8 -- How many actors of one name are followed at a time.
local TOUCHING = 1e-4 -- Metres: the gap at which a blocked actor rests.
local PIECE_DEGREES = 10 -- A tick is searched in pieces, in each of which the pair turns this far,
local MOST_PIECES = 72 -- unless that would take more than this many.

---@class carom.Trail The poses of one actor.
---@field actor any
---@field poses table<integer, carom.Pose> By tick.

---@class carom.Side The actors that one argument of `expect` stands for.
---@field subject any An actor or a name.
---@field trails carom.Trail[] Of every one that has been followed.
---@field live carom.Trail[]
---@field population? integer The world's, when it was last searched for the name.

---@class carom.Approach
---@field first_tick integer
---@field sides carom.Side[]

local approach = {}

---@param side carom.Side
---@param actor any
local function follow(side, actor)
  for _, trail in ipairs(side.live) do
    if trail.actor == actor then return end
  end
  local trail = { actor = actor, poses = {} }
  side.live[#side.live + 1] = trail
  side.trails[#side.trails + 1] = trail
end

---Drops the dead, and looks for new actors of the name if the world seems to have changed.
---@param side carom.Side
local function find_namesakes(side)
  local population, live = world:stats().actors, {}
  for _, trail in ipairs(side.live) do
    if trail.actor.alive then live[#live + 1] = trail end
  end
  if population == side.population and #live == #side.live then return end
  side.population, side.live = population, live
  if not world:find(side.subject) then return end
  for _, actor in ipairs(world:actors()) do
    if #live == MOST_NAMESAKES then return end
    if actor.name == side.subject then follow(side, actor) end
  end
end

---Notes where the actors are now.
---@param self carom.Approach
function approach.note(self)
  for _, side in ipairs(self.sides) do
    if type(side.subject) == "string" then find_namesakes(side) end
    for _, trail in ipairs(side.live) do
      if trail.actor.alive then trail.poses[world.tick] = motion.pose_of(trail.actor) end
    end
  end
end

---@param a any An actor or a name.
---@param b any The same.
---@return carom.Approach
function approach.start(a, b)
  local self = { first_tick = world.tick, sides = {} }
  for index, subject in ipairs { a, b } do
    self.sides[index] = { subject = subject, trails = {}, live = {} }
    if type(subject) ~= "string" then follow(self.sides[index], subject) end
  end
  approach.note(self)
  return self
end

---Gives the stand-in the shape that an actor had in a tick, and returns how the actor moved in it.
---@param stand_in any
---@param trail carom.Trail
---@param tick integer
---@return carom.Motion
local function imitate(stand_in, trail, tick)
  local pose = trail.poses[tick]
  local moved = motion.between(trail.poses[tick - 1], pose)
  if stand_in.shape ~= pose.shape or stand_in.scale ~= moved.scale then
    stand_in.scale = { 1, 1, 1 }
    stand_in.shape = pose.shape
    stand_in.scale = moved.scale
  end
  return moved
end

---The least gap in one tick, if that could be under `record`; otherwise any that it had.
---@param stage { world: any, a: any, b: any }
---@param a carom.Trail
---@param b carom.Trail
---@param tick integer
---@param record number
---@return number
local function least_gap(stage, a, b, tick, record)
  local first, second = imitate(stage.a, a, tick), imitate(stage.b, b, tick)
  local function gap_at(fraction)
    stage.a.position, stage.a.rotation = first.at(fraction)
    stage.b.position, stage.b.rotation = second.at(fraction)
    return (stage.world:distance(stage.a, stage.b))
  end
  local function offset_at(fraction) return first.at(fraction) - second.at(fraction) end
  local turns = ceil((first.degrees + second.degrees) / PIECE_DEGREES)
  local pieces = min(max(first.legs, second.legs, turns), MOST_PIECES)
  local sweep = motion.sweep(first, stage.a.shape) + motion.sweep(second, stage.b.shape)
  local least = gap_at(1)
  for piece = 1, pieces do
    local low, high = (piece - 1) / pieces, piece / pieces
    local middle = offset_at((low + high) / 2)
    local speed = (offset_at(low):distance(middle) + middle:distance(offset_at(high))) * pieces
    local gap, rate = gap_at(high), speed * 1.1 + sweep -- The most that it changes, in a tick.
    -- The gap between two convex shapes in about straight motion has one minimum.
    while (high - low) * rate > TOUCHING and gap - (high - low) * rate < min(record, least) do
      local third = (high - low) / 3
      local early, late = gap_at(low + third), gap_at(high - third)
      if max(early, late, gap) - min(early, late, gap) < 1e-12 then break end -- It is level.
      low, high = early <= late and low or low + third, early <= late and high - third or high
      gap = min(gap, early, late)
    end
    least = min(least, gap)
  end
  return least
end

---@class carom.Closest
---@field a? any
---@field b? any
---@field gap number
---@field tick? integer

---@param self carom.Approach
---@param closest carom.Closest Is updated as nearer pairs are found.
local function measure(self, closest)
  local stage = { world = new_world() }
  stage.a = stage.world:spawn { type = "dynamic", movement = "push" }
  stage.b = stage.world:spawn { type = "dynamic", movement = "push" }
  for _, a in ipairs(self.sides[1].trails) do
    for _, b in ipairs(self.sides[2].trails) do
      for tick = self.first_tick, a.actor ~= b.actor and world.tick or -1 do
        if a.poses[tick] and b.poses[tick] then
          closest.a, closest.b = closest.a or a.actor, closest.b or b.actor
          -- A pivot has no distance. `why` will say so.
          local measured, gap = pcall(least_gap, stage, a, b, tick, closest.gap)
          if measured and gap < closest.gap - TOUCHING / 100 then
            closest.a, closest.b, closest.gap, closest.tick = a.actor, b.actor, gap, tick
          end
        end
      end
    end
  end
end

---@param gap number
---@return string
local function describe_gap(gap)
  if gap > TOUCHING then return format("passed %.4g m apart", gap) end
  return gap < -TOUCHING and format("were %.4g m inside each other", -gap) or "touched"
end

---Lines that say how close the pair came, and why it does not collide.
---@param self carom.Approach
---@return string
function approach.explain(self)
  local lines, closest = {}, { gap = 1 / 0 }
  measure(self, closest)
  local a, b = closest.a, closest.b
  if closest.tick then
    local pair, gap = format("'%s' and '%s'", a.name, b.name), describe_gap(closest.gap)
    lines[1] = format("\n  closest approach: %s %s at tick %d", pair, gap, closest.tick)
  end
  local first, second = self.sides[1].trails[1], self.sides[2].trails[1]
  a, b = a or first and first.actor, b or second and second.actor
  if a and b and a ~= b then
    local why = world:why(a, b)
    lines[#lines + 1] = format("\n  why (%s): %s", why.reason, why.text)
  end
  for _, side in ipairs(self.sides) do
    if #side.trails == 0 then
      lines[#lines + 1] = format("\n  no actor was named '%s' at the end of any tick", side.subject)
    end
  end
  return concat(lines)
end

return approach
