-- Walk in the level. Run it with `carom main.lua`, then edit this or the level, and save.
local walk = require "carom.walk"

-- This calls world:load, and spawns a capsule at the level's start. The options are the flags of
-- `carom LEVEL`, such as jump = 1.4 or without = { "door" }.
local options = {}

-- It sees each actor's fields before the spawn. It may change them, or return false to drop it.
function options.each(fields, node)
  if node.class == "light" then fields.visible = false end
end

local level = walk.open("level.map", options)

-- WASD, Space and the mouse. To steer in a way of your own, call level:steer at each tick instead.
level:play()

return { level = level, player = level.player }
