-- Run these with `carom test`, or with `carom test --watch` to run them at each save.
local carom = require "carom"
local game = require "main"

carom.test("the player collects the coin, then stops at the wall", function(t)
  t:press "d"
  t:expect(game.player, "overlap_begin", { other = game.coin })
  t:ok(not game.coin.alive, "the coin is gone")
  t:expect(game.player, "hit", { other = game.wall })
  t:near(game.player.position.x, 4.5 - 0.4) -- The wall's face, less the player's radius.
end)
