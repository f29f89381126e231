-- What the tests in this folder share.
local carom = require "carom"
local world, shape, vec = carom.world, carom.shape, carom.vec

local support = {}

function support.merge(...)
  local merged = {}
  for _, fields in ipairs { ... } do
    for key, value in pairs(fields) do
      merged[key] = value
    end
  end
  return merged
end

-- Each reaches exactly 0.5 from its centre along X, both ways, and less than 1 along Y and Z.
local bodies = {
  sphere = function() return shape.sphere(0.5) end,
  box = function() return shape.box(1) end,
  aabb = function() return shape.aabb(1) end,
  capsule = function() return shape.capsule(0.5, 1.6) end,
  cylinder = function() return shape.cylinder(0.5, 1, 12) end,
  hull = function()
    local points = {}
    for _, axis in ipairs { vec(0.5, 0, 0), vec(0, 0.5, 0), vec(0, 0, 0.5) } do
      table.move({ axis, -axis }, 1, 2, #points + 1, points)
    end
    return shape.hull(points)
  end,
  compound = function()
    return shape.compound {
      { shape = shape.box { 0.5, 1, 1 }, position = { -0.25, 0, 0 } },
      { shape = shape.box { 0.5, 1, 1 }, position = { 0.25, 0, 0 } },
    }
  end,
}

local variants = {
  { "sphere" },
  { "sphere", mirrored = true },
  { "sphere", swapped = true },
  { "sphere", mirrored = true, swapped = true },
  { "box", mirrored = true },
  { "box", swapped = true },
  { "aabb", mirrored = true, swapped = true },
  { "capsule", swapped = true },
  { "cylinder", mirrored = true },
  { "hull", mirrored = true, swapped = true },
  { "compound" },
}

local function make_scene(variant)
  local scene = { body = bodies[variant[1]](), side = variant.mirrored and -1 or 1 }
  -- Two of these meet corner to corner, where any of several normals is right.
  scene.pointed = scene.body.kind == "hull"

  -- A vector of the scene, which may be mirrored in X.
  function scene.at(x, y, z) return vec(x * scene.side, y or 0, z or 0) end

  -- The fields of a mover that is 1 m long.
  function scene.ball(x, speed, fields)
    local motion = { position = scene.at(x), velocity = scene.at(speed or 0) }
    local ball = { name = "ball", type = "dynamic", shape = scene.body }
    return support.merge(ball, motion, fields or {})
  end

  -- The fields of a static slab across the X axis.
  function scene.wall(x, thickness, fields)
    local wall = { name = "wall", shape = shape.box { thickness, 4, 4 }, position = scene.at(x) }
    return support.merge(wall, fields or {})
  end

  function scene.trigger(x, thickness, fields)
    local trigger = support.merge({ name = "trigger", collision = "overlap" }, fields or {})
    return scene.wall(x, thickness, trigger)
  end

  -- Spawns each, perhaps last first, and returns them in the order given.
  function scene.spawn(...)
    local all, actors = { ... }, {}
    for i = 1, #all do
      local index = variant.swapped and #all + 1 - i or i
      actors[index] = world:spawn(all[index])
    end
    return table.unpack(actors)
  end

  return scene
end

-- Declares a test once for each variant of its scene: mirrored, with the spawn order swapped, and
-- with other shapes. `run` takes the test and the scene.
function support.case(name, run)
  for _, variant in ipairs(variants) do
    local mirrored, swapped = variant.mirrored and ", mirrored", variant.swapped and ", swapped"
    local label = ("%s (%s%s%s)"):format(name, variant[1], mirrored or "", swapped or "")
    carom.test(label, function(t) run(t, make_scene(variant)) end)
  end
end

-- Returns a list to which the actor's handlers add lines such as "end trigger moved".
function support.log(actor)
  local lines = {}
  for _, kind in ipairs { "overlap_begin", "overlap_end", "hit", "crush", "arrive" } do
    actor:on(kind, function(_, other, event)
      local words = { (kind:gsub("overlap_", "")), other and other.name, event.reason }
      lines[#lines + 1] = table.concat(words, " ")
    end)
  end
  return lines
end

function support.names(list)
  local names = {}
  for i, item in ipairs(list) do
    names[i] = (type(item) == "table" and item.actor or item).name
  end
  return names
end

-- A dynamic sphere of radius 0.5.
function support.ball(fields)
  local ball = { name = "ball", type = "dynamic", shape = shape.sphere(0.5) }
  return world:spawn(support.merge(ball, fields or {}))
end

-- A static box of side 1.
function support.crate(fields)
  return world:spawn(support.merge({ name = "crate", shape = shape.box(1) }, fields or {}))
end

-- A closed mesh of the box from `min` to `max`, as the argument of `shape.mesh`.
function support.box_mesh(min, max)
  local triangles = {}
  for _, face in ipairs { "1573", "2486", "1265", "3784", "1342", "5687" } do
    local corner = function(i) return tonumber(face:sub(i, i)) end
    triangles[#triangles + 1] = { corner(1), corner(2), corner(3) }
    triangles[#triangles + 1] = { corner(1), corner(3), corner(4) }
  end
  return { vertices = carom.bounds(min, max):corners(), triangles = triangles }
end

-- The message of the error that `run` raises.
function support.message(run)
  local ok, message = pcall(run)
  assert(not ok, "it raised no error")
  return message
end

-- The file and line of the caller, as an error would start.
function support.here()
  local _, place = pcall(error, "", 3)
  return place
end

return support
