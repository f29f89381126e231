-- Rays and movers in a real level.
local carom = require "carom"
local dungeon = require "dungeon"
local world, path, skip = carom.world, dungeon.path, dungeon.skip

carom.test("rays down into the dungeon give the reference heights", { skip = skip }, function(t)
  local model = carom.model(path)
  t:equal(model.triangle_count, 10133)
  world:spawn { model = model }
  -- x, z, the ray's starting height, and the height found by testing every triangle.
  for _, ray in ipairs {
    { -21.8, -14.1, 6.9, 5.4912 },
    { -16.8, -20.8, 10.3, 8.9903 },
    { -16.7, -4.0, 4.5, 3.0965 },
    { -16.5, -9.4, 11.2, 9.6776 },
    { 0.5, -24.6, 11.5, 9.9982 },
    { 10.8, -80.3, 26.2, 24.7474 },
    { 14.9, -40.3, 11.5, 9.9982 },
    { 17.7, -75.8, 40.8, 39.3136 },
    { 17.9, -54.7, 11.6, 10.0959 },
    { 22.8, -59.6, 13.9, 12.5381 },
    { 26.2, -84.5, 16.4, 14.9454 },
    { 45.4, 4.3, 11.5, 9.9982 },
  } do
    local x, z, start, height = table.unpack(ray)
    t:near(world:raycast({ x, start, z }, { x, -100, z }).point.y, height, 1e-4)
    t:near(world:height_at(x, z, { below = start }), height, 1e-4)
  end
end)

carom.test(
  "200 sliding spheres spread through the dungeon",
  { skip = skip },
  function(t) dungeon.roam(t, 8) end
)
