-- An actor's fields: their defaults, their values and their errors.
local carom = require "carom"
local support = require "support"
local world, shape, vec = carom.world, carom.shape, carom.vec

local function fields_of(actor)
  local fields = {}
  for key, value in pairs(actor) do
    fields[key] = value
  end
  return fields
end

carom.test("every field has its default", function(t)
  local zero = vec(0, 0, 0)
  local bounds = carom.bounds(zero, zero)
  t:equal(fields_of(world:spawn {}), {
    name = "actor1",
    type = "static",
    visible = true,
    position = zero,
    rotation = carom.quat(),
    scale = vec(1, 1, 1),
    velocity = zero,
    acceleration = zero,
    spin = zero,
    layer = "default",
    collision = "block",
    movement = "slide",
    bounciness = 1,
    friction = 0,
    step_height = 0.3,
    max_slope = 45,
    priority = 0,
    surface_velocity = zero,
    carried_velocity = zero,
    walk_up = vec(0, 1, 0),
    enabled = true,
    data = {},
    id = 1,
    alive = true,
    bounds = bounds,
    corners = bounds:corners(),
    sphere = carom.sphere_of { zero },
    world_position = zero,
    world_rotation = carom.quat(),
    forward = vec(0, 0, -1),
    right = vec(1, 0, 0),
    up = vec(0, 1, 0),
  })
end)

local function samples()
  return {
    name = "sample",
    type = "dynamic",
    shape = shape.box(2),
    color = "teal",
    visible = false,
    model = carom.model "models/wedge.obj",
    position = vec(1, 2, 3),
    rotation = carom.quat({ 0, 1, 0 }, 90),
    scale = vec(1, -2, 3),
    velocity = vec(4, 5, 6),
    acceleration = vec(0, -9, 0),
    spin = vec(0, 0, 30),
    layer = "enemy",
    collision = { friend = "overlap", others = "ignore" },
    ignore = { world:spawn {} },
    movement = { metal = "stop", others = "bounce" },
    priority = -1.5,
    material = "oak",
    surface_velocity = vec(2, 0, 0),
    walk_up = vec(0, 0, 2),
    bounciness = 0.5,
    friction = 0.25,
    step_height = 0.5,
    max_slope = 60,
    one_way = vec(0, 1, 0),
    parent = world:spawn {},
    lifetime = 2,
    enabled = false,
    data = { mark = 1 },
  }
end

carom.test("every field reads back as it was spawned", function(t)
  local fields = samples()
  local actor = world:spawn(fields)
  for key, value in pairs(fields) do
    t:equal({ [key] = actor[key] }, { [key] = value })
  end
  t:ok(rawequal(actor.data, fields.data) and rawequal(actor.shape, fields.shape))
end)

carom.test("every field reads back as it was written", function(t)
  for key, value in pairs(samples()) do
    local actor = support.ball { shape = shape.box(1) }
    actor[key] = value
    t:equal({ [key] = actor[key] }, { [key] = value })
  end
end)

carom.test("spawn takes the fields that its table inherits", function(t)
  local prop = { shape = shape.box(1), color = "red", describe = print }
  prop.__index = prop
  local barrel = setmetatable({ color = "brown", name = "barrel" }, prop)
  local actor = world:spawn(setmetatable({ name = "keg" }, { __index = barrel }))
  t:equal({ actor.name, actor.color, actor.shape }, { "keg", "brown", prop.shape })
  setmetatable(prop, prop) -- A loop.
  t:equal(world:spawn(setmetatable({}, prop)).color, "red")
end)

carom.test("nil clears each optional field", function(t)
  local actor = world:spawn(samples())
  for _, key in ipairs { "shape", "model", "color", "ignore", "one_way", "parent", "lifetime" } do
    actor[key] = nil
    t:equal(actor[key], nil)
  end
  actor.name = nil
  t:equal(actor.name, "actor3")
end)

carom.test("a destroyed actor keeps its last values", function(t)
  local actor = world:spawn(samples())
  t:step()
  local before = fields_of(actor)
  actor:destroy()
  actor:destroy()
  before.alive = false
  t:equal(fields_of(actor), before)
  t:step()
  support.ball()
  collectgarbage()
  t:equal(fields_of(actor), before)
  t:equal(actor:to_local(actor:to_world { 1, 0, 0 }):distance { 1, 0, 0 } < 1e-9, true)
  t:equal({ actor:overlapping(), actor:contacts(), actor:overlaps(actor) }, { {}, {}, false })
  actor:destroy()
end)

carom.test("a destroyed actor takes writes until its last events are delivered", function(t)
  local ball = support.ball { collision = "overlap" }
  support.crate()
  ball:on("overlap_begin", ball.destroy)
  ball:on("overlap_end", function()
    ball.color, ball.position = "red", { 9, 0, 0 }
  end)
  t:step()
  t:equal({ ball.color, ball.alive }, { "red", false })
end)

carom.test("using a destroyed actor says where it was destroyed", function(t)
  local ball, other = support.ball(), support.ball { position = { 5, 0, 0 } }
  local child = world:spawn { name = "child", parent = world:spawn { parent = ball } }
  local place = support.here(ball:destroy())
  t:step()
  local where = "it was destroyed at " .. place:sub(1, -3)
  t:fails(function() ball.color = "red" end, "cannot change ball: " .. where)
  t:fails(function() ball:on("hit", print) end, where)
  t:fails(function() ball:move { 1, 0, 0 } end, where)
  t:fails(function() ball:move_to({ 1, 0, 0 }, 1) end, where)
  t:fails(function() other.parent = ball end, where)
  t:fails(function() world:distance(other, ball) end, where)
  t:fails(function() child.name = "x" end, "it was destroyed with ball at " .. place:sub(1, -3))
end)

carom.test("an actor lives for its lifetime", function(t)
  local ball = support.ball { lifetime = 0.5 }
  t:step(15)
  t:near(ball.lifetime, 0.25, 1e-9)
  t:step(14)
  t:equal(ball.alive, true)
  t:step(2)
  t:equal(ball.alive, false)
  t:fails(function() ball.lifetime = 1 end, "it was destroyed when its lifetime ran out")
end)

carom.test("ids count up and are never reused", function(t)
  for id = 1, 50 do
    local actor = world:spawn()
    t:equal({ actor.id, actor.name }, { id, "actor" .. id })
    actor:destroy()
    t:step()
  end
end)

carom.test("a misspelt field or value names the nearest right one", function(t)
  local ball = support.ball()
  local slips = { postion = "position", pos = "position", colour = "color", vel = "velocity" }
  for typed, meant in pairs(slips) do
    local hint = ("unknown actor field '%s'; did you mean '%s'?"):format(typed, meant)
    t:fails(function() world:spawn { [typed] = 1 } end, hint)
    t:fails(function() ball[typed] = 1 end, hint)
    t:fails(function() return ball[typed] end, hint)
  end
  t:fails(function() ball:destory() end, "unknown actor method 'destory'; did you mean 'destroy'?")
  t:fails(function() ball.health = 3 end, "Keep values of your own in actor.data")
  t:fails(function() ball.movement = "psuh" end, "unknown movement 'psuh'; did you mean 'push'?")
  t:fails(function() ball.type = "kinematic" end, "The choices are 'static' and 'dynamic'.")
  t:fails(function() ball.collision = "overlaps" end, "did you mean 'overlap'?")
  t:fails(function() ball.collision = { enemy = "blok" } end, "did you mean 'block'?")
  t:fails(function() ball.id = 3 end, "actor.id is read only")
  t:fails(function() world:spawn { alive = false } end, "actor.alive is read only")
end)

carom.test("an error starts with the script's file and line, even through pcall", function(t)
  local place, _, message = support.here(), pcall(world.spawn, world, { type = 1 })
  t:equal(message, place .. "type must be a string, not 1")
end)

local bad_values = {
  { "name", 5, "name must be a string" },
  { "name", "a\0b", "zero byte" },
  { "shape", "box", "shape must be a shape" },
  { "model", {}, "model must be a carom.model" },
  { "visible", 1, "visible must be true or false" },
  { "position", { 0, 0 / 0, 0 }, "position.y is NaN" },
  { "position", { 2e7, 0, 0 }, "position.x is 2" },
  { "velocity", { 0, 0, math.huge }, "velocity.z is inf" },
  { "acceleration", 9.8, "acceleration must be a vector" },
  { "scale", { 1, 0, 1 }, "scale" },
  { "scale", { 1, 2, 1 }, "uniform" },
  { "layer", 1, "layer must be a string" },
  { "collision", true, "collision must be 'block'" },
  { "collision", { "enemy" }, "collision's keys must be layers" },
  { "collision", { fresh = "block", other = 1 }, "must be a string" },
  { "ignore", "player", "ignore must be an actor or a list of actors" },
  { "ignore", { 1 }, "ignore[1] must be an actor" },
  { "ignore", carom.new_world():spawn {}, "ignore must be in the same world" },
  { "parent", carom.new_world():spawn {}, "parent must be in the same world" },
  { "bounciness", -1, "bounciness is -1" },
  { "friction", -1, "friction is -1" },
  { "step_height", -1, "step_height is -1" },
  { "max_slope", 100, "max_slope is 100" },
  { "one_way", { 0, 0, 0 }, "one_way is zero" },
  { "lifetime", -1, "lifetime is -1" },
  { "lifetime", math.huge, "lifetime is inf" },
  { "data", 5, "data must be a table" },
  { "shape", shape.mesh(support.box_mesh({ 0, 0, 0 }, { 1, 1, 1 })), "push" },
}

carom.test("a bad value is refused, and changes nothing", function(t)
  local ball = support.ball { velocity = { 1, 0, 0 } }
  local fields, hash = fields_of(ball), world:hash()
  for _, bad in ipairs(bad_values) do
    local key, value, cause = table.unpack(bad)
    t:fails(function() ball[key] = value end, cause)
    t:fails(function() support.ball { velocity = { 1, 0, 0 }, [key] = value } end, cause)
  end
  t:equal(fields_of(ball), fields)
  t:equal(world:hash(), hash)
  t:equal(world:spawn().id, 2)
end)

carom.test("moving a static actor is an error that shows the fix", function(t)
  local crate = support.crate()
  for _, key in ipairs { "position", "rotation", "scale", "velocity", "acceleration", "spin" } do
    t:fails(function() crate[key] = { 2, 2, 2 } end, "dynamic")
  end
  t:fails(function() support.crate { velocity = { 1, 0, 0 } } end, "dynamic")
  t:fails(function() crate:move { 1, 0, 0 } end, "dynamic")
  t:fails(function() crate:move_to({ 1, 0, 0 }, 1) end, "dynamic")
  crate.type = "dynamic"
  crate.position = { 1, 0, 0 }
  t:equal(crate.position, vec(1, 0, 0))
end)

carom.test("a world has 64 layers, and neither a refused call nor a query uses one up", function(t)
  for i = 1, 100 do
    pcall(world.spawn, world, { layer = "refused" .. i, scale = 0 })
    world:raycast({ 0, 0, 0 }, { 1, 0, 0 }, { as = "asked" .. i })
  end
  for i = 2, 64 do
    t:equal(world:spawn({ layer = "layer" .. i }).layer, "layer" .. i)
  end
  t:fails(function() world:spawn { layer = "more" } end, "the limit is 64 layers")
  t:fails(function() world:spawn { collision = { more = "ignore" } } end, "the limit is 64 layers")
  t:equal(world:spawn({ collision = { layer64 = "ignore" } }).collision, { layer64 = "ignore" })
end)

carom.test("bounds, corners and sphere follow the transform", function(t)
  local place = { position = { 10, 0, 0 }, rotation = { 0, 90, 0 }, scale = { 2, 1, 1 } }
  local crate = support.crate(support.merge(place, { shape = shape.box(2) }))
  t:equal(crate.bounds, carom.bounds({ 9, -1, -2 }, { 11, 1, 2 }))
  t:equal(crate.corners, carom.bounds({ -1, -1, -1 }, { 1, 1, 1 }):corners(place))
  t:equal(crate.sphere.center, vec(10, 0, 0))
  t:near(crate.sphere.radius, math.sqrt(6), 1e-12)
  t:near(crate:to_world { 1, 0, 0 }, { 10, 0, -2 }, 1e-12)
  t:near(crate:to_local { 10, 0, -2 }, { 1, 0, 0 }, 1e-12)
  t:equal(support.ball({ scale = -4 }).sphere.radius, 2)
  local upright = support.crate { shape = shape.aabb(2), rotation = { 0, 45, 0 } }
  t:near(upright.sphere.radius, math.sqrt(5), 1e-12)
end)

carom.test("a disabled actor does not move, collide or answer queries", function(t)
  local ball = support.ball { velocity = { 1, 0, 0 }, enabled = false }
  support.crate { collision = "overlap", position = { 0, 0.75, 0 } }
  t:step(5)
  t:equal({ ball.position, t:events(), world:query_point { 0, 0, 0 } }, { vec(0, 0, 0), {}, {} })
  t:equal(world:actors()[1], ball)
end)

carom.test("an actor that travels out of range stops there, disabled", function(t)
  local other = carom.new_world()
  local ball =
    other:spawn { type = "dynamic", position = { 1e7 - 1, 0, 0 }, velocity = { 600, 0, 0 } }
  other:step(3)
  t:equal(ball.enabled, false)
  t:near(ball.position, { 1e7, 0, 0 })
end)
