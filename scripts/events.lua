-- The demo: three neighbours, each of whom cares about a different event. Steer with WASD.
local carom = require "carom"
local world, shape, vec, input = carom.world, carom.shape, carom.vec, carom.input

local speed = carom.param("speed", 5, { min = 1, max = 50 })

---Gives an actor two eyes that look along its `forward`. They are children, so they follow it.
---@param actor carom.Actor
---@param centre carom.Vec The point between them, in the actor's frame.
---@param size number
---@param watched? carom.Actor Whom they follow about.
local function add_eyes(actor, centre, size, watched)
  for side = -1, 1, 2 do
    local eye = world:spawn {
      parent = actor,
      shape = shape.sphere(size),
      position = centre + vec(side * size * 1.2, 0, 0),
      color = "white",
      collision = "ignore",
    }
    world:spawn {
      parent = eye,
      shape = shape.sphere(size / 2),
      position = { 0, 0, -size * 0.7 },
      color = "#20242c",
      collision = "ignore",
    }
    if watched then
      world:on("after_tick", function()
        local toward = (actor:to_local(watched.position) - eye.position):normalized()
        eye.rotation = carom.look(toward + vec(0, 0.4, -1.2))
      end)
    end
  end
end

local player = world:spawn {
  name = "player",
  type = "dynamic",
  shape = shape.capsule(0.5, 1.5),
  position = { 0, 0.75, 4 },
  rotation = { 0, 180, 0 },
  color = "#4d9fff",
}
add_eyes(player, vec(0, 0.3, -0.4), 0.16)

-- Green blocks, as every actor does by default. Red and yellow let the player through.
local green = world:spawn {
  name = "green",
  shape = shape.box(2),
  position = { -5, 1, -1 },
  rotation = { 0, 180, 0 },
  color = "#3fbf5f",
}
local red = world:spawn {
  name = "red",
  shape = shape.sphere(1.25),
  position = { 0, 1.25, -2 },
  rotation = { 0, 180, 0 },
  color = "#f04848",
  collision = "overlap",
}
local yellow = world:spawn {
  name = "yellow",
  shape = shape.cylinder(1.2, 2.2, 6),
  position = { 5, 1.1, -1 },
  rotation = { 0, 180, 0 },
  color = "#ffd23f",
  collision = "overlap",
}
add_eyes(green, vec(0, 0.55, -0.92), 0.26, player)
add_eyes(red, vec(0, 0.65, -0.98), 0.26, player)
add_eyes(yellow, vec(0, 0.6, -1), 0.26, player)

local scrap = shape.box { 0.16, 0.16, 0.03 }

---@param point carom.Vec
---@param color carom.Color
local function throw_confetti(point, color)
  for _ = 1, 24 do
    local scatter = vec(math.random() - 0.5, math.random() / 2, math.random() - 0.5)
    world:spawn {
      type = "dynamic",
      shape = scrap,
      position = point,
      velocity = scatter * 6 + vec(0, 3, 0),
      acceleration = { 0, -9, 0 },
      spin = scatter * 1500,
      color = color,
      collision = "ignore",
      lifetime = 0.9,
    }
  end
end

---Has a neighbour count one kind of event, blush, and say the next of its lines.
---@param actor carom.Actor
---@param kind carom.EventKind
---@param lines string[]
local function react(actor, kind, lines)
  local color = actor.color or "white"
  actor.data.count = 0
  actor:on(kind, function(self, other, event)
    self.data.count = self.data.count + 1
    local line = lines[(self.data.count - 1) % #lines + 1]
    print(("%s: %s with %s at %.3f s"):format(self.name, kind, other.name, event.time))
    carom.draw.text(self.position + vec(0, 2.1, 0), line, { color = color, seconds = 1.5 })
    throw_confetti(event.point or other.position, color)
    self.color = "white"
    world:after(0.12, function() self.color = color end)
  end)
end

react(green, "hit", { "Oof!", "Still solid.", "Do you mind?" })
react(red, "overlap_begin", { "Come in!", "That tickles!", "You again!" })
react(yellow, "overlap_end", { "Bye!", "Leaving so soon?", "Do write!" })

-- Until a key is pressed, the player calls on each neighbour in turn, and then goes home.
local stops = {
  vec(-5, 0.75, 2.5),
  vec(-5, 0.75, 0.3), -- Just inside green, so the player bumps into it.
  vec(-2.5, 0.75, 1.5),
  vec(0, 0.75, -2),
  vec(5, 0.75, -1),
  vec(5, 0.75, 2.5),
  player.position,
}

---@type carom.Handle?
local tour = world:task(function()
  while true do
    for _, stop in ipairs(stops) do
      local seconds = player.position:distance(stop) / speed
      player:move_to(stop, speed)
      carom.wait(seconds + 0.3)
    end
  end
end)

world:on("tick", function(dt)
  local wish = vec(input.axis("a", "d"), 0, input.axis("w", "s"))
  if tour and wish:length() > 0 then
    tour:cancel()
    tour = nil
  end
  if not tour then player.velocity = wish:normalized() * speed end

  local heading = player.velocity:normalized()
  if heading:length() > 0 then
    -- The nudge to the right settles which way to turn round.
    local aim = player.forward:move_toward(heading + player.right * 0.01, 20 * dt)
    player.rotation = carom.look(aim:with { y = 0 })
  end

  carom.hud(
    ("%s\ngreen: %d hit   red: %d overlap_begin   yellow: %d overlap_end"):format(
      tour and "On tour. Press W, A, S or D to take over." or "Steer with W, A, S and D.",
      green.data.count,
      red.data.count,
      yellow.data.count
    )
  )
end)

carom.camera { position = { 0, 6, 11 }, target = { 0, 0.3, 0.5 } }

return { player = player, green = green, red = red, yellow = yellow }
