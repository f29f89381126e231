-- One robot in five volumes. The same probe scans each, and marks where the volume stops it: green
-- if the robot is there too, red for a false hit. W and S move the probe, and Space stops the turn.
local carom = require("carom")
local world, shape, vec, input = carom.world, carom.shape, carom.vec, carom.input

local turn_speed = carom.param("spin", 20.0, { min = 0, max = 180 })
local robot = carom.model("../assets/robot.obj")
local shell = carom.model("../assets/robot_shell.obj")

local spacing, rays, lowest, highest = 2.35, 29, 0.05, 1.95
local slant = vec(-0.6, 0, -0.8) -- Along an axis, the world box looks no larger than the other box.

---@class Stand
---@field name string
---@field volume carom.Actor Collides as the volume, and looks like the robot.
---@field truth carom.Actor The robot's own triangles.
---@field hits integer
---@field false_hits integer

---@type Stand[]
local stands = {}

for index, kind in ipairs({
  { "sphere", robot:shape("sphere") },
  { "world box", robot:shape("aabb") },
  { "oriented box", robot:shape("box") },
  { "authored boxes", robot:shape("authored") },
  { "collision mesh", shell:shape("authored") },
}) do
  local position = vec((index - 3) * spacing, 0.6, index % 2 == 0 and -2.6 or 2)
  world:spawn({
    shape = shape.cylinder(1.35, 0.6, 32),
    position = position - vec(0, 0.3, 0),
    color = "#aeb7c4",
    collision = "ignore",
  })

  ---@param fields carom.ActorFields
  ---@return carom.Actor
  local function turning(fields)
    fields.type, fields.movement = "dynamic", "push" -- A mesh moves only as a pusher.
    fields.position, fields.spin = position, vec(0, turn_speed, 0)
    return world:spawn(fields)
  end
  stands[index] = {
    name = kind[1],
    volume = turning({ name = kind[1], shape = kind[2], model = robot, layer = kind[1] }),
    truth = turning({ shape = robot:shape("mesh"), layer = "robot " .. index, visible = false }),
    hits = 0,
    false_hits = 0,
  }
end

---Shoots a level ray through a stand.
---@param stand Stand
---@param direction carom.Vec Of unit length.
---@param x number To the right of the robot's middle.
---@param y number From its base.
---@return "miss"|"hit"|"false hit" outcome
---@return carom.Vec? point Where the volume stopped the shot.
local function probe(stand, direction, x, y)
  local middle = stand.volume.position + direction:cross(vec(0, x, 0)) + vec(0, y, 0)
  local from, to = middle - direction * 1.8, middle + direction * 1.8
  local hit = world:raycast(from, to, { layers = { stand.volume.layer } })
  if not hit then return "miss" end
  local truly = world:raycast(from, to, { layers = { stand.truth.layer } })
  return truly and "hit" or "false hit", hit.point
end

---@param stand Stand
---@param height number
local function scan(stand, height)
  for ray = 1, rays do
    local outcome, point = probe(stand, slant, 3.2 * ((ray - 0.5) / rays - 0.5), height)
    if point then
      local wrong = outcome == "false hit"
      stand.hits = stand.hits + 1
      stand.false_hits = stand.false_hits + (wrong and 1 or 0)
      local color = wrong and "#ff5252" or "#5be37d"
      carom.draw.line(point - slant * 0.7, point, { color = color })
    end
  end
end

---@param stand Stand
local function show(stand)
  local volume = stand.volume
  local place = { position = volume.position, rotation = volume.rotation }
  carom.draw.shape(assert(volume.shape), place, { color = "#2f9bff" })
  local share = 100 * stand.false_hits / math.max(stand.hits, 1)
  carom.draw.text(volume.position + vec(0, -0.6, 1.4), ("%.0f%% false hits"):format(share))
end

local height, steered = lowest, false

world:on("after_tick", function(dt)
  local wish = input.axis("s", "w")
  steered = steered or wish ~= 0
  if steered then
    height = math.min(math.max(height + wish * dt, lowest), highest)
  else
    height = lowest + (highest - lowest) * (1 - math.abs(world.time / 3.5 % 2 - 1))
  end
  for _, stand in ipairs(stands) do
    if input.pressed("space") then
      local spin = vec(0, turn_speed, 0) - stand.volume.spin
      stand.volume.spin, stand.truth.spin = spin, spin
    end
    scan(stand, height)
    show(stand)
  end
  carom.hud("Red rays hit the volume but miss the robot.\nW, S: move the probe   Space: stop")
end)

carom.camera({ position = { 0, 6.8, 10.2 }, target = { 0, 1, 0 } })

return { stands = stands, probe = probe }
