local carom = require("carom")
local scene = require("village")
local village, player, houses = scene.village, scene.player, scene.houses

local standing = 0.05 + 0.9 -- The valley's floor, plus half the player's height.

carom.test("a wall stops the player, and names its part", function(t)
  player.position = { -7, standing, -3 }
  t:press("w")
  local hit = t:expect(player, "hit", { other = houses.inn })
  t:equal(hit.other_part, "front_left")
  t:near(player.position.z, -8 + 2.5 + 0.4) -- The inn, half its depth, the player's radius.
  t:equal(village.house, nil)
end)

carom.test("the door lets the player in, where the roof lifts but still gives cover", function(t)
  player.position = { -5, standing, -3 }
  t:press("w")
  t:step()
  t:ok(village.seen)
  t:equal(t:expect(player, "hit", { other = houses.inn }).other_part, "back")
  t:equal(village.house, houses.inn)
  t:ok(not houses.inn.data.roof.visible and houses.barn.data.roof.visible)
  t:ok(not village.seen)
end)

carom.test("behind the barn the player is outdoors, and hidden", function(t)
  player.position = { 13.5, standing, 3 }
  t:step()
  t:equal(village.house, nil)
  t:ok(not village.seen)
end)

carom.test("the player keeps to the ground on the way up a hill", function(t)
  player.position = { 3, standing, 10 }
  t:press("s")
  t:step(2)
  t:always("on the ground", function() return player.ground == scene.ground end)
  t:wait(3)
  local at = player.position
  local height = assert(carom.world:height_at(at.x, at.z, { ignore = player }))
  t:ok(height > 1)
  t:near(at.y, height + 0.9, 0.1) -- On a slope, a capsule rests on its side.
end)

carom.test("left alone, the player calls at the barn and then the inn", function(t)
  for _, name in ipairs({ "barn", "inn" }) do
    t:wait_until(function() return village.house == houses[name] end, { within = 20 })
    t:equal(houses[name].data.roof.visible, false)
  end
end)
