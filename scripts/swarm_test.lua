local carom = require "carom"
local swarm = require "swarm"

carom.test("all ten thousand move in every tick", function(t)
  t:step(2)
  t:equal(carom.world:stats().moved, 10000)
end)

carom.test("no mover leaves the box or loses speed", { params = { count = 200 } }, function(t)
  local speeds = {}
  for i, mover in ipairs(swarm.movers) do
    speeds[i] = mover.velocity:length()
  end
  t:wait(5)
  local half = carom.vec(1, 1, 1) * swarm.side / 2
  local box = carom.bounds(swarm.centre - half, swarm.centre + half)
  t:ok(#t:events("wall", "hit") > 200)
  for i, mover in ipairs(swarm.movers) do
    t:ok(box:contains(mover.position))
    t:near(mover.velocity:length(), speeds[i], 1e-6)
  end
end)

carom.test("a mover glows exactly while it overlaps", { params = { count = 200 } }, function(t)
  t:wait(2)
  local glowing = 0
  for _, mover in ipairs(swarm.movers) do
    local overlapping = false
    for _, other in ipairs(swarm.movers) do
      overlapping = overlapping or (other ~= mover and mover:overlaps(other))
    end
    t:equal(mover.color == swarm.hot, overlapping)
    glowing = glowing + (overlapping and 1 or 0)
  end
  t:ok(glowing > 0)
end)
