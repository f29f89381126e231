local carom = require "carom"
local demo = require "events"
local player, green, red, yellow = demo.player, demo.green, demo.red, demo.yellow

carom.test("left alone, the player visits all three within 600 ticks", function(t)
  t:expect(green, "hit", { other = player })
  t:expect(red, "overlap_begin", { other = player })
  local last = t:expect(yellow, "overlap_end", { other = player })
  t:ok(last.tick <= 600)
  t:equal({ green.data.count, red.data.count, yellow.data.count }, { 1, 1, 1 })
end)

carom.test("a key ends the tour, and the player then moves only when steered", function(t)
  t:press("d")
  t:wait(1)
  t:release("d")
  t:wait(3)
  t:near(player.position, { 5, 0.75, 4 })
end)

carom.test("green stops the player at its face", function(t)
  player.position = { -5, 0.75, 4 }
  t:press("w")
  t:expect(green, "hit", { other = player })
  t:wait(1)
  t:near(player.position.z, 0 + 0.5) -- Green's face, plus the player's radius.
  t:equal(green.data.count, 1)
end)

carom.test("red reacts as the player enters, and yellow only as the player leaves", function(t)
  player.position = { -2.5, 0.75, -1.5 }
  t:never(player, "hit")
  t:press("d")
  t:expect(red, "overlap_begin")
  t:equal(red.color, "white")
  t:expect(yellow, "overlap_begin")
  t:equal(yellow.data.count, 0)
  t:expect(yellow, "overlap_end")
  t:equal(yellow.data.count, 1)
end)

carom.test("the confetti clears itself up", function(t)
  local before = #carom.world:actors()
  t:press("w")
  t:expect(red, "overlap_begin")
  t:ok(#carom.world:actors() > before)
  t:wait(1)
  t:equal(#carom.world:actors(), before)
end)
