-- Walkers brush past each other in lanes. Each has 15 hitboxes, posed from keyframes every tick.
local carom = require "carom"
local world, shape, vec, quat = carom.world, carom.shape, carom.vec, carom.quat

local count = carom.param("count", 200, { min = 1, max = 10000 })
local swept = carom.param("swept", false) -- With pose_to, and not by writing the fields.
local lanes, cycle = math.ceil(math.sqrt(2 * count)), 60

-- A bone hangs from its joint or else the bone before, and swings about X by up to so many degrees.
local bones = {
  { joint = vec(0, 0.9, 0), length = 0.28, radius = 0.12, swing = 3 },
  { joint = vec(0, 0.6, 0), length = 0.45, radius = 0.17, swing = 4 },
  { joint = vec(0, 0.2, 0), length = 0.35, radius = 0.16, swing = 4 },
}
local arm = { joint = vec(0.3, 0.55, 0), radius = 0.07, swing = 40 }
local leg = { joint = vec(0.1, 0, 0), radius = 0.08, swing = -30 }
for side = -1, 1, 2 do
  for _, limb in ipairs { arm, leg } do
    for part = 1, 3 do
      bones[#bones + 1] = {
        joint = part == 1 and limb.joint * vec(side, 1, 1) or nil,
        length = 0.3,
        radius = limb.radius,
        swing = side * limb.swing * (0.8 + part / 5),
      }
    end
  end
end

local frames = {}
for frame = 1, cycle do
  local poses, tip = {}, vec()
  for i, bone in ipairs(bones) do
    local rotation = quat({ 1, 0, 0 }, bone.swing * math.sin(2 * math.pi * frame / cycle))
    local half, joint = rotation * vec(0, -bone.length / 2, 0), bone.joint or tip
    poses[i], tip = { position = joint + half, rotation = rotation }, joint + half * 2
  end
  frames[frame] = poses
end

world:spawn { shape = shape.box { 2 * lanes, 1, 4 * lanes + 200 }, position = { 0, -0.5, 0 } }

local body, walkers = shape.capsule(0.3, 1.8), {}
for _, bone in ipairs(bones) do
  bone.shape = shape.capsule(bone.radius, bone.length + bone.radius)
end
for i = 0, count - 1 do
  local lane, place, phase = i % lanes, math.floor(i / lanes), math.random(cycle)
  local actor = world:spawn {
    type = "dynamic",
    shape = body,
    movement = "walk",
    position = { (lane - lanes / 2) * 0.7, 0.9, 2 * place + math.random() },
    velocity = { 0, 0, lane % 2 == 0 and 1.4 or -1.4 },
    acceleration = { 0, -9.8, 0 },
    visible = false,
  }
  local hitboxes = {}
  for k, bone in ipairs(bones) do
    hitboxes[k] = world:spawn {
      parent = actor,
      shape = bone.shape,
      position = frames[phase][k].position,
      rotation = frames[phase][k].rotation,
      layer = "hitbox",
      collision = { hitbox = "overlap", others = "ignore" },
    }
  end
  walkers[i + 1] = { phase = phase, hitboxes = hitboxes }
end

world:on("tick", function()
  local tick = world.tick
  for _, walker in ipairs(walkers) do
    local poses = frames[(tick + walker.phase) % cycle + 1]
    for k, hitbox in ipairs(walker.hitboxes) do
      local pose = poses[k]
      if swept then
        hitbox:pose_to(pose)
      else
        hitbox.position, hitbox.rotation = pose.position, pose.rotation
      end
    end
  end
end)

local touches = 0
world:on("overlap_begin", function(a, b) touches = touches + 1 end)

carom.camera { position = { lanes / 2, 5, -6 }, target = { 0, 1, lanes / 3 } }
