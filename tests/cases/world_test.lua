local carom = require "carom"
local support = require "support"
local world, shape = carom.world, carom.shape

carom.test("a world counts its ticks and its time", function(t)
  local other = carom.new_world { tick_rate = 50 }
  t:equal({ world.tick_rate, other.tick_rate, other.tick, other.time }, { 60, 50, 0, 0 })
  other:step()
  other:step(0)
  other:step(24)
  t:equal({ other.tick, other.time, world.tick }, { 25, 0.5, 0 })
end)

carom.test("bad use of a world is refused with the cause", function(t)
  t:fails(function() carom.new_world { tickrate = 30 } end, "did you mean 'tick_rate'?")
  t:fails(function() carom.new_world { tick_rate = 0 } end, "tick_rate is 0")
  t:fails(function() carom.new_world(30) end, "options must be a table, not 30")
  t:fails(function() world:step(-1) end, "ticks is -1")
  t:fails(function() world:step(1 / 60) end, "must be a whole number")
  t:fails(function() world.tick = 3 end, "world.tick is read only")
  t:fails(function() world:spwan {} end, "unknown world method 'spwan'; did you mean 'spawn'?")
  t:fails(function() world.spawn {} end, "call it with a colon, as in world:spawn(...)")
  t:fails(function() world:spawn { shape.box(1) } end, "spawn's fields need names")
  t:fails(function() world:spawn "ball" end, "must be a table of fields")
  t:step()
  t:fails(function() world.tick_rate = 30 end, "first step")
  t:equal(world.tick_rate, 60)
end)

carom.test("actors lists the living by id, disabled ones too", function(t)
  local first, second = world:spawn { enabled = false }, world:spawn {}
  local third = world:spawn {}
  second:destroy()
  t:equal(world:actors(), { first, third })
  t:step()
  local fourth = world:spawn {}
  t:equal(world:actors(), { first, third, fourth })
end)

carom.test(
  "find gives the living actor with that name and the lowest id",
  { seeds = 5 },
  function(t)
    local function random_name()
      return math.random(3) > 1 and "name" .. math.random(3) or "actor" .. math.random(40)
    end
    local function search(name)
      for _, actor in ipairs(world:actors()) do
        if actor.name == name then return actor end
      end
    end
    local actions = {
      function() world:spawn {} end,
      function() world:spawn { name = random_name() } end,
      function(actor) world:spawn { name = random_name(), parent = actor, lifetime = 0.05 } end,
      function(actor) actor.name = random_name() end,
      function(actor) actor.name = nil end,
      function(actor) actor:destroy() end,
      function() t:step() end,
    }
    for _ = 1, 600 do
      local actors = world:actors()
      actions[math.random(#actions)](actors[math.random(#actors + 1)] or world:spawn {})
      local name = random_name()
      if math.random(2) == 1 then t:equal(world:find(name), (search(name))) end
    end
  end
)

carom.test("stats tell of the last tick, and what rests costs nothing", function(t)
  for i = 1, 100 do
    support.ball { position = { 3 * i, 9, 0 } }
  end
  support.crate { position = { 2, 0, 0 }, collision = "overlap" }
  local mover = support.ball()
  t:step(3)
  t:equal(world:stats(), { actors = 102, moved = 0, pairs_tested = 0, events = 0 })
  mover.velocity = { 600, 0, 0 }
  t:step()
  t:equal(world:stats(), { actors = 102, moved = 1, pairs_tested = 1, events = 2 })
  t:fails(function() return world:stats().event end, "did you mean 'events'?")
end)

carom.test("the hash follows what happens, and neither looks nor questions", function(t)
  local function play(fields, meddle)
    local other = carom.new_world()
    other:spawn { shape = shape.box(1), position = { 3, 0, 0 } }
    local ball = { type = "dynamic", shape = shape.sphere(0.5), velocity = { 5, 0, 0 } }
    local actor = other:spawn(support.merge(ball, fields))
    if meddle then meddle(other, actor) end
    other:step(60)
    return other:hash()
  end
  local plain = play {}
  t:ok(plain:match("^" .. ("%x"):rep(16) .. "$"))
  t:equal(play { name = "x", color = "red", visible = false, model = "models/wedge.obj" }, plain)
  t:equal(
    play({}, function(other) other:raycast({ 0, 0, 0 }, { 9, 0, 0 }, { as = "new" }) end),
    plain
  )
  t:ok(play { velocity = { 5, 1e-9, 0 } } ~= plain)
end)

carom.test("an actor or a handle keeps its world alive", function(t)
  local ball = carom.new_world():spawn { type = "dynamic", shape = shape.sphere(1) }
  local timer = carom.new_world():after(1, print)
  collectgarbage()
  collectgarbage()
  timer:cancel()
  ball:move { 1, 0, 0 }
  t:equal(ball.position.x, 1)
end)

carom.test("actors that are gone, and their handlers, are collected", function(t)
  local remembered = setmetatable({}, { __mode = "k" })
  local other = carom.new_world()
  for _ = 1, 100 do
    local actor = other:spawn { name = "brief", lifetime = 0.05 }
    remembered[actor], remembered[actor:on("hit", function() return actor end)] = true, true
    remembered[other:after(0, function() other:find "brief" end)] = true
  end
  other:step(10)
  collectgarbage()
  t:equal(next(remembered), nil)
end)

carom.test("find_all lists the living actors of a name, by id", function(t)
  local all = {}
  for id = 1, 60 do
    all[id] = world:spawn { name = id % 2 == 0 and "coin" or nil }
  end
  for _ = 1, 100 do
    local actor, want = all[math.random(#all)], {}
    if actor.alive then actor.name = math.random(2) == 1 and "coin" or "gem" end
    if math.random(4) == 1 then actor:destroy() end
    if math.random(4) == 1 then t:step() end
    for _, each in ipairs(all) do
      if each.alive and each.name == "coin" then want[#want + 1] = each end
    end
    t:equal({ world:find_all "coin", world:find "coin" }, { want, want[1] })
  end
  local last = world:spawn()
  t:equal({ world:find_all "actor61", world:find_all "nobody" }, { { last }, {} })
end)
