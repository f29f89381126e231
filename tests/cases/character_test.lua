-- Walkers and pushers, in every shape, mirrored and in either spawn order.
local carom = require "carom"
local support = require "support"
local shape, case = carom.shape, support.case

-- The fields of a static box, 20 m deep, between two corners of the scene.
local function block(s, x0, y0, x1, y1, fields)
  local box = shape.box(carom.bounds_of { s.at(x0, y0, -10), s.at(x1, y1, 10) })
  return support.merge({ name = "block", shape = box }, fields or {})
end

local function floor(s, fields) return block(s, -30, -1, 30, 0, fields) end

local function slope(s, degrees)
  return block(s, 0, -1, 30, 0, { name = "slope", rotation = { 0, 0, degrees * s.side } })
end

local function walker(s, x, feet)
  local position = s.at(x, (feet or 0) - s.body.bounds.min.y)
  return s.ball(0, 0, { position = position, movement = "walk", acceleration = { 0, -20, 0 } })
end

-- Steers for a time, and returns how many ticks ended with no ground.
local function walk(t, hero, velocity, seconds)
  local airborne = 0
  for _ = 1, math.floor(seconds * 60 + 0.5) do
    hero.velocity = velocity:with { y = hero.velocity.y }
    t:step()
    if not hero.ground then airborne = airborne + 1 end
  end
  return airborne
end

for _, degrees in ipairs { 30, 45 } do
  case(("a walker keeps its speed and ground on a slope of %d"):format(degrees), function(t, s)
    local hero = s.spawn(walker(s, -2), floor(s), slope(s, degrees))
    t:equal(walk(t, hero, s.at(4), 2), 0)
    t:near(hero.position.x, 6 * s.side)
    local rest = hero.position
    t:equal({ walk(t, hero, s.at(0), 1), hero.position }, { 0, rest })
    t:equal(walk(t, hero, s.at(-4), 2), 0)
    t:near(hero.position.x, -2 * s.side)
  end)
end

case("a walker gains no height on a slope of 60", function(t, s)
  local hero = s.spawn(walker(s, -2), floor(s), slope(s, 60))
  t:equal(walk(t, hero, s.at(4), 2), 0)
  t:near(hero.bounds.min.y, 0)
end)

case("a walker takes stairs both ways on the ground", function(t, s)
  local all = { walker(s, -1), floor(s) }
  for i = 0, 5 do
    table.insert(all, block(s, 0.3 * i, 0, 30, 0.25 * (i + 1)))
  end
  local hero = s.spawn(table.unpack(all))
  for _, speed in ipairs { 2, 10 } do
    t:equal(walk(t, hero, s.at(speed), 5 / speed), 0)
    t:near(hero.bounds.min.y, 1.5)
    t:equal(walk(t, hero, s.at(-speed), 5 / speed), 0)
    t:near(hero.bounds.min.y, 0)
  end
end)

case("a walker falls from a ledge of 0.5, which then stops it", function(t, s)
  local hero = s.spawn(walker(s, -1, 0.5), floor(s), block(s, -9, 0, 0, 0.5))
  t:ok(walk(t, hero, s.at(10), 0.5) > 0)
  t:equal(walk(t, hero, s.at(-10), 1), 0)
  t:near(hero.bounds.min.y, 0)
end)

case("a walker that is dropped on a slope of 60 slides off", function(t, s)
  local hero, ground = s.spawn(walker(s, 3, 7), floor(s), slope(s, 60))
  t:wait(3)
  t:equal(hero.ground, ground)
  t:near(hero.bounds.min.y, 0.00005, 0.00005)
end)

for _, step in ipairs { { rise = 0.35, room = 9 }, { rise = 0.25, room = 0.1 } } do
  local name = "a step of %g stops a walker with %g m over its head"
  case(name:format(step.rise, step.room), function(t, s)
    if s.pointed then s.body = shape.box(1) end -- Its own side is a slope that it can climb.
    local roof = s.body.bounds.size.y + step.room
    s.spawn(floor(s), block(s, 0, 0, 9, step.rise), block(s, -9, roof, 9, roof + 1))
    for _, velocity in ipairs { s.at(0.5), s.at(4), s.at(10), s.at(4, 0, 4) } do
      local hero = s.spawn(walker(s, -1))
      local low = t:always("on the floor", function() return hero.bounds.min.y < 0.0001 end)
      t:equal(walk(t, hero, velocity, 2), 0)
      t:ok(hero.position.x * s.side < 0)
      low:cancel()
      hero:destroy()
    end
  end)
end

-- The ceiling is over all of the floor, or starts at the step.
for _, rise in ipairs { 0.02, 0.1, 0.15, 0.25 } do
  for _, eaves in ipairs { -9, 0 } do
    local name = "a step of %g is climbed only with room under a ceiling from %g"
    case(name:format(rise, eaves), function(t, s)
      local height = s.body.bounds.size.y
      s.spawn(floor(s), block(s, 0, 0, 30, rise))
      for _, room in ipairs { rise / 2, rise - 0.001, rise + 0.001 } do
        local ceiling = s.spawn(block(s, eaves, height + room, 30, height + 1))
        for _, velocity in ipairs { s.at(0.5), s.at(4), s.at(10), s.at(4, 0, 4) } do
          local hero = s.spawn(walker(s, -0.7))
          local low = t:always(
            "on the floor",
            function() return room > rise or hero.bounds.min.y < 0.0001 end
          )
          t:equal(walk(t, hero, velocity, 2), 0)
          t:equal(hero.position.x * s.side > 0, room > rise)
          low:cancel()
          hero:destroy()
        end
        ceiling:destroy()
      end
    end)
  end
end

case("a jump peaks at 2.5 m, and under a ceiling is one hit and a fall", function(t, s)
  local roof = s.body.bounds.size.y + 1
  local hero, _, ceiling = s.spawn(walker(s, -5), floor(s), block(s, 0, roof, 9, roof + 1))
  hero.velocity = { 0, 10, 0 }
  t:wait(0.5)
  t:near(hero.bounds.min.y, 2.5)
  t:near(hero.velocity.y, 0)
  t:wait(1)
  walk(t, hero, s.at(10), 1)
  hero.velocity = { 0, 10, 0 }
  local due = carom.world.time + (10 - math.sqrt(60)) / 20
  t:near(t:expect(hero, "hit", { other = ceiling }).time, due, 0.0001)
  t:ok(hero.velocity.y < 0)
  t:wait(1)
  t:equal(#t:events(ceiling, "hit"), 1)
end)

for _, lean in ipairs { 50, 80 } do
  case(("a walker wedged at a slant of %d is still, and can jump"):format(lean), function(t, s)
    local slant = { shape = shape.box { min = { -40, -1, -9 }, max = { 40, 0, 9 } } }
    slant.rotation = carom.quat({ 0, 1, 0 }, 12 * s.side) * carom.quat({ 1, 0, 0 }, -lean)
    local wall = { shape = shape.box { min = { -30, 0, -1 }, max = { 30, 9, 0 } } }
    local hero = s.spawn(walker(s, -9), floor(s), wall, slant)
    hero.position = hero.position:with { z = 0.55 }
    t:equal(walk(t, hero, s.at(4), 3), 0)
    local wedged = hero.position
    local still = t:always("still", function() return hero.position == wedged end)
    t:equal(walk(t, hero, s.at(4), 1), 0)
    still:cancel()
    hero.velocity = { 0, 10, 0 }
    walk(t, hero, s.at(4), 0.2)
    t:ok(hero.position.y > wedged.y + 1)
  end)
end

case("a walker passes one_way ledges from the side and from below, and lands on top", function(t, s)
  local up = { one_way = { 0, 1, 0 } }
  local hero, _, low, high =
    s.spawn(walker(s, -4), floor(s), block(s, -2, 0.5, 2, 0.6, up), block(s, -6, 2, -3, 2.2, up))
  for _, leg in ipairs { { speed = 4, to = 0 }, { speed = -4, to = -4 } } do
    t:equal(walk(t, hero, s.at(leg.speed), 1), 0)
    t:near(hero.position, s.at(leg.to, -s.body.bounds.min.y))
  end
  hero.velocity = { 0, 10, 0 }
  t:wait(1.5)
  t:equal({ hero.ground, t:events(low) }, { high, {} })
  t:near(hero.bounds.min.y, 2.2)
end)

for _, growth in ipairs { 1.3, 4 } do
  case(("a walker that grows %g times stays under a thin ceiling"):format(growth), function(t, s)
    local roof = s.body.bounds.size.y * 1.2
    local hero =
      s.spawn(walker(s, 0), block(s, -30, -0.01, 30, 0), block(s, -30, roof, 30, roof + 0.01))
    t:step(5)
    hero.scale = growth
    t:always("between them", function() return hero.position.y > 0 and hero.position.y < roof end)
    walk(t, hero, s.at(2), 2)
  end)
end

case("a walker runs down a corridor of its own height", function(t, s)
  local roof = s.body.bounds.size.y
  local hero = s.spawn(walker(s, 0), floor(s), block(s, -30, roof, 30, roof + 1))
  t:equal(walk(t, hero, s.at(5), 2), 0)
  t:near(hero.position.x, 10 * s.side)
  t:equal(t:events(), {})
end)

case("a turntable brings a walker back to its start", function(t, s)
  local turns = { type = "dynamic", movement = "push", spin = { 0, 90 * s.side, 0 } }
  local hero = s.spawn(walker(s, 3), floor(s, turns))
  local start = hero.position
  t:wait(1)
  t:near(hero.position, start:with { x = 0, z = -3 }, 0.01)
  t:wait(3)
  t:near(hero.position, start, 0.01)
end)

case("a snap down a step raises the overlaps on its way", function(t, s)
  -- The sheet is under the walker only once it is past the step, and above it once it is down.
  local thin = { shape = shape.box { 1, 0.02, 1 }, position = s.at(-1, 0.26) }
  local hero, sheet = s.spawn(
    support.merge(walker(s, 0), thin),
    block(s, 0, 0.1, 9, 0.12, { collision = "overlap", name = "sheet" }),
    floor(s),
    block(s, -9, 0, 0, 0.25)
  )
  local log = support.log(sheet)
  t:equal(walk(t, hero, s.at(4), 0.5), 0)
  t:equal(log, { "begin ball", "end ball moved" })
end)

case("a contact lasts over a hill for as long as the walker keeps its ground", function(t, s)
  local hill = shape.hull {
    s.at(-9, -2, -9),
    s.at(-9, -2, 9),
    s.at(0, 0, -9),
    s.at(0, 0, 9),
    s.at(9, -2, -9),
    s.at(9, -2, 9),
  }
  local hero = s.spawn(walker(s, -5, -0.8), { shape = hill })
  t:wait(0.5)
  t:equal(walk(t, hero, s.at(10), 1), 0)
  t:equal(#t:events(hero, "hit"), 1)
end)

case("the ground's velocity stays with a walker until it lands on still ground", function(t, s)
  local moving = { type = "dynamic", movement = "push", velocity = s.at(3) }
  local hero, ground, deck = s.spawn(walker(s, 0, 1), floor(s), block(s, -1, 0.5, 1, 1, moving))
  t:step()
  hero.velocity = { 0, 8, 0 }
  t:wait(0.25)
  t:near(hero.position.x, 0.8 * s.side)
  deck:destroy()
  t:expect(hero, "hit", { other = ground })
  local landed = hero.position
  t:wait(0.5)
  t:ok(landed.x * s.side > 2.5)
  t:equal(hero.position, landed)
end)

case("a walker rides a lift through its reversals", function(t, s)
  local hero, lift = s.spawn(walker(s, 0), floor(s, { type = "dynamic", movement = "push" }))
  t:step()
  t:never(hero, "hit")
  t:always("on the lift", function() return hero.ground == lift end)
  for _, speed in ipairs { 5, -5, 5, 0 } do
    lift.velocity = s.at(1, speed)
    t:wait(0.5)
  end
  t:near(hero.position.x, 2 * s.side)
end)

case("what is shoved into a wall hits it at the speed of the shove", function(t, s)
  local pushes = { type = "dynamic", movement = "push", velocity = s.at(7), name = "ram" }
  local ball, _, wall = s.spawn(s.ball(0), s.wall(-2, 1, pushes), s.wall(3, 1))
  t:near(t:expect(ball, "hit", { other = wall }).speed, 7)
end)

case("a pusher drives a row to a wall and crushes it there", function(t, s)
  if s.pointed then s.body = shape.box(1) end -- Points slide off each other.
  local pushes = { type = "dynamic", movement = "push", velocity = s.at(3), name = "ram" }
  local first, second, third, ram =
    s.spawn(s.ball(0), s.ball(1.5), s.ball(3), s.wall(-3, 4, pushes), s.wall(6.5, 1))
  t:expect(first, "crush", { other = ram })
  t:wait(0.1)
  for i, crate in ipairs { first, second, third } do
    t:near(crate.position, s.at(2.5 + i))
  end
end)
