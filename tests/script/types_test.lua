-- Holds the definitions in types/ to the bindings. Listing a userdata's members needs `debug`, so
-- this runs with --unsafe.
local carom = require "carom"
local world, shape, vec = carom.world, carom.shape, carom.vec

local options = { skip = not debug.getupvalue and "it needs --unsafe" }

-- From each class's name to the set of its members, inherited ones included.
local declared = {}
for _, file in ipairs { "carom", "values", "shapes", "actor", "world", "host", "test" } do
  local class
  for line in carom.read("../../types/" .. file .. ".lua"):gmatch("[^\n]+") do
    local name, parent = line:match("^%-%-%-@class ([%w.]+):? ?([%w.]*)")
    if name then
      class = {}
      declared[name] = class
      for member in pairs(declared[parent] or {}) do
        class[member] = true
      end
    end
    local member = line:match("^%-%-%-@field ([%w_]+)") or line:match("^function %w+[.:]([%w_]+)")
    member = member or line:match("^%u%w+%.(%w+) = ")
    if member then class[member] = true end
  end
end

local function members(value)
  if type(value) == "userdata" then
    value = select(2, debug.getupvalue(debug.getmetatable(value).__index, 2))
  end
  local names = {}
  for name in pairs(value) do
    if type(name) == "string" then names[name] = true end
  end
  return names
end

carom.test("each class declares exactly the members that its values have", options, function(t)
  local sheet =
    { vertices = { { 0, -9, -9 }, { 0, -9, 9 }, { 0, 9, 0 } }, triangles = { { 1, 2, 3 } } }
  world:spawn {
    shape = shape.compound { { shape = shape.mesh(sheet), name = "sheet", material = "tin" } },
  }
  local named = shape.compound { { shape = shape.sphere(0.5), name = "body", material = "felt" } }
  local ball = world:spawn { type = "dynamic", shape = named, position = { 2, 0, 0 } }
  local move_hit = ball:move({ -5, 0, 0 })[1]
  move_hit.reason = false -- It inherits the fields of every kind of event.
  move_hit.own_triangle = false -- Only a mesh has one.
  ball.acceleration = { -1, 0, 0 }
  local values = {
    Vec = vec(),
    Quat = carom.quat(),
    Bounds = ball.bounds,
    Sphere = ball.sphere,
    Shape = named,
    Shapes = shape,
    Model = carom.model "../cases/models/wedge.obj",
    Actor = ball,
    World = world,
    Event = t:expect(ball, "hit"),
    MoveHit = move_hit,
    Contact = ball:contacts()[1],
    Handle = world:on("tick", print),
    Stats = world:stats(),
    Why = world:why(ball, world:actors()[1]),
    Hit = world:raycast({ -2, 0, 0 }, { 2, 0, 0 }),
    Input = carom.input,
    Draw = carom.draw,
    Test = t,
  }
  t:equal(members(carom), declared.carom)
  for name, value in pairs(values) do
    t:equal(members(value), declared["carom." .. name], name)
  end
end)

carom.test("each table of options declares exactly the keys that are taken", options, function(t)
  local zero, box = vec(), shape.box(1)
  local calls = {
    ActorFields = function(o) world:spawn(o) end,
    Transform = function(o) box.bounds:corners(o) end,
    MeshFields = shape.mesh,
    HeightfieldFields = shape.heightfield,
    Part = function(o) shape.compound { o } end,
    ModelOptions = function(o) carom.model("none.obj", o) end,
    MoveToOptions = function(o) world:spawn():move_to(zero, 1, o) end,
    PoseFields = function(o) world:spawn():pose_to(o) end,
    WorldOptions = carom.new_world,
    QueryOptions = function(o) world:raycast(zero, zero, o) end,
    ShapeQueryOptions = function(o) world:query_shape(box, zero, o) end,
    HeightOptions = function(o) world:height_at(0, 0, o) end,
    DrawOptions = function(o) carom.draw.point(zero, o) end,
    CameraOptions = carom.camera,
    ParamOptions = function(o) carom.param("p", 1, o) end,
    MatchOptions = function(o) t:events("a", "hit", o) end,
    ExpectOptions = function(o) t:expect("a", "hit", o) end,
  }
  -- Every name that the definitions use anywhere is offered, with a value that no option takes.
  local words = {}
  for _, class in pairs(declared) do
    for word in pairs(class) do
      words[word] = true
    end
  end
  for name, call in pairs(calls) do
    local taken = {}
    for word in pairs(words) do
      local _, message = pcall(call, { [word] = coroutine.running() })
      taken[word] = not (message:find("unknown") or message:find("read only")) or nil
    end
    t:equal(taken, declared["carom." .. name], name)
  end
end)
