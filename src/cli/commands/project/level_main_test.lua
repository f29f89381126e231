-- Run these with `carom test`, or with `carom test --watch` to run them at each save.
local carom = require "carom"
local game = require "main"

carom.test("the player starts outside every wall", function(t)
  local walls =
    carom.world:query_point(game.player.position, { triggers = false, ignore = game.player })
  t:equal(#walls, 0)
end)

carom.test("the player comes to stand on something", { skip = game.level.start_fault }, function(t)
  t:wait_until(function() return game.player.ground end, { within = 20 })
end)
