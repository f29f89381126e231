-- A closed mesh is a volume to what it overlaps, and flush blockers are named by nearness.
local carom = require "carom"
local stage = require "stage"
local support = require "support"
local world, shape, vec = carom.world, carom.shape, carom.vec
local scene, ALL = stage.scene, stage.ALL

local function room(s, collision)
  return s.static(s.mesh_box({ -2, -2, -2 }, { 2, 2, 2 }), { collision = collision })
end

local function crosses(t, actor, times, speed)
  local events = t:events(actor)
  t:equal(#events, #times)
  for i, time in ipairs(times) do
    t:near(events[i].time, time, 1e-4 / speed)
  end
end

for _, speed in ipairs { 4, 4000 } do
  scene("a closed mesh trigger is entered once and left once at " .. speed, ALL, function(t, s)
    local fields = { position = { -4, 0.3, 0.1 }, velocity = { speed, 0, 0 } }
    local zone = s.spawn(room(s, "overlap"), s.mover("slide", s.body(0.25), fields))
    t:wait(8 / speed)
    crosses(t, zone, { 1.75 / speed, 6.25 / speed }, speed)
  end)
end

scene("every question sees the inside of a closed mesh trigger", ALL, function(t, s)
  local zone, body =
    s.spawn(room(s, "overlap"), s.mover("slide", s.body(0.25), { position = { 1, 0, 0 } }))
  t:equal(t:expect(body, "overlap_begin").time, 0)
  t:equal(zone:overlapping(), { body })
  t:ok(zone:overlaps(body) and body:overlaps(zone))
  t:near(world:distance(zone, body), -1.25)
  t:equal(world:why(zone, body).reason, "overlapping")
  t:equal(world:query_point(s.point { -1, 0, 0 }), { zone })
  t:equal(world:query_shape(s.body(0.25), s.point { -1, 0, 0 }), { zone })
  body.position = s.point { 9, 0, 0 }
  t:equal(t:expect(body, "overlap_end").reason, "moved")
end)

scene("a room does not overlap the triggers inside it", ALL, function(t, s)
  local fields = { position = { 1, 0, 0 }, collision = "overlap" }
  local walls, trigger = s.spawn(room(s, "block"), s.mover("slide", s.body(0.25), fields))
  t:step(2)
  t:equal(#t:events(), 0)
  t:ok(not walls:overlaps(trigger))
  t:near(world:distance(walls, trigger), 0.75)
  t:equal(world:why(walls, trigger).reason, "apart")
  t:equal(world:query_point(s.point { -1, 0, 0 }), {})
end)

scene("a closed mesh is a volume only to the layers that it overlaps", ALL, function(t, s)
  local zone, ghost = s.spawn(
    room(s, { ghost = "overlap" }),
    s.mover("slide", s.body(0.25), { position = { 1, 0, 0 }, layer = "ghost" }),
    s.mover("slide", s.body(0.25), { position = { -1, 0, 0 }, collision = "overlap" })
  )
  t:step()
  t:equal(zone:overlapping(), { ghost })
  t:equal(world:query_point(s.point(vec()), { as = "ghost" }), { zone })
  t:equal(world:query_point(s.point(vec())), {})
  zone.collision = "block"
  t:equal(t:expect(ghost, "overlap_end").reason, "changed")
end)

scene("a mesh trigger with a hole is a surface", ALL, function(t, s)
  local open = support.box_mesh({ -2, -2, -2 }, { 2, 2, 2 })
  table.remove(open.triangles)
  local fields = { position = { -4, 0.3, 0.1 }, velocity = { 4, 0, 0 } }
  local zone = s.spawn(
    s.static(shape.mesh(open), { collision = "overlap" }),
    s.mover("slide", s.body(0.25), fields)
  )
  t:wait(2)
  crosses(t, zone, { 1.75 / 4, 2.25 / 4, 5.75 / 4, 6.25 / 4 }, 4)
end)

local function mesh_probe(s, position, velocity)
  local fields = { collision = "overlap", position = position, velocity = velocity }
  return s.mover("push", s.mesh_box({ -0.25, -0.25, -0.25 }, { 0.25, 0.25, 0.25 }), fields)
end

scene("a mesh passes through a mesh volume", { "mesh" }, function(t, s)
  local zone = s.spawn(room(s, "overlap"), mesh_probe(s, { -4, 0.3, 0.1 }, { 4, 0, 0 }))
  t:wait(2)
  crosses(t, zone, { 1.75 / 4, 6.25 / 4 }, 4)
end)

scene("a mesh sinks into a heightfield", { "mesh" }, function(t, s)
  local heights = { { 0, 0, 0 }, { 0, 1, 0 }, { 0, 0, 0 } }
  local hill, probe = s.spawn(
    s.static(shape.heightfield { heights = heights, size = { 8, 1, 8 } }),
    mesh_probe(s, { 0, 3, 0 }, { 0, -4, 0 })
  )
  t:near(world:distance(hill, probe), 1.75)
  t:wait(2)
  crosses(t, hill, { 1.75 / 4 }, 4)
end)

local function tile(s, x, y, z) return s.static(s.box({ x, y, z }, { x + 1, y + 1, z + 1 })) end

scene("of flush tiles, the one under or over its middle is named", ALL, function(t, s)
  local hero, _, under, _, over = s.spawn(
    s.walker { 0.05, 0, 0.5 },
    tile(s, -1, -1, 0),
    tile(s, 0, -1, 0),
    tile(s, -1, 2.5, 0),
    tile(s, 0, 2.5, 0)
  )
  t:step(2)
  t:equal(hero.ground, under)
  hero.velocity = { 0, 15, 0 }
  t:equal(t:expect(hero, "hit").other, over)
  t:equal(t:expect(hero, "hit").other, under)
  t:equal(#t:events(hero, "hit"), 2)
end)

scene("ground changes as its middle crosses the join", ALL, function(t, s)
  local hero, left, right = s.spawn(s.walker { -0.51, 0, 0.5 }, tile(s, -1, -1, 0), tile(s, 0, -1, 0))
  s.steer(hero, { 1, 0, 0 })
  t:never(hero, "hit")
  t:always("it names the tile under its middle", function()
    t:equal(hero.ground, s.position(hero).x < 0 and left or right)
  end)
  t:wait(1)
end)

scene("each flush tile is a contact, and a tie goes to the oldest", stage.FLAT, function(t, s)
  local all = {
    s.spawn(
      s.walker { 0, 0.5, 0 },
      tile(s, -1, -1, -1),
      tile(s, 0, -1, -1),
      tile(s, -1, -1, 0),
      tile(s, 0, -1, 0)
    ),
  }
  local hero, oldest = all[1], all[2].id < all[5].id and all[2] or all[5]
  t:equal(t:expect(hero, "hit").other, oldest)
  t:step(2)
  t:equal(hero.ground, oldest)
  t:equal(#hero:contacts(), 4)
  t:equal(#t:events(hero, "hit"), 1)
end)

scene("a ball's hit on a flush wall names the panel that it faces", ALL, function(t, s)
  local fields = { position = { -2, 0.5, 0.05 }, velocity = { 9, 0, 0 } }
  local ball, _, faced = s.spawn(s.mover("bounce", s.body(0.25), fields), tile(s, 0, 0, -1), tile(s, 0, 0, 0))
  t:wait(0.5)
  t:equal(#t:events(ball, "hit"), 1)
  t:equal(t:events(ball, "hit")[1].other, faced)
  t:near(s.velocity(ball), { -9, 0, 0 })
end)
