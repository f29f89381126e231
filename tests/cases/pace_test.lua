-- A walker moves only as it is steered.
local carom = require "carom"
local stage = require "stage"
local world, vec = carom.world, carom.vec
local scene, polar, ALL = stage.scene, stage.polar, stage.ALL

-- Steers a walker for each start and velocity. They pass through each other.
local function keep_pace(t, s, level, walks, seconds)
  for i, walk in ipairs(walks) do
    local fields = { layer = "walker", collision = { walker = "ignore" }, step_height = walk.step }
    table.insert(level, i, s.walker(walk.from, fields))
  end
  local heroes, paces = { s.spawn(table.unpack(level)) }, 0
  for i, walk in ipairs(walks) do
    local hero = heroes[i]
    local last, stood = s.position(hero), false
    s.steer(hero, walk.velocity)
    t:always("it keeps its pace", function()
      local went = (s.position(hero) - last):with { y = 0 }
      if stood and hero.ground then
        paces = paces + 1
        t:ok(went:length() <= walk.velocity:length() / world.tick_rate + 1e-4, "it outran")
        t:ok(went:dot(walk.velocity:normalized()) >= -1e-4, "it went back")
      end
      last, stood = s.position(hero), hero.ground
      return true
    end)
  end
  t:wait(seconds)
  t:ok(paces > #walks * seconds * world.tick_rate / 4)
end

-- A bank along Z with a broken, partly overhanging face, as a cave's wall has.
local function rough_ledge(s)
  local profile =
    { { -4, 0 }, { -0.6, 0 }, { -0.1, 0.25 }, { 0, 0.55 }, { 0.5, 0.7 }, { 0.6, 1.6 } }
  local vertices, triangles, width = {}, {}, #profile
  for row = 0, 40 do
    for column, at in ipairs(profile) do
      local i = row * width + column
      local shake = vec(math.sin(i * 12.9), 0.6 * math.sin(i * 78.2), math.sin(i * 37.7)) * 0.22
      vertices[i] = vec(at[1], at[2], (row - 20) * 0.7) + shake
      if row > 0 and column > 1 then
        triangles[#triangles + 1] = { i, i - width, i - 1 }
        triangles[#triangles + 1] = { i - 1, i - width, i - width - 1 }
      end
    end
  end
  return s.mesh(vertices, triangles)
end

scene("a walker is not thrown back from a rough ledge", ALL, function(t, s)
  local walks = {}
  for i = 1, 9 do
    local from, step = { -2, 0.2, 1.3 * i - 6.5 }, i % 2 == 0 and 0.45 or 0.3
    walks[i] = { from = from, velocity = polar(6, 15 * i - 75), step = step }
  end
  keep_pace(t, s, { s.static(rough_ledge(s)), s.floor() }, walks, 1.5)
end)

scene("a walker keeps its pace over a rock", ALL, function(t, s)
  local corners = { { -1.5, 0, -0.5 }, { 1.5, 0, -0.5 }, { -1.5, 0, 0.5 }, { 1.5, 0, 0.5 } }
  corners[5] = { 0, 0.6, 0 }
  local walks = {}
  for i = 1, 12 do
    local bearing = 30 * i - 60
    walks[i] = { from = vec(-1, 0, 0.45) - polar(3.5, bearing), velocity = polar(3, bearing) }
  end
  keep_pace(t, s, { s.static(s.hull(corners)), s.floor() }, walks, 2)
end)

scene("a walker is not turned back by a sharp corner or an overhang", ALL, function(t, s)
  local level = {
    s.static(s.box({ -9, 0, 0 }, { 1, 3, 1 }), { rotation = { 0, 20, 0 } }),
    s.static(s.box({ -9, 0, -1 }, { 1, 3, 0 }), { rotation = { 0, -20, 0 } }),
    s.static(s.box({ -9, 0, -9 }, { 1, 1, 9 }), { rotation = { 0, 0, -35 } }),
    s.floor(),
  }
  local walks = {}
  for i = 1, 7 do
    walks[i] = { from = { -5, 0, 0 }, velocity = polar(7, 20 * i - 80) }
  end
  keep_pace(t, s, level, walks, 1.5)
end)

for _, speed in ipairs { 12, 40 } do
  local function run_off(t, s, height)
    local ledge = s.static(s.box({ -10, 0, -5 }, { 0, height, 5 }))
    local hero = s.spawn(s.walker({ -2.12, height, 0 }), s.floor(), ledge)
    t:step()
    s.steer(hero, { speed, 0, 0 })
    return hero
  end

  scene("a walker falls from a ledge higher than its step at " .. speed, ALL, function(t, s)
    local hero = run_off(t, s, 0.5)
    t:wait_until(function() return not hero.ground end, { within = 1 })
    t:ok(s.feet(hero).y > 0.1)
  end)

  scene("a walker keeps its ground down a step at " .. speed, ALL, function(t, s)
    local hero = run_off(t, s, 0.29)
    t:always("it stands", function() return hero.ground ~= nil end)
    t:wait(0.5)
    t:near(s.feet(hero), { speed / 2 - 2.12, 0, 0 })
  end)
end
