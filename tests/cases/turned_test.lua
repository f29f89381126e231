-- The walkers' tests again, each with its scene and `walk_up` turned a random way. It plays one in
-- five of their variants: `--set every=1` plays all, and `--seed` gives other directions.
local turned = require "turned"

turned "character_test"
turned "moving_ground_test"
turned "pace_test"
turned "flush_test"
for _, file in ipairs { "contact", "motion", "parabola", "polygon", "turning", "way_out" } do
  turned(file .. "_test", "walk")
end
