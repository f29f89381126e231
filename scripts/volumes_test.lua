local carom = require("carom")
local scene = require("volumes")
local stands = scene.stands

---@param x number
---@param y number
---@return string[]
local function outcomes(x, y)
  local all = {}
  for index, stand in ipairs(stands) do
    all[index] = scene.probe(stand, carom.vec(0, 0, -1), x, y)
  end
  return all
end

carom.test(
  "every volume stops a shot at the body",
  function(t) t:equal(outcomes(0, 1), { "hit", "hit", "hit", "hit", "hit" }) end
)

carom.test(
  "only the authored volumes let a shot pass beside the head",
  function(t)
    t:equal(outcomes(0.35, 1.6), { "false hit", "false hit", "false hit", "miss", "miss" })
  end
)

carom.test(
  "only the collision mesh lets a shot pass the waist",
  function(t)
    t:equal(outcomes(0.45, 0.6), { "false hit", "false hit", "false hit", "false hit", "miss" })
  end
)

carom.test("the world box swells as the robot turns, and the oriented box does not", function(t)
  t:wait(2.25) -- 45 degrees, at 20 a second.
  local corner = carom.vec(1.1, 1, 1.1)
  t:near(stands[2].volume.bounds.size.x, (2 + 1.4) / math.sqrt(2)) -- The base is 2 by 1.4.
  local options = { layers = { "world box", "oriented box" } }
  t:equal(#carom.world:query_point(stands[2].volume.position + corner, options), 1)
  t:equal(#carom.world:query_point(stands[3].volume.position + corner, options), 0)
end)

carom.test("over a whole scan, each closer volume has fewer false hits", function(t)
  t:wait(7)
  local shares = {}
  for index, stand in ipairs(stands) do
    shares[index] = stand.false_hits / stand.hits
  end
  t:ok(shares[1] > shares[4])
  for index = 3, 5 do
    t:ok(shares[index] < shares[index - 1], stands[index].name)
  end
end)

carom.test("space stops the turn, and starts it again", function(t)
  for _, speed in ipairs({ 0, 20 }) do
    t:press("space")
    t:step()
    t:release("space")
    t:step()
    t:near(stands[5].truth.spin, { 0, speed, 0 })
  end
end)

carom.test("a fitted volume can be swept, though it is off-centre", function(t)
  local robot = carom.model("../assets/robot.obj")
  local options = { layers = { "oriented box" } }
  local box = stands[3].volume.position
  local hit = carom.world:sweep(robot:shape("sphere"), box + carom.vec(0, 9, 0), box, options)
  local underside = robot.sphere.center.y - robot.sphere.radius
  t:near(assert(hit).distance, 9 + underside - robot.bounds.max.y)
end)
