-- Each stated limit, at its exact boundary and just past it.
local carom = require "carom"
local world, shape = carom.world, carom.shape

local over, under = 1 + 2 ^ -51, 1 - 2 ^ -52

local function check(t, name, make, limit, past)
  local accepted, why = pcall(make, limit)
  t:ok(accepted, ("%s at %.17g: %s"):format(name, limit, tostring(why)))
  t:ok(not pcall(make, past), ("%s at %.17g is accepted"):format(name, past))
end

carom.test("a spin may be 16 turns a tick, at whatever tick rate", function(t)
  local most = 16 * 360 * 60
  local function spawn(value) world:spawn { type = "dynamic", spin = { 0, -value, 0 } } end
  local function write(value) world:spawn({ type = "dynamic" }).spin = { value, 0, 0 } end
  check(t, "spin", spawn, most, most * over)
  check(t, "spin", write, most, most * over)
  t:fails(function() world.tick_rate = 59 end, "16 turns a tick")
  t:equal(world.tick_rate, 60)
end)

carom.test("an actor's vectors reach their limits on each axis, both ways", function(t)
  local limits = {
    { "position", 1e7, over },
    { "velocity", 1e12, over },
    { "acceleration", 1e12, over },
    { "scale", 1e9, over },
    { "scale", 1e-9, under },
  }
  for _, row in ipairs(limits) do
    local field, limit, beyond = table.unpack(row)
    for turn = 0, 5 do
      local function vector(value)
        local parts = { 1, 1, 1 }
        parts[turn % 3 + 1] = turn < 3 and value or -value
        return parts
      end
      local function spawn(value) world:spawn { type = "dynamic", [field] = vector(value) } end
      local function write(value) world:spawn({ type = "dynamic" })[field] = vector(value) end
      check(t, field, spawn, limit, limit * beyond)
      check(t, field, write, limit, limit * beyond)
    end
  end
end)

carom.test("numbers reach their limits", function(t)
  local function field(name)
    return function(value) world:spawn { [name] = value } end
  end
  local function rate(value) carom.new_world { tick_rate = value } end
  check(t, "bounciness", field "bounciness", 100, 100 * over)
  check(t, "bounciness", field "bounciness", 0, -1e-300)
  check(t, "max_slope", field "max_slope", 90, 90 * over)
  check(t, "max_slope", field "max_slope", 0, -1e-300)
  check(t, "scale", field "scale", 1e9, 1e9 * over)
  check(t, "tick_rate", rate, 1e6, 1e6 * over)
  check(t, "tick_rate", rate, 0.001, 0.001 * under)
  local function transform(value) shape.box(1e-3).bounds:transformed { scale = value } end
  check(t, "a transform's scale", transform, 1e9, 1e9 * over)
end)

carom.test("shapes, casts and layers reach their limits", function(t)
  local function cylinder(sides) shape.cylinder(1, 1, sides) end
  check(t, "sides", cylinder, 3, 2)
  check(t, "sides", cylinder, 1024, 1025)
  check(t, "box", shape.box, 1e7, 1e7 * over)
  check(t, "sphere", shape.sphere, 1e7, 1e7 * over)
  check(t, "ray", function(x) world:raycast({ -x, 0, 0 }, { x, 0, 0 }) end, 1e7, 1e7 * over)
  local function scaled(scale) world:spawn { shape = shape.box(1), scale = scale } end
  check(t, "scaled box", scaled, 1e7, 1e7 * over)
  local function layers(count)
    local other = carom.new_world()
    for i = 2, count do
      other:spawn { layer = "layer" .. i }
    end
  end
  check(t, "layers", layers, 64, 65)
end)
