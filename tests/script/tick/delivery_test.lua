-- Handlers that bind, cancel, destroy and fail at random, against a model of who is to be called.
local carom = require "carom"
local shape = carom.shape

local KINDS = { "hit", "overlap_begin", "overlap_end" }

local function play(t, world)
  local bound, all, balls, calls = {}, {}, {}, 0
  local due -- The handlers that the current event has yet to reach.

  local function next_due(kind, a, b)
    if not due then
      due = {}
      for _, actor in ipairs(a.id < b.id and { a, b } or { b, a }) do
        for _, entry in ipairs(bound[actor] or {}) do
          if entry.kind == kind and (kind ~= "hit" or actor.alive) then due[#due + 1] = entry end
        end
      end
    end
    while due[1] and due[1].over do
      table.remove(due, 1)
    end
    return table.remove(due, 1)
  end

  local bind
  local function meddle(self, other)
    local roll = math.random(100)
    if roll <= 10 and self.alive then
      bind(self)
    elseif roll <= 20 and other.alive then
      bind(other)
    elseif roll <= 45 then
      local near = bound[roll % 2 == 0 and self or other] or all
      local entry = near[#near]
      entry.over = true
      entry.handle:cancel()
    elseif roll == 46 and self.type == "dynamic" then
      self:destroy()
    elseif roll <= 52 then
      error("on purpose", 0)
    end
  end

  local strays = 0
  function bind(actor)
    local entry, once = { kind = KINDS[math.random(#KINDS)] }, math.random(4) == 1
    local function without_event(self, other)
      calls = calls + 1
      if self ~= actor or next_due(entry.kind, self, other) ~= entry then strays = strays + 1 end
      entry.over = once
      meddle(self, other)
    end
    local function with_event(self, other, event)
      if event.self ~= self or event.other ~= other then strays = strays + 1 end
      without_event(self, other)
    end
    local handler = math.random(2) == 1 and with_event or without_event
    entry.handle = actor[once and "once" or "on"](actor, entry.kind, handler)
    bound[actor] = bound[actor] or {}
    table.insert(bound[actor], entry)
    all[#all + 1] = entry
  end

  local missed = 0
  for _, kind in ipairs(KINDS) do
    world:on(kind, function(a, b)
      if next_due(kind, a, b) then missed = missed + 1 end
      due = nil
    end)
  end

  local function add_lane(z)
    for x = -2, 2, 4 do
      bind(world:spawn { shape = shape.box(1), position = { x, 0, z } })
    end
    bind(world:spawn { shape = shape.box(0.2), position = { 0, 0, z }, collision = "overlap" })
  end
  local function add_ball(z)
    balls[z] = world:spawn {
      type = "dynamic",
      movement = "bounce",
      shape = shape.sphere(0.2),
      position = { -1, 0, z },
      velocity = { math.random(100, 400), 0, 0 },
    }
    for _ = 1, 3 do
      bind(balls[z])
    end
  end
  for z = 2, 40, 2 do
    add_lane(z)
  end
  for _ = 1, 60 do
    for z = 2, 40, 2 do
      if not (balls[z] and balls[z].alive) then add_ball(z) end
    end
    if math.random(2) == 1 then bind(balls[2 * math.random(20)]) end
    local ok, problem = pcall(world.step, world)
    if not ok then t:equal(problem, "on purpose") end
  end
  t:equal({ strays = strays, missed = missed }, { strays = 0, missed = 0 })
  t:ok(calls > 200, calls)
end

carom.test(
  "each handler gets its turn and no other",
  { seeds = 4 },
  function(t) play(t, carom.world) end
)

carom.test(
  "so too in a world that no host watches",
  { seeds = 4 },
  function(t) play(t, carom.new_world()) end
)
