-- What `carom LEVEL` adds to a level: looking round, the camera, and reports.
local carom = require "carom"
local parts = ...
local world, input, vec = carom.world, carom.input, carom.vec

local DEGREES_A_PIXEL, DEGREES_A_SECOND = 0.12, 120
local FALL = 10 -- Metres under the level at which the capsule goes back to the start.
local PROBE = carom.shape.sphere(0.01)

---@param level carom.WalkLevel
local function control_side_on(level)
  local offset = vec(0, 0.5, 11) * level.options.height
  carom.camera { follow = level.player, offset = offset }
  world:on("tick", function()
    local x = math.max(-1, math.min(1, input.axis("a", "d") + input.axis("left", "right")))
    level:steer(vec(x, 0, 0), input.down "space" or input.down "w" or input.down "up")
  end)
end

---@param level carom.WalkLevel
local function control_from_behind(level)
  local yaw, pitch = math.deg(math.atan(-level.facing.x, -level.facing.z)), -15
  local back = vec(0, 0, 2.5 * level.options.height)
  local function aim()
    local offset = carom.quat({ 0, 1, 0 }, yaw) * (carom.quat({ 1, 0, 0 }, pitch) * back)
    carom.camera { follow = level.player, offset = offset, fov = 65 }
  end
  aim()
  world:on("tick", function(dt)
    local dx, dy = input.mouse()
    local right = dx * DEGREES_A_PIXEL + input.axis("left", "right") * DEGREES_A_SECOND * dt
    local down = dy * DEGREES_A_PIXEL + input.axis("up", "down") * DEGREES_A_SECOND * dt
    if right ~= 0 or down ~= 0 then
      yaw, pitch = (yaw - right) % 360, math.max(-85, math.min(60, pitch - down))
      aim()
    end
    local wish = vec(input.axis("a", "d"), 0, input.axis("w", "s")):normalized()
    level:steer(carom.quat({ 0, 1, 0 }, yaw) * wish, input.down "space")
  end)
end

---One actor holds all the liquids of a Quake entity, water and lava alike.
---@param trigger carom.Actor
---@param point carom.Vec Where it was entered.
---@return string?
local function liquid_at(trigger, point)
  local hit = world:sweep(PROBE, point, point - { 0, 0.01, 0 }, {
    triggers = true,
    filter = function(other) return other == trigger end,
  })
  return hit and hit.material and hit.material:match "[^/]*$":match "^%*.*"
end

---@param level carom.WalkLevel
local function report(level)
  local player, classes = level.player, {}
  for i, actor in ipairs(level.actors) do
    classes[actor] = level.nodes[i].class
  end
  local function describe(actor, material)
    local more = material or classes[actor]
    more = more and more ~= actor.name and (" (%s)"):format(more) or ""
    return parts.start.plain(actor.name .. more)
  end
  local entered = {} -- By trigger: how it was described then.
  player:on("overlap_begin", function(_, other, event)
    entered[other] = describe(other, other.material or liquid_at(other, event.point))
    print(("%.2f s: entered %s"):format(event.time, entered[other]))
  end)
  player:on(
    "overlap_end",
    function(_, other, event)
      print(("%.2f s: left %s"):format(event.time, entered[other] or describe(other)))
    end
  )
  local keys = level.flat and "A and D to walk" or "WASD to walk, mouse or arrows to look"
  local function show()
    local lines = { keys .. ", Space to jump", "feet " .. parts.start.show(level:feet()) }
    if player.ground then
      lines[#lines + 1] = "on " .. describe(player.ground, player.ground_material)
    end
    for _, other in ipairs(player:overlapping()) do
      lines[#lines + 1] = "in " .. (entered[other] or describe(other))
    end
    carom.hud(table.concat(lines, "\n"))
  end
  show()
  world:on("after_tick", show)
end

---@param level carom.WalkLevel
local function catch_falls(level)
  local player, last = level.player, level.start
  local lowest = math.min(level.bounds.min.y, level.start.y) - FALL
  world:on("after_tick", function()
    if player.ground then last = level:feet() end
    if player.position.y > lowest then return end
    print(("%.2f s: fell out from %s"):format(world.time, parts.start.show(last)))
    last = level.start
    player.position, player.velocity = last + { 0, level.options.height / 2, 0 }, { 0, 0, 0 }
  end)
end

---@param level carom.WalkLevel
return function(level)
  print("starting " .. level.start_text)
  if level.start_fault then
    parts.warn(
      level.start_fault .. "; --from NAME starts elsewhere, and --solid NAME makes actors block"
    )
  end
  (level.flat and control_side_on or control_from_behind)(level)
  catch_falls(level)
  report(level)
end
