-- Vectors, rotations and colours.
local carom = require "carom"
local support = require "support"
local vec, quat = carom.vec, carom.quat

carom.test("vectors have arithmetic", function(t)
  local a, b = vec(1, 2, 3), vec(4, -6, 8)
  t:equal({ a + b, a - b, -a }, { vec(5, -4, 11), vec(-3, 8, -5), vec(-1, -2, -3) })
  t:equal({ a * 2, 2 * a, a * b }, { vec(2, 4, 6), vec(2, 4, 6), vec(4, -12, 24) })
  t:equal({ b / 2, b / a }, { vec(2, -3, 4), vec(4, -3, 8 / 3) })
  t:equal({ a == vec(1, 2, 3), a == b, a == quat() }, { true, false, false })
  t:equal({ a.x, a.y, a.z, a[1], a[3] }, { 1, 2, 3, 1, 3 })
  t:equal({ a:unpack() }, { 1, 2, 3 })
  t:equal(tostring(vec(0.5, -0.0, 1e7)), "(0.5, 0, 10000000)")
end)

carom.test("vectors have geometry", function(t)
  local x, y, zero = vec(1, 0, 0), vec(0, 1, 0), vec()
  t:equal(vec(2, 3, 6):length(), 7)
  t:equal(vec(0, -3, 4):normalized(), vec(0, -0.6, 0.8))
  t:equal(zero:normalized(), zero)
  t:equal(vec(1, 2, 3):dot(vec(4, 5, 6)), 32)
  t:equal(x:cross(y), vec(0, 0, 1))
  t:equal(vec(1, 1, 1):distance(vec(3, 4, 7)), 7)
  t:near(x:angle(vec(5, 5, 0)), 45, 1e-12)
  t:equal({ x:angle(-x), x:angle(zero) }, { 180, 0 })
  t:equal(x:lerp(y, 0.25), vec(0.75, 0.25, 0))
  t:equal(vec(0.7, 0, 0):lerp({ 0.1, 0, 0 }, 1), vec(0.1, 0, 0))
  t:equal({ zero:move_toward(x * 5, 2), zero:move_toward(x, 2) }, { x * 2, x })
  t:equal(x:move_toward(x, 0), x)
  t:equal(vec(1, 2, 3):with { y = 0, z = 9 }, vec(1, 0, 9))
end)

carom.test("a vector of any size has a direction, and no result is infinite", function(t)
  for _, size in ipairs { 1e-200, 1e200 } do
    t:near(vec(3 * size, 0, -4 * size):normalized(), { 0.6, 0, -0.8 }, 1e-15)
  end
  local huge = vec(1e200, 0, 0)
  t:equal(vec():move_toward(huge, 2), vec(2, 0, 0))
  for _, method in ipairs { "length", "dot", "distance" } do
    t:fails(function() huge[method](huge, -huge) end, "it must be a finite number")
  end
end)

carom.test("a table stands for a vector anywhere", function(t)
  t:equal(vec { 1, 2, 3 }, vec(1, 2, 3))
  t:equal({ 1, 1, 1 } + vec(1, 2, 3) - { x = 0, y = 1, z = 2 }, vec(2, 2, 2))
  t:equal(support.ball({ position = { x = 1, y = 2, z = 3 } }).position, vec(1, 2, 3))
end)

carom.test("a position or direction may leave out z", function(t)
  local ball = support.ball { position = { 1, 2 }, velocity = { x = 3, y = 4 }, one_way = { 0, 1 } }
  ball.acceleration = { 0, -9 }
  t:equal({ ball.position, ball.velocity }, { vec(1, 2, 0), vec(3, 4, 0) })
  t:equal({ ball.acceleration, ball.one_way }, { vec(0, -9, 0), vec(0, 1, 0) })
  t:equal({ vec(1, 2), vec(1, 1, 1) + { 1, 2 } }, { vec(1, 2, 0), vec(2, 3, 1) })
  t:near(carom.world:raycast({ 1, 5 }, { 1, -5 }).point, { 1, 2.5 })
end)

carom.test("a size or a turn may not", function(t)
  for _, field in ipairs { "scale", "rotation", "spin" } do
    t:fails(function() support.ball { [field] = { 1, 1 } } end, field .. " must have 3 numbers")
  end
  t:fails(function() carom.shape.box { 1, 2 } end, "size must have 3 numbers")
  t:fails(function() carom.shape.aabb { x = 1, y = 2 } end, "size must have 3 numbers")
end)

carom.test("reflect reverses the part along a normal of any length", function(t)
  t:equal(vec(1, -2, 3):reflect { 0, 5 }, vec(1, 2, 3))
  t:near(vec(2, 0, 1):reflect { -1, 1, 0 }, { 0, 2, 1 }, 1e-14)
  t:equal(vec(1, 2, 3):reflect(vec()), vec(1, 2, 3))
end)

carom.test("changing a vector is an error that shows the fix", function(t)
  local ball = support.ball()
  t:fails(function() ball.position.x = 1 end, "actor.position = actor.position:with { x = 1 }")
  t:fails(function() ball.position[1] = 1 end, "vec.x is read only")
  t:fails(function() ball.rotation.y = 1 end, "actor.rotation = { 0, 90, 0 }")
  t:equal(ball.position, vec(0, 0, 0))
end)

carom.test("bad vectors are refused with the cause", function(t)
  local v = vec(1, 2, 3)
  t:fails(function() vec(1, 2, nil) end, "vec.z must be a number, not nil")
  t:fails(function() vec(1, "2", 3) end, "vec.y must be a number, not the string '2'")
  t:fails(function() vec(0 / 0, 0, 0) end, "vec.x is NaN; it must be a finite number")
  t:fails(function() vec { 1 } end, "vec must have 2 or 3 numbers")
  t:fails(function() vec { 1, 2, z = 3 } end, "vec.z must be a number")
  t:fails(function() vec { 1, 2, "3" } end, "vec.z must be a number, not the string '3'")
  t:fails(function() vec { 1, 2, 3, 4 } end, "not 4")
  t:fails(function() vec { x = 1, z = 2 } end, "vec.y must be a number, not nil")
  t:fails(function() return v + 1 end, "the right side of + must be a vector")
  t:fails(function() return v / 0 end, "cannot divide a vec by zero")
  t:fails(function() return v * 1e308 end, "result.y is inf")
  t:fails(function() return v:lenght() end, "unknown vec method 'lenght'; did you mean 'length'?")
  t:fails(function() return v:normalize() end, "did you mean 'normalized'?")
  t:fails(function() return v.X end, "did you mean 'x'?")
  t:fails(function() return v.length() end, "call it with a colon, as in vec:length(...)")
  t:fails(function() return v:with { Y = 1 } end, "did you mean 'y'?")
end)

carom.test("degrees turn about Z, then X, then Y", function(t)
  local turn = support.ball({ rotation = { 20, 30, 40 } }).rotation
  local by_hand = quat({ 0, 1, 0 }, 30) * quat({ 1, 0, 0 }, 20) * quat({ 0, 0, 1 }, 40)
  t:near(turn * vec(1, 2, 3), by_hand * vec(1, 2, 3), 1e-12)
  t:near(turn:euler(), { 20, 30, 40 }, 1e-9)
  t:near(turn:inverse() * (turn * { 1, 2, 3 }), { 1, 2, 3 }, 1e-12)
end)

carom.test("a quat turns anticlockwise about its axis, whatever the axis's length", function(t)
  for _, length in ipairs { 1, 5, 1e-200, 1e200 } do
    t:near(quat({ 0, length, 0 }, 90) * vec(1, 0, 0), { 0, 0, -1 }, 1e-12)
  end
  t:ok(quat({ 0, 1, 0 }, 360) == quat())
  t:ok(quat({ 0, 1, 0 }, 90) ~= quat())
  t:equal(quat().w, 1)
  t:equal(tostring(quat({ 0, 1, 0 }, 90)), "rotation (0, 90, 0)")
end)

carom.test("a quat is made from its components, of any length", function(t)
  local turn = quat({ 1, 2, 3 }, 50)
  t:equal(quat(turn.x, turn.y, turn.z, turn.w), turn)
  t:equal(quat(0, 0, 0, 1), quat())
  t:near(quat(0, 1e200, 0, 1e200) * vec(1, 0, 0), { 0, 0, -1 }, 1e-12)
end)

carom.test("slerp turns steadily, the shorter way round", function(t)
  local probe = vec(1, 2, 3)
  for _ = 1, 200 do
    local from = quat(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5, 0.3)
    local axis = vec(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5)
    local degrees, fraction = math.random(-179, 179), math.random() * 2 - 0.5
    local to = quat(axis, degrees + 360 * math.random(0, 1)) * from
    t:near(from:slerp(to, fraction) * probe, quat(axis, degrees * fraction) * from * probe, 1e-12)
    t:equal({ from:slerp(to, 0), from:slerp(to, 1) }, { from, to })
    t:near(from:slerp(from, fraction) * probe, from * probe, 1e-12)
  end
  t:near(quat():slerp({ 0, 90, 0 }, 0.5):euler(), { 0, 45, 0 }, 1e-12)
end)

carom.test("look points forward along a direction", function(t)
  local ball = support.ball { rotation = carom.look { 3, 0, 0 } }
  t:near(ball.forward, { 1, 0, 0 }, 1e-12)
  t:near(ball.right, { 0, 0, 1 }, 1e-12)
  t:near(ball.up, { 0, 1, 0 }, 1e-12)
  ball.rotation = carom.look({ 0, 0, -1 }, { 1, 0, 0 })
  t:near(ball.up, { 1, 0, 0 }, 1e-12)
  t:near(carom.look { 0, 1, 0 } * vec(0, 0, -1), { 0, 1, 0 }, 1e-12)
end)

carom.test("bad rotations are refused with the cause", function(t)
  t:fails(function() quat({ 0, 1, 0 }) end, "degrees must be a number")
  t:fails(function() quat(0, 0, 0, 0) end, "is no rotation")
  t:fails(function() quat(0, 90, 0) end, "quat takes x, y, z and w; or an axis and degrees")
  t:fails(function() quat(0, 0, 0 / 0, 1) end, "quat.z is NaN")
  t:fails(function() quat():slerp(quat()) end, "the fraction must be a number")
  t:fails(function() return vec(1, 0, 0) * quat() end, "not a quat")
  t:fails(function() support.ball { rotation = 90 } end, "rotation must be degrees such as")
  t:fails(function() support.ball { rotation = { x = 0, y = 0, z = 0, w = 1 } } end, "carom.quat")
end)

carom.test("a colour reads back as it was written", function(t)
  local ball = support.ball()
  t:equal(ball.color, nil)
  for _, color in ipairs {
    "red",
    "#A0b1c2",
    { 1, 0.1, 0 },
    { 0, 0, 0, 0.5 },
    { r = 1, g = 1, b = 0 },
  } do
    ball.color = color
    t:equal(ball.color, color)
  end
  ball.color.r = 0
  t:equal(ball.color.r, 1)
  ball.color = nil
  t:equal(ball.color, nil)
end)

carom.test("bad colours are refused with the cause", function(t)
  local ball = support.ball { color = "blue" }
  for typed, meant in pairs { gren = "green", rde = "red", yelow = "yellow", Orange = "orange" } do
    t:fails(function() ball.color = typed end, ("'%s'; did you mean '%s'?"):format(typed, meant))
  end
  t:fails(function() ball.color = "#12345" end, "six hex digits")
  t:fails(function() ball.color = "#12345g" end, "six hex digits")
  t:fails(function() ball.color = { 255, 0, 0 } end, "color.r is 255; it must be at most 1")
  t:fails(function() ball.color = { 1, 0 } end, "3 or 4 numbers")
  t:fails(function() ball.color = 7 end, "color must be a name")
  t:equal(ball.color, "blue")
end)

carom.test("no value shows an address or its metatable", function(t)
  local ball = support.ball()
  local handle = ball:on("hit", print)
  local texts = {}
  for i, value in ipairs { ball, carom.world, handle, ball.shape, ball.sphere } do
    texts[i] = tostring(value)
    t:equal(type(getmetatable(value)), "string")
  end
  local sphere = "sphere of radius 0.5 at (0, 0, 0)"
  t:equal(texts, { "ball (actor 1)", "world", "handle", "sphere shape", sphere })
end)

carom.test("only a near miss is suggested", function(t)
  local ball = support.ball()
  local function ends_with(text, run) t:equal(support.message(run):sub(-#text), text) end
  for _, key in ipairs { "hp", "ai", "health", "damage", "speed", "mass", "team", "target" } do
    ends_with(key .. "'. Keep values of your own in actor.data", function() ball[key] = 1 end)
    ends_with(("unknown actor field '%s'"):format(key), function() return ball[key] end)
  end
  ends_with("'layer'? Keep values of your own in actor.data", function() ball.player = 1 end)
  ends_with("'inverse', 'euler' and 'slerp'.", function() quat():conjugate() end)
  ends_with("unknown color 'shiny'", function() ball.color = "shiny" end)
  ends_with("unknown key 'jump'", function() carom.input.down "jump" end)
end)

carom.test("a misspelt name in the module shows the right one", function(t)
  t:fails(function() return carom.wrold end, "did you mean 'world'?")
  t:fails(function() return carom.shape.spere end, "unknown shape 'spere'; did you mean 'sphere'?")
end)
