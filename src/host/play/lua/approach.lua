-- How close two actors came while a test waited for them to meet.
--
-- Waiting only notes where they were. The measuring is done after a failure, on stand-ins in a
-- world of their own, and between ticks too: a bullet is nearest at no tick's end.
local carom, events, motion = (...).carom, (...).events, (...).motion
local world, new_world = carom.world, carom.new_world

local ipairs, pcall, type = ipairs, pcall, type
local ceil, max, min = math.ceil, math.max, math.min

local MOST_NAMESAKES = 8 -- How many actors of one name are followed at a time.
local TOUCHING = 1e-4 -- Metres: the gap at which a blocked actor rests.
local PIECE_DEGREES = 10 -- A tick is searched in pieces, in each of which the pair turns this far,
local MOST_PIECES = 72 -- unless that would take more than this many.

---@class carom.Trail The poses of one actor.
---@field actor any
---@field poses table<integer, carom.Pose> By tick.

---@class carom.Side The actors that one argument of `expect` stands for.
---@field subject any As in a pattern.
---@field trails carom.Trail[] Of every one that has been followed.
---@field live carom.Trail[]
---@field population? integer The world's, when it was last searched.

---@class carom.Approach
---@field first_tick integer
---@field sides carom.Side[]

local approach = { TOUCHING = TOUCHING }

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
  if type(side.subject) == "string" and not world:find(side.subject) then return end
  for _, actor in ipairs(world:actors()) do
    if #live == MOST_NAMESAKES then return end
    if events.is(actor, side.subject) then follow(side, actor) end
  end
end

---Notes where the actors are now.
---@param self carom.Approach
function approach.note(self)
  for _, side in ipairs(self.sides) do
    if type(side.subject) ~= "userdata" then find_namesakes(side) end
    for _, trail in ipairs(side.live) do
      if trail.actor.alive then trail.poses[world.tick] = motion.pose_of(trail.actor) end
    end
  end
end

---@param a any As in a pattern.
---@param b any The same.
---@return carom.Approach
function approach.start(a, b)
  local self = { first_tick = world.tick, sides = {} }
  for index, subject in ipairs { a, b } do
    self.sides[index] = { subject = subject, trails = {}, live = {} }
    if type(subject) == "userdata" then follow(self.sides[index], subject) end
  end
  approach.note(self)
  return self
end

---Gives the stand-in the shape that an actor had in a tick, and returns how the actor moved in it.
---@param stand_in any
---@param trail carom.Trail
---@param tick integer
---@param swept? boolean
---@return carom.Motion
local function imitate(stand_in, trail, tick, swept)
  local pose = trail.poses[tick]
  local moved = motion.between(trail.poses[tick - 1], pose, swept)
  if stand_in.shape ~= pose.shape or stand_in.scale ~= moved.scale then
    stand_in.scale = { 1, 1, 1 }
    stand_in.shape = pose.shape
    stand_in.scale = moved.scale
  end
  return moved
end

---@class carom.Closest Two actors, and where they were at a moment of a tick.
---@field a any
---@field b any
---@field tick integer
---@field gap number
---@field point_a any The nearest to the other.
---@field point_b any
---@field position_a any
---@field position_b any
---@field rotation_a any
---@field rotation_b any

---The least gap in one tick, if that could be under `record`; otherwise any that it had.
---@param stage { world: any, a: any, b: any, swept: boolean? }
---@param a carom.Trail
---@param b carom.Trail
---@param tick integer
---@param record number
---@return carom.Closest
local function least_gap(stage, a, b, tick, record)
  local first = imitate(stage.a, a, tick, stage.swept)
  local second = imitate(stage.b, b, tick, stage.swept)
  local least = { a = a.actor, b = b.actor, tick = tick, gap = 1 / 0 }
  local function gap_at(fraction)
    stage.a.position, stage.a.rotation = first.at(fraction)
    stage.b.position, stage.b.rotation = second.at(fraction)
    local gap, on_a, on_b = stage.world:distance(stage.a, stage.b)
    if gap < least.gap then
      least.gap, least.point_a, least.point_b = gap, on_a, on_b
      least.position_a, least.position_b = stage.a.position, stage.b.position
      least.rotation_a, least.rotation_b = stage.a.rotation, stage.b.rotation
    end
    return gap
  end
  local function offset_at(fraction) return first.at(fraction) - second.at(fraction) end
  local turns = ceil((first.degrees + second.degrees) / PIECE_DEGREES)
  local pieces = min(max(first.legs, second.legs, turns), MOST_PIECES)
  local sweep = motion.sweep(first, stage.a.shape) + motion.sweep(second, stage.b.shape)
  gap_at(1)
  for piece = 1, pieces do
    local low, high = (piece - 1) / pieces, piece / pieces
    local middle = offset_at((low + high) / 2)
    local speed = (offset_at(low):distance(middle) + middle:distance(offset_at(high))) * pieces
    local gap, rate = gap_at(high), speed * 1.1 + sweep -- The most that it changes, in a tick.
    -- The gap between two convex shapes in about straight motion has one minimum.
    while (high - low) * rate > TOUCHING and gap - (high - low) * rate < min(record, least.gap) do
      local third = (high - low) / 3
      local early, late = gap_at(low + third), gap_at(high - third)
      if max(early, late, gap) - min(early, late, gap) < 1e-12 then break end -- It is level.
      low, high = early <= late and low or low + third, early <= late and high - third or high
      gap = min(gap, early, late)
    end
  end
  return least
end

---How close the pair came. Nil if no two of its actors were there at once, each with a shape.
---@param self carom.Approach
---@param swept? boolean Look only at ticks with a teleport, as if that had been steady motion.
---@return carom.Closest?
function approach.closest(self, swept)
  local stage, record = { world = new_world(), swept = swept }, 1 / 0
  local closest
  stage.a = stage.world:spawn { type = "dynamic", movement = "push" }
  stage.b = stage.world:spawn { type = "dynamic", movement = "push" }
  for _, a in ipairs(self.sides[1].trails) do
    for _, b in ipairs(self.sides[2].trails) do
      for tick = self.first_tick, a.actor ~= b.actor and world.tick or -1 do
        local counts = not swept
          or motion.teleported(a.poses[tick - 1], a.poses[tick])
          or motion.teleported(b.poses[tick - 1], b.poses[tick])
        if counts and a.poses[tick] and b.poses[tick] then
          -- A pivot has no distance. `why` will say so.
          local measured, least = pcall(least_gap, stage, a, b, tick, record)
          if measured and least.gap < record - TOUCHING / 100 then
            closest, record = least, least.gap
          end
        end
      end
    end
  end
  return closest
end

return approach
