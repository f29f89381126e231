-- The script of summarized.carom: 40 ticks, recorded by a carom that wrote no `data_detail`.
local carom = require "carom"
local all = {}
for i = 1, 100 do
  local data = { n = 0, third = i / 3, at = carom.vec(i, 0.1, 0), deep = { { i } }, foe = all[1] }
  for _, key in ipairs { "a0", "a00", "a01", "a010", "a1", "a9", "a10", 0.05, 0.5, 2, 10 } do
    data[key] = "é\n"
  end
  all[i] = carom.world:spawn { data = data }
end
carom.world:on("tick", function()
  for _, actor in ipairs(all) do
    actor.data.n = actor.data.n + 1
  end
end)
return all
