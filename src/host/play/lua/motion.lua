-- Where an actor was at any moment of a tick, worked out from its poses at the tick's two ends.
local host, carom = (...).host, (...).carom
local world, quat = carom.world, carom.quat

local ipairs, abs, acos, deg, rad = ipairs, math.abs, math.acos, math.deg, math.rad
local max, min = math.max, math.min

local SLACK = 1e-4 -- Metres.

---@class carom.Pose An actor's own fields, so a child's are in its parent's frame.
---@field position any
---@field rotation any
---@field scale any
---@field shape any
---@field velocity any
---@field acceleration any
---@field spin any
---@field bends any[] Points on the way here, if it has no parent.
---@field jumps integer How often its position has been written.
---@field flips integer How often its rotation has.
---@field parent? carom.Pose

---@class carom.Motion
---@field at fun(fraction: number): any, any Its position and rotation, in world space.
---@field scale any In world space.
---@field degrees number The most that it can have turned.
---@field legs integer Into how many pieces its path must be cut for each to be about straight.

local motion = {}

---@param actor any
---@return carom.Pose
function motion.pose_of(actor)
  local parent, jumps, flips = actor.parent, host.teleports(actor)
  return {
    jumps = jumps,
    flips = flips,
    position = actor.position,
    rotation = actor.rotation,
    scale = actor.scale,
    shape = actor.shape,
    velocity = actor.velocity,
    acceleration = actor.acceleration,
    spin = actor.spin,
    bends = parent and {} or host.path(actor),
    parent = parent and motion.pose_of(parent),
  }
end

---Along lines through the points, at a steady speed.
---@param points any[]
---@return fun(fraction: number): any
local function polyline(points)
  local length = 0
  for index = 2, #points do
    length = length + points[index - 1]:distance(points[index])
  end
  return function(fraction)
    local left = fraction * length
    for index = 2, #points do
      local leg = points[index - 1]:distance(points[index])
      if left < leg then return points[index - 1]:lerp(points[index], left / leg) end
      left = left - leg
    end
    return points[#points]
  end
end

---Its position: on a parabola if it flew freely, and otherwise through its bends. The way from
---`before` is left out if it was teleported.
---@param before carom.Pose
---@param now carom.Pose
---@param swept? boolean
---@return fun(fraction: number): any
---@return integer legs
local function travel(before, now, swept)
  local function flight(fraction)
    local seconds = (fraction - 1) / world.tick_rate
    return now.position + (now.velocity + now.acceleration * (seconds / 2)) * seconds
  end
  if flight(0):distance(before.position) < SLACK then
    return flight,
      now.acceleration:length() / world.tick_rate / world.tick_rate > 8 * SLACK and 4 or 1
  end
  local points = { (swept or now.jumps == before.jumps) and before.position or nil }
  for _, bend in ipairs(now.bends) do
    points[#points + 1] = bend
  end
  points[#points + 1] = now.position
  return polyline(points), 1 + 4 * #now.bends
end

---Its rotation: by its spin, if that leads from `before`. A handler may have changed it since.
---Otherwise it turned the shorter way, as to a pose, unless it was teleported.
---@param before carom.Pose
---@param now carom.Pose
---@param swept? boolean
---@return fun(fraction: number): any
---@return number degrees
local function turning(before, now, swept)
  for _, spin in ipairs { now.spin, before.spin } do
    local degrees = spin:length() / world.tick_rate
    local function at(fraction) return quat(spin, degrees * (fraction - 1)) * now.rotation end
    if degrees > 0 and abs((at(0) * before.rotation:inverse()).w) > 1 - 1e-9 then
      return at, degrees
    end
  end
  local from = (swept or now.flips == before.flips) and before.rotation or now.rotation
  return function(fraction) return from:slerp(now.rotation, fraction) end,
    2 * deg(acos(min(abs((from:inverse() * now.rotation).w), 1)))
end

---@param before? carom.Pose None if it has just come.
---@param now carom.Pose
---@param swept? boolean Take each teleport to have been steady motion.
---@return carom.Motion
function motion.between(before, now, swept)
  local position, legs = polyline { now.position }, 1
  local rotation, degrees = function(_) return now.rotation end, 0
  if before then
    position, legs = travel(before, now, swept)
    rotation, degrees = turning(before, now, swept)
  end
  local outer = now.parent and motion.between(before and before.parent, now.parent, swept)
  return {
    at = function(fraction)
      if not outer then return position(fraction), rotation(fraction) end
      local origin, turn = outer.at(fraction)
      return origin + turn * (outer.scale * position(fraction)), turn * rotation(fraction)
    end,
    scale = outer and outer.scale * now.scale or now.scale,
    degrees = degrees + (outer and outer.degrees or 0),
    legs = max(legs, outer and outer.legs or 1),
  }
end

---Whether it, or anything that it hangs from, was teleported between two poses.
---@param before? carom.Pose
---@param now? carom.Pose
---@return boolean
function motion.teleported(before, now)
  if not (before and now) then return false end
  return now.jumps ~= before.jumps
    or now.flips ~= before.flips
    or motion.teleported(before.parent, now.parent)
end

---How far turning can have taken any point of the shape.
---@param self carom.Motion
---@param shape any
---@return number
function motion.sweep(self, shape)
  local x, y, z = self.scale:unpack()
  local radius = shape.sphere.center:length() + shape.sphere.radius
  return rad(self.degrees) * radius * max(abs(x), abs(y), abs(z))
end

return motion
