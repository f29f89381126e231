-- A full minute in a real level.
local carom = require "carom"
local dungeon = require "dungeon"

local long = { skip = dungeon.skip, timeout = 61 }
carom.test(
  "200 sliding spheres roam the dungeon and never pass through it",
  long,
  function(t) dungeon.roam(t, 60) end
)
