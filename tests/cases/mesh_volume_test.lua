-- A closed mesh is a volume to what it overlaps, for every body and setting.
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
