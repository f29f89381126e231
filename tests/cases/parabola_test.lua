-- Within a tick an actor follows its parabola, and each contact takes only its due.
local carom = require "carom"
local stage = require "stage"
local world, vec = carom.world, carom.vec
local scene, polar, ALL, GRAVITY = stage.scene, stage.polar, stage.ALL, stage.GRAVITY

-- Throws a body under 2,000 m/s², so that its apex falls in the middle of the third tick and is
-- `depth` into a ceiling. Returns it, and the moment at which it gets there.
local function throw(s, depth, response)
  local apex = 2.5 / world.tick_rate
  local form, half = s.body(0.5)
  local ceiling = s.box({ -9, 1000 * apex ^ 2 + half - depth, -9 }, { 9, 99, 9 })
  local fields = { velocity = { 3, 2000 * apex, 0 }, acceleration = { 0, -2000, 0 } }
  local body = s.spawn(s.mover("bounce", form, fields), s.static(ceiling, { collision = response }))
  return body, apex
end

for _, depth in ipairs { 0.003, 0.00012 } do
  -- It is within `d` of its apex for sqrt(d / 1000) s each way.
  local function near_crossing(t, offset)
    t:near(1000 * offset ^ 2, depth, 1e-4)
    t:ok(offset > 0)
  end

  scene("an apex in mid-tick hits a ceiling: " .. depth, ALL, function(t, s)
    local body, apex = throw(s, depth, "block")
    local hit = t:expect(body, "hit", { within = 0.2 })
    near_crossing(t, apex - hit.time)
    t:near(hit.speed, 2000 * (apex - hit.time))
  end)

  scene("an apex in mid-tick dips into a trigger: " .. depth, ALL, function(t, s)
    local body, apex = throw(s, depth, "overlap")
    near_crossing(t, apex - t:expect(body, "overlap_begin", { within = 0.2 }).time)
    near_crossing(t, t:expect(body, "overlap_end", { within = 0.2 }).time - apex)
  end)
end

scene("an apex just short of a ceiling meets nothing", ALL, function(t, s)
  local body = throw(s, -0.00012, "block")
  t:step(5)
  t:equal(#t:events(), 0)
  t:near(s.position(body), { 15 / world.tick_rate, 0, 0 })
end)

scene("a lob clears what the chord of its tick would hit", ALL, function(t, s)
  local dt = 1 / world.tick_rate
  -- It rises 1 m and comes down again in one tick, over a post half way.
  local fields = { velocity = { 4 / dt, 4 / dt, 0 }, acceleration = { 0, -8 / dt ^ 2, 0 } }
  local post = s.static(s.box({ 1.9, -1, -1 }, { 2.1, 0.7, 1 }))
  local body = s.spawn(s.mover("stop", s.body(0.1), fields), post)
  t:step()
  t:equal(#t:events(), 0)
  t:near(s.position(body), { 4, 0, 0 })
end)

scene("a child falls on its parent's parabola and its own", ALL, function(t, s)
  local form, half = s.body(0.1)
  local parent, pool = s.spawn(
    s.mover("slide", nil, { acceleration = { 0, -300, 0 } }),
    s.static(s.box({ -9, -9, -9 }, { 9, -0.5 - half, 9 }))
  )
  s.spawn(s.mover("slide", form, { parent = parent, acceleration = { 0, -100, 0 } }))
  t:near(t:expect(pool, "overlap_begin").time, 0.05, 1e-4 / 20)
end)

scene("each bounce comes at its moment", ALL, function(t, s)
  local ball = s.spawn(s.walker({ 0, 2, 0 }, { movement = "bounce", bounciness = 0.7 }), s.floor())
  local time, speed = math.sqrt(0.2), math.sqrt(80)
  for bounce = 1, 5 do
    local hit = t:expect(ball, "hit")
    t:near(hit.time, time, bounce * 1e-4 / speed)
    t:near(hit.speed, speed)
    speed = 0.7 * speed
    time = time + speed / 10
  end
end)

scene("a bouncer between walls keeps its height", ALL, function(t, s)
  local fields = { position = { 0, 2, 0 }, velocity = { 8, 0, 0 }, acceleration = GRAVITY }
  local ball = s.spawn(
    s.mover("bounce", s.body(0.25), fields),
    s.floor(),
    s.static(s.box({ -2, -50, -50 }, { -1, 50, 50 })),
    s.static(s.box({ 1, -50, -50 }, { 2, 50, 50 }))
  )
  t:wait(59)
  t:near(s.position(ball).y + ball.velocity.y ^ 2 / 40, 2)
  t:near(math.abs(ball.velocity.x), 8)
end)

scene("a slider loses only what each facet takes", stage.ROUND, function(t, s)
  local sides, vertices, triangles = 512, {}, {}
  local corner = math.pi / sides
  for i = 1, sides do
    local bearing, a, b = (i - 0.5) * 360 / sides, 2 * i, 2 * (i % sides + 1)
    vertices[a - 1] = polar(5 / math.cos(corner), bearing, -1)
    vertices[a] = polar(5 / math.cos(corner), bearing, 1)
    triangles[a - 1], triangles[a] = { a - 1, a, b }, { a - 1, b, b - 1 }
  end
  local ball = s.spawn(
    s.mover("slide", s.body(0.1), { position = { 4.9, 0, 0 }, velocity = { 0, 0, -20 } }),
    s.static(s.mesh(vertices, triangles))
  )
  -- It starts half way along a facet, and keeps the cosine of each turn.
  local facet, speed = 2 * 4.9 * math.tan(corner), 20
  local time = facet / 2 / speed
  while time < 1 do
    speed = speed * math.cos(2 * corner)
    time = time + facet / speed
  end
  t:wait(1)
  -- Facets stand out from each other by 0.7 mm, which is over the 0.1 mm that may be passed.
  t:near(ball.velocity:length(), speed, 0.05)
end)

for _, contacts in ipairs { 100, 1000 } do
  scene(("a ricochet keeps its pace at %d contacts a tick"):format(contacts), ALL, function(t, s)
    local velocity = vec(0.1 * contacts, 0, 0.3) * world.tick_rate
    local ball = s.spawn(
      s.mover("bounce", s.body(0.1), { velocity = velocity }),
      s.static(s.box({ -1, -2, -99 }, { -0.15, 2, 99 })),
      s.static(s.box({ 0.15, -2, -99 }, { 1, 2, 99 }))
    )
    t:step(3)
    t:near(s.position(ball).z, 0.9)
    -- Each crossing may be 0.1 mm short at both ends.
    t:near(#t:events(ball, "hit"), 3 * contacts, 0.006 * contacts)
  end)
end
