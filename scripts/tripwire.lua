-- A missile covers 10 m in a tick, and still trips a wire 2 cm thick and stops at the wall's face.
local carom = require "carom"
local world, shape, vec = carom.world, carom.shape, carom.vec

local speed = carom.param("speed", 600, { min = 10, max = 100000 })
local muzzle = vec(-8, 2, 0)

local wall = world:spawn {
  name = "wall",
  shape = shape.box { 1, 4, 4 },
  position = { 8, 2, 0 },
  color = "slategray",
}
local wire = world:spawn {
  name = "wire",
  shape = shape.box { 0.02, 4, 4 },
  position = { 0, 2, 0 },
  collision = "overlap",
}
local missile = world:spawn {
  name = "missile",
  type = "dynamic",
  shape = shape.sphere(0.1),
  movement = "stop",
  color = "orange",
}

local function fire()
  wire.color = "skyblue"
  missile.position, missile.velocity = muzzle, { speed, 0, 0 }
end

---@param event carom.Event
---@param what string
---@param color carom.Color
local function report(event, what, color)
  local text = ("%s at %.6f s, in tick %d"):format(what, event.time, event.tick)
  print(text)
  carom.draw.point(event.point, { color = color, seconds = 2 })
  carom.draw.text(event.point + vec(0, 2.8, 0), text, { color = color, seconds = 2 })
end

wire:on("overlap_begin", function(self, _, event)
  self.color = "red"
  report(event, "tripped", "tomato")
end)

wall:on("hit", function(_, _, event)
  report(event, "hit", "orange")
  carom.draw.arrow(muzzle, event.point, { color = "orange", seconds = 2 })
end)

fire()
world:every(2.25, fire)
carom.hud(("A missile at %g m/s. Pause and step to see one tick at a time."):format(speed))
carom.camera { position = { -7, 7, 15 }, target = { 0.5, 1.5, 0 } }

return { wall = wall, wire = wire, missile = missile }
