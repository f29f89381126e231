-- Fast movers: nothing is skipped, and nothing passes through.
local carom = require "carom"
local support = require "support"
local world, shape, case = carom.world, carom.shape, support.case

local stops = { movement = "stop" }

case("a missile trips a thin wire and hits the wall, each at its exact time", function(t, s)
  local small = { scale = 0.2, movement = "stop" }
  local wall, wire, missile = s.spawn(s.wall(8, 1), s.trigger(0, 0.02), s.ball(-8, 600, small))
  local begin, finish = t:expect(wire, "overlap_begin"), t:expect(wire, "overlap_end")
  t:equal({ begin.tick, finish.tick, finish.reason }, { 1, 1, "moved" })
  t:near(begin.time, 7.89 / 600, 1e-6)
  t:near(begin.point.x, -0.01 * s.side)
  t:near(finish.time, 8.11 / 600, 1e-6)

  local hit = t:expect(missile, "hit", { other = wall })
  t:equal({ hit.tick, hit.depth }, { 2, 0 })
  t:near(hit.time, 15.4 / 600, 1e-6)
  t:near(hit.normal, s.at(-1))
  t:near(hit.point.x, 7.5 * s.side)
  t:near(hit.speed, 600)
  t:near(t:events(wall, "hit")[1].normal, s.at(1))
  t:near(missile.position, s.at(7.4), 1e-4)
  t:equal(missile.velocity, carom.vec(0, 0, 0))
end)

for _, speed in ipairs { 10, 1000 } do
  case(("movers that meet head on at %d m/s stop in the middle"):format(speed), function(t, s)
    local left, right = s.spawn(s.ball(-5, speed, stops), s.ball(5, -speed, stops))
    t:wait(1)
    local hits = t:events(left, "hit")
    t:equal(#hits, 1)
    t:near(hits[1].time, 4.5 / speed, 1e-4)
    t:near(hits[1].speed, 2 * speed * hits[1].normal:dot(s.at(-1)))
    if not s.pointed then t:near(hits[1].normal, s.at(-1)) end
    t:near(left.position, s.at(-0.5))
    t:near(right.position, s.at(0.5))
  end)
end

for collision, kind in pairs { block = "hit", overlap = "overlap_begin" } do
  for lead, count in pairs { [2] = 1, [7] = 0 } do
    local name = "bullets that cross one point %s raise %d %s"
    case(name:format(count > 0 and "together" or "in turn", count, kind), function(t, s)
      local bullet = { scale = 0.1, collision = collision, movement = "stop" }
      local across = { position = { 0, 0, -lead }, velocity = { 0, 0, 600 } }
      local first = s.spawn(s.ball(-2, 600, bullet), s.ball(0, 0, support.merge(bullet, across)))
      t:step(2)
      t:equal(#t:events(first, kind), count)
    end)
  end
end

case("a wall shields the triggers behind it and inside it", function(t, s)
  local bullet =
    s.spawn(s.ball(-5, 1000, stops), s.wall(0.5, 1), s.trigger(2, 1), s.trigger(0.25, 0.5))
  local log = support.log(bullet)
  t:step(5)
  t:equal(log, { "hit wall" })
end)

case("a fast thin trigger passes over a resting ball", function(t, s)
  local fast = { type = "dynamic", velocity = s.at(600) }
  local ball = s.spawn(s.ball(0), s.trigger(-5, 0.02, fast))
  local log = support.log(ball)
  t:step()
  t:equal(log, { "begin trigger", "end trigger moved" })
  t:equal(ball.position, s.at(0))
end)

local sheet = shape.mesh {
  vertices = { { 0, -4, -4 }, { 0, -4, 4 }, { 0, 6, 0 } },
  triangles = { { 1, 2, 3 } },
}
for name, fields in pairs { point = { shape = shape.sphere(0) }, body = {} } do
  case(("a %s that crosses a flat trigger begins, then ends"):format(name), function(t, s)
    local mover = s.spawn(s.ball(-5, 1000, fields), s.trigger(0, 1, { shape = sheet }))
    local log = support.log(mover)
    t:step(2)
    t:equal(log, { "begin trigger", "end trigger moved" })
  end)

  case(("a %s stays on its side of a wall of one triangle"):format(name), function(t, s)
    local mover = s.spawn(s.ball(-5, 1000, fields), s.wall(0, 1, { shape = sheet }))
    local log, reach = support.log(mover), name == "body" and 0.5 or 0
    world:on("tick", function() mover.velocity = s.at(1000) end)
    t:step(100)
    local gap = -mover.position.x * s.side - reach
    t:ok(gap >= -1e-9 and gap <= 1e-4, "the gap is " .. gap)
    t:equal(log, { "hit wall" })
  end)
end

for _, movement in ipairs { "stop", "slide" } do
  case(("a flush convoy set to %s raises no hit until the wall"):format(movement), function(t, s)
    local fields = {}
    for i = 1, 10 do
      fields[i] = s.ball(-i, 50, { movement = movement })
    end
    local convoy = { s.spawn(s.wall(60.5, 1), table.unpack(fields)) }
    table.remove(convoy, 1)
    t:wait(1)
    t:equal(t:events(), {})
    if s.pointed and movement == "slide" then return end
    t:wait(1)
    for i, crate in ipairs(convoy) do
      t:near(crate.position, s.at(60.5 - i))
      t:near(crate.velocity, { 0, 0, 0 })
    end
  end)
end

case("a bouncer at 600 m/s between two walls hits 67 times in a second", function(t, s)
  local ball = s.spawn(s.ball(0, 600, { movement = "bounce" }), s.wall(5.5, 1), s.wall(-5.5, 1))
  t:wait(1)
  t:equal(#t:events(ball, "hit"), 67)
  t:near(ball.position, s.at(3), 0.02)
  t:near(ball.velocity, s.at(-600))
end)

case("a bullet that lodges inside a trigger gets its end when it is destroyed", function(t, s)
  local bullet, trigger = s.spawn(s.ball(-15, 1000, stops), s.trigger(0, 10), s.wall(0, 1))
  local log, trigger_log = support.log(bullet), support.log(trigger)
  t:step(30)
  bullet:destroy()
  t:step()
  t:equal(log, { "begin trigger", "hit wall", "end trigger destroyed" })
  t:equal(trigger_log, { "begin ball", "end ball destroyed" })
end)

for _, rate in ipairs { 30, 60, 240 } do
  carom.test(("free flight follows its parabola at %d ticks a second"):format(rate), function(t)
    world.tick_rate = rate
    local ball = support.ball { velocity = { 1, 10, 0 }, acceleration = { 0, -20, 0 } }
    t:step(rate / 2)
    t:near(ball.position, { 0.5, 2.5, 0 }, 1e-9)
    t:near(ball.velocity, { 1, 0, 0 }, 1e-9)
  end)
end
