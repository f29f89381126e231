-- The way out of blockers is the shortest that leaves them all, and a depth is its length.
local carom = require "carom"
local stage = require "stage"
local world, vec = carom.world, carom.vec
local scene, polar, ALL, ROUND = stage.scene, stage.polar, stage.ALL, stage.ROUND

local function sheet(s, x)
  local corners = { { x, -20, -20 }, { x, 20, -20 }, { x, 20, 20 }, { x, -20, 20 } }
  return s.mesh(corners, { { 1, 2, 3 }, { 1, 3, 4 } })
end

for _, form in ipairs { "box", "mesh_box" } do
  local function grow(t, s, ...)
    local floor = s.static(s[form]({ -10, -1, -10 }, { 10, 0, 10 }))
    local hero = s.spawn(s.walker(vec()), floor, ...)
    t:step()
    hero.scale = 1.9
    t:step()
    return s.feet(hero)
  end

  scene(
    "growing beside a wall moves it out, not up: " .. form,
    ALL,
    function(t, s)
      t:near(grow(t, s, s.static(s[form]({ 0.5, -10, -10 }, { 1.5, 10, 10 }))), { -0.26, 0, 0 })
    end
  )

  scene("growing in a corner moves it from both walls: " .. form, ALL, function(t, s)
    local east = s.static(s[form]({ 0.5, -10, -10 }, { 1.5, 10, 10 }))
    local south = s.static(s[form]({ -10, -10, 0.6 }, { 10, 10, 1.6 }))
    t:near(grow(t, s, east, south), { -0.26, 0, -0.16 })
  end)
end

scene("the way out of a wedge is along no axis and no normal", ROUND, function(t, s)
  -- Both walls pass through the origin. They face the bearings 100 and -50, so 30 degrees of room
  -- open toward 25, and a radius of 0.4 first fits at 0.4 / sin(15).
  local wall = s.box({ -9, -30, -30 }, { 0, 30, 30 })
  local ball = s.spawn(
    s.mover("slide", s.body(0.4), { position = polar(1, 30) }),
    s.static(wall, { rotation = { 0, 100, 0 } }),
    s.static(wall, { rotation = { 0, -50, 0 } })
  )
  t:step()
  t:near(s.position(ball), polar(0.4 / math.sin(math.rad(15)), 25))
end)

scene("its middle stays on its side of a mesh, though that is farther", { "box" }, function(t, s)
  -- Through the sheet is 0.5 m. On its own side it has to clear the end of the block as well.
  local box = s.spawn(
    s.mover("slide", s.body(0.4), { position = { 0.1, 0, 0.1 } }),
    s.static(sheet(s, 0)),
    s.static(s.box({ 0.45, -9, -1 }, { 9, 9, 1 }))
  )
  t:step()
  t:near(s.position(box), { 0.4, 0, 1.4 })
end)

scene("it leaves a row of blocks as it would leave one", ALL, function(t, s)
  local all = { s.mover("slide", s.body(0.2), { position = { 0.1, 0, 0.3 } }) }
  for x = -3, 2 do
    all[#all + 1] = s.static(s.box({ x, -9, -1.5 }, { x + 1, 9, 1.5 }))
  end
  local body = s.spawn(table.unpack(all))
  t:step()
  t:near(s.position(body), { 0.1, 0, 1.7 })
end)

local function depth(s, form, position)
  local probe = s.mover("slide", s.body(0.1), { collision = "overlap", position = position })
  local a, b = s.spawn(s.static(form), probe)
  return -world:distance(a, b), -world:distance(b, a)
end

scene("depth is the way out of a whole compound", ALL, function(t, s)
  local halves = s.compound(s.box({ -1, -2, -2 }, { 0, 2, 2 }), s.box({ 0, -2, -2 }, { 1, 2, 2 }))
  local one_way, other_way = depth(s, halves, vec())
  t:near(one_way, 1.1)
  t:near(other_way, 1.1)
  t:near(depth(s, halves, { 0.05, 0, 0 }), 1.05)
end)

scene("depth in an inside corner is the way from both walls", ALL, function(t, s)
  local corner = s.compound(s.box({ -1, -2, -1 }, { 0, 2, 5 }), s.box({ -1, -2, -1 }, { 5, 2, 0 }))
  t:near(depth(s, corner, { 0.07, 0, 0.06 }), 0.05)
end)

scene("depth in a mesh is the way off all its triangles", ALL, function(t, s)
  local room = s.mesh_box({ 0, -2, 0 }, { 5, 2, 5 })
  t:near(depth(s, room, { 0.07, 0, 0.06 }), 0.05)
  t:near(depth(s, sheet(s, 0), { 0.02, 0, 0 }), 0.08)
end)
