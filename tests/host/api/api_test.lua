-- What the host adds to the module, and the methods of `t` when they pass.
local carom = require "carom"
local world, shape, input = carom.world, carom.shape, carom.input

local wall = world:spawn { name = "wall", shape = shape.box { 1, 4, 4 }, position = { 8, 0, 0 } }
local wire = world:spawn { name = "wire", shape = shape.box { 0.02, 4, 4 }, collision = "overlap" }

local function fire(speed)
  return world:spawn {
    name = "missile",
    type = "dynamic",
    shape = shape.sphere(0.1),
    position = { -8, 0, 0 },
    velocity = { speed, 0, 0 },
    movement = "stop",
  }
end

carom.test("input is sampled once a tick, and a tap still counts", function(t)
  local function space()
    return { input.down "space", input.pressed "space", input.released "space" }
  end
  t:press "space"
  t:equal(space(), { false, false, false })
  t:step()
  t:equal(space(), { true, true, false })
  t:press "space"
  t:step()
  t:equal(space(), { true, false, false })
  t:release "space"
  t:step()
  t:equal(space(), { false, false, true })
  t:press "space"
  t:release "space"
  world:step()
  t:equal(space(), { false, true, true })
end)

carom.test("an axis is the difference of two keys", function(t)
  t:press "a"
  t:step()
  t:equal({ input.axis("a", "d"), input.axis("mouse1", "a"), input.axis("a", "a") }, { -1, 1, 0 })
  t:fails(function() input.down "Space" end, "did you mean 'space'?")
  t:fails(function() t:press "enter" end, "did you mean 'return'?")
end)

carom.test("mouse buttons and keys of several words are keys like any other", function(t)
  for _, key in ipairs { "mouse1", "mouse2", "mouse3", "left shift", "up", "7" } do
    t:press(key)
    t:equal(input.down(key), false)
    t:step()
    t:equal({ input.down(key), input.down "a" }, { true, false })
  end
end)

carom.test("the ray hits nothing until there is a pointer", function(t)
  t:equal(world:raycast(input.ray()), nil)
  t:pointer({ 8, 9, 0 }, { 8, -9, 0 })
  t:step()
  t:equal(world:raycast(input.ray()).actor, wall)
end)

carom.test("showing things changes nothing, and checks its arguments", function(t)
  local before, origin = world:hash(), { 0, 0, 0 }
  carom.draw.line(origin, { 1, 0, 0 }, { color = "red", seconds = 2 })
  carom.draw.arrow(origin, origin)
  carom.draw.point(origin)
  carom.draw.shape(wall.shape, { position = origin })
  carom.draw.text(origin, 12)
  carom.hud "score"
  carom.plot("height", 1)
  carom.camera { follow = wall, offset = { 0, 5, 5 } }
  t:equal(world:hash(), before)
  t:fails(function() carom.draw.point(origin, { colour = "red" }) end, "did you mean 'color'?")
  t:fails(function() carom.draw.point(origin, { seconds = -1 }) end, "at least 0")
  t:fails(function() carom.draw.lien(origin, origin) end, "did you mean 'line'?")
  t:fails(function() carom.plot("height", 0 / 0) end, "NaN")
  t:fails(function() carom.camera { folow = wall } end, "did you mean 'follow'?")
  t:fails(function() carom.param("p", 5, { max = 4 }) end, "at most 4")
  t:fails(function() carom.param("p", {}) end, "a number, a boolean or a string")
end)

carom.test("expect asserts order within one tick, and steps no further", function(t)
  local missile = fire(6000)
  t:equal(t:expect(wire, "overlap_begin", { other = "missile" }).other, missile)
  t:equal(t:expect("missile", "overlap_end").self, missile)
  t:near(t:expect(missile, "hit", { other = wall }).normal, { -1, 0, 0 })
  t:equal(world.tick, 1)
  t:fails(function() t:expect(wire, "overlap_begin", { within = 0 }) end, "there was one at tick 1")
end)

carom.test("expect looks on from the last wait, for actors not yet spawned", function(t)
  fire(6000)
  t:step()
  world:after(1, function() fire(600) end)
  t:equal(t:expect("missile", "overlap_begin").tick, 62)
end)

carom.test("where narrows a match", function(t)
  fire(600)
  world:after(0.5, function() fire(300) end)
  local function slow(event) return event.speed < 400 end
  t:never(wall, "hit", { where = function(event) return event.speed < 100 end })
  t:near(t:expect("missile", "hit", { where = slow }).speed, 300)
  t:equal(#t:events("missile", "hit", { where = slow }), 1)
end)

carom.test("events lists each once, as the actor asked about sees it", function(t)
  local missile = fire(6000)
  t:step()
  t:equal(
    { #t:events(), #t:events(wire), #t:events(nil, "hit"), #t:events "nobody" },
    { 3, 2, 1, 0 }
  )
  local hit = t:events(missile, "hit")[1]
  t:equal({ hit.self, hit.other, t:events(wall)[1].self }, { missile, wall, wall })
end)

carom.test("time passes by ticks, by seconds and until a condition", function(t)
  t:step(3)
  t:wait(0.1)
  t:wait(0)
  t:equal(world.tick, 9)
  t:equal(t:wait_until(function() return world.tick >= 20 and "now" end), "now")
  t:equal(world.tick, 20)
  table.sort({ 1, 2 }, function() t:step(2) end) -- Where no coroutine can yield.
  t:equal(world.tick, 22)
end)

carom.test("a cancelled condition holds no longer", function(t)
  local missile = fire(10)
  local quiet = t:never(missile, "overlap_begin")
  local early = t:always("early", function() t:ok(missile.position.x < -1) end)
  t:wait(0.5)
  quiet:cancel()
  early:cancel()
  t:expect(missile, "hit")
end)

carom.test("never minds only its other, and follows a name that is spawned later", function(t)
  t:never("missile", "hit", { other = wire })
  t:never("missile", "overlap_begin", { other = "wire" })
  t:step(2)
  fire(6000).ignore = wire
  t:expect("missile", "hit")
  fire(6000)
  t:fails(function() t:step() end, "wanted: no overlap_begin of 'missile' with 'wire'")
end)

carom.test("a wait gives up after five seconds, and only a wait passes time", function(t)
  t:never(wall, "hit")
  t:always("still", function() return true end)
  t:press "a"
  t:equal({ t:events(), world.tick }, { {}, 0 })
  t:fails(function() t:expect(wall, "hit") end, "within 5 s")
  t:equal(world.tick, 300)
  t:fails(function()
    t:wait_until(function() end)
  end, "within 5 s")
  t:equal(world.tick, 600)
end)

carom.test("near allows 0.002 by default, as a distance", function(t)
  t:near(0.002, 0)
  t:fails(function() t:near(0.00201, 0) end, "not near")
  t:fails(function() t:near({ 0.0015, 0.0015, 0 }, { 0, 0, 0 }) end, "not near")
end)

carom.test("a path is relative to the file that names it, not to its caller", function(t)
  local code = "local carom = ... return carom.model 'wedge.obj', carom.read 'wedge.obj', "
    .. "carom.shape.heightfield { image = 'slope.pgm', size = { 1, 1, 1 } }"
  local here = debug.traceback():match "([^%s]*)api_test%.lua"
  local model, text, hill = assert(load(code, "@" .. here .. "../../cases/models/m.lua"))(carom)
  t:equal({ model.triangle_count, hill.kind }, { 8, "heightfield" })
  t:equal(text, carom.read "../../cases/models/wedge.obj")
end)

carom.test("a test may use all of its timeout", { timeout = 0.5 }, function(t)
  t:wait(0.5)
  t:equal(world.tick, 30)
end)

carom.test("equal is deep, ends on cycles, and takes a table for a vec", function(t)
  local a, b = { 1.0, { x = wall } }, { 1, { x = wall } }
  a.self, b.self = a, b
  t:equal(a, b)
  t:equal({ wall.position }, { { 8, 0, 0 } })
  t:near(wall.position, { x = 8.001, y = 0, z = 0 })
end)

carom.test("a test may look at the tick in which the script quits", function(t)
  wall:on("hit", function() carom.quit() end)
  t:expect(fire(600), "hit")
end)

carom.test("a tap holds a key for one tick", function(t)
  local seen = {}
  world:on("tick", function()
    local state = input.pressed "q" and "P" or input.down "q" and "d" or "."
    seen[#seen + 1] = input.released "q" and state:gsub("%.", "r") or state
  end)
  t:tap "q"
  t:equal(world.tick, 0)
  t:step(3)
  t:tap "q"
  t:step()
  t:tap "q"
  t:step(2)
  t:tap "q"
  t:press "q"
  t:step(3)
  t:equal(table.concat(seen), "Pr.PPrPdd")
  t:fails(function() t:tap "spcae" end, "did you mean 'space'?")
end)
