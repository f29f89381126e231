-- A village in a valley. The ground is a height image, houses collide as their authored boxes, a
-- floor test says which house you are in, and a ray says whether the guard sees you. WASD walks.
local carom = require("carom")
local world, shape, vec, input = carom.world, carom.shape, carom.vec, carom.input

local speed = carom.param("speed", 5.0, { min = 1, max = 20 })

local ground = world:spawn({
  name = "ground",
  shape = shape.heightfield({ image = "../assets/valley.pgm", size = { 64, 9, 64 } }),
  position = { 0, 0.05, 0 },
  layer = "ground",
  color = "#7fae5a",
})

---@param x number
---@param z number
---@return carom.Vec
local function on_ground(x, z)
  return vec(x, assert(world:height_at(x, z, { layers = { "ground" } })), z)
end

-- An actor with a model and no shape collides as the collision that is authored in the model.
local house_model = carom.model("../assets/house.obj")
local roof_model = carom.model("../assets/roof.obj")
local pine_model = carom.model("../assets/pine.obj")

---@type table<string, carom.Actor>
local houses = {}
for _, plot in ipairs({
  { name = "inn", x = -5, z = -8, turn = 0 },
  { name = "bakery", x = 4, z = -9, turn = 0 },
  { name = "smithy", x = -10, z = 2, turn = 90 },
  { name = "barn", x = 10, z = 3, turn = -90 },
}) do
  local position, rotation = on_ground(plot.x, plot.z), { 0, plot.turn, 0 }
  houses[plot.name] = world:spawn({
    name = plot.name,
    model = house_model,
    position = position,
    rotation = rotation,
    layer = "house",
    data = { roof = world:spawn({ model = roof_model, position = position, rotation = rotation }) },
  })
end

for index = 1, 48 do
  local angle, distance = index * 2.4, 19 + 11 * (index * 0.37 % 1)
  local x, z = distance * math.cos(angle), distance * math.sin(angle)
  if z < 12 or math.abs(x) > 12 then -- The south is left open, for the view.
    world:spawn({ model = pine_model, position = on_ground(x, z), scale = 0.8 + index % 5 / 8 })
  end
end

local tower =
  world:spawn({ model = carom.model("../assets/tower.obj"), position = on_ground(0, 0) })
local body = shape.capsule(0.4, 1.8)
local guard = world:spawn({
  name = "guard",
  shape = body,
  position = tower.position + vec(0, 5.95, 0),
  color = "#f0f0f0",
})
local player = world:spawn({
  name = "player",
  type = "dynamic",
  shape = body,
  position = on_ground(-2, 9) + vec(0, 0.9, 0),
  movement = "walk",
  acceleration = { 0, -20, 0 },
  color = "#4d9fff",
})

---@type { house: carom.Actor?, seen: boolean }
local village = { seen = false }

---Lifts the roof off whichever house the player stands in.
local function find_house()
  local house = world:query_floor(player.position, { layers = { "house" } })[1]
  if house ~= village.house then
    for _, each in pairs(houses) do
      each.data.roof.visible = each ~= house
    end
    village.house = house
  end
end

local function keep_watch()
  local eye, face = guard.position + vec(0, 0.7, 0), player.position + vec(0, 0.7, 0)
  local cover = world:raycast(eye, face, { ignore = { guard, player } })
  village.seen = not cover
  local color = cover and "#f0f0f0" or "#ff5252"
  guard.color = color
  carom.draw.line(eye, cover and cover.point or face, { color = color })
  if cover then carom.draw.point(cover.point, { color = color }) end
end

-- Until a key is pressed, the player calls at the barn, climbs a hill and rests at the inn.
local stops = {
  { 5, 3 },
  { 11, 3 },
  { 5, 3 },
  { 6, 10 },
  { 3, 21 },
  { -4, 6 },
  { -5, -9 },
  { -5, -3 },
  { -2, 9 },
}
local leg, touring = 1, true

---@return carom.Vec
local function tour_direction()
  local way = vec(stops[leg][1], 0, stops[leg][2]) - player.position:with({ y = 0 })
  if way:length() < 0.25 then leg = leg % #stops + 1 end
  return way
end

world:on("tick", function()
  local wish = vec(input.axis("a", "d"), 0, input.axis("w", "s"))
  touring = touring and wish:length() == 0
  local level = (touring and tour_direction() or wish):normalized() * speed
  player.velocity = level:with({ y = player.velocity.y })
  if player.position.y < -10 then -- Off the edge of the world.
    player.position, player.velocity = on_ground(-2, 9) + vec(0, 0.9, 0), vec(0, 0, 0)
  end
end)

world:on("after_tick", function()
  find_house()
  keep_watch()
  carom.hud(
    ("%s\n%s, and %s."):format(
      touring and "On tour. Press W, A, S or D to take over." or "Walk with W, A, S and D.",
      village.house and "In the " .. village.house.name or "Outdoors",
      village.seen and "the guard sees you" or "hidden from the guard"
    )
  )
end)

carom.camera({ position = { 0, 26, 36 }, target = { 0, 0, 3 } })

return { village = village, player = player, ground = ground, houses = houses }
