-- The module "carom.playthrough", which the tests that exploring writes are made of. They are
-- judged by the referee that the search had. types/explore.lua describes it.
local carom = require "carom"
local host, SETTLING_SECONDS = ...

---@class carom.PlayedGame
---@field level? carom.WalkLevel
---@field stands? boolean
---@field left? string Where it last stood, once it has left the bounds.
---@field broken? string The first rule that it broke.
---@field over? boolean
local Playthrough = {}
Playthrough.__index = Playthrough

---@param game carom.PlayedGame
---@param t carom.Test
---@param piece table
---@param is_done fun(): any Ends it early.
local function act(game, t, piece, is_done)
  host.act(piece)
  while not (game.left or game.over or is_done()) do
    local heading, jump = host.steer()
    if not heading then return end
    if game.level then game.level:steer(heading, jump) end
    t:step()
    local broken
    game.stands, game.left, broken, game.over = host.look()
    game.broken = game.broken or broken
  end
end

---@param game carom.PlayedGame
---@param t carom.Test
---@param input table[]
---@param is_done? fun(): any
local function play(game, t, input, is_done)
  if type(t) ~= "table" or type(input) ~= "table" then
    host.fail "write game:CHECK(t, input), with a colon, the test's t and a list of input"
  end
  host.open()
  for _, piece in ipairs(input) do
    act(game, t, piece, is_done or function() end)
  end
end

---Lets go of the keys until the actor lands. A level's input always ends that way.
---@param game carom.PlayedGame
---@param t carom.Test
local function settle(game, t)
  if game.level then return end
  game.stands = false
  local ticks = math.floor(SETTLING_SECONDS * carom.world.tick_rate)
  act(game, t, { ticks }, function() return game.stands end)
end

---@param t carom.Test
---@param fault? string
local function judge(t, fault)
  t:ok(true)
  if fault then host.fail_test(fault) end
end

---The host searches once the test has paused.
---@param ... carom.Vector[] The refuges, if it is for a way out.
---@return string? fault
---@return table[] input
local function search(...)
  host.ask(...)
  coroutine.yield()
  return host.answer()
end

---@param avoid boolean
---@param name string
---@param near? carom.Vector
---@return fun(): boolean
local function toucher(avoid, name, near)
  host.open()
  if host.touched(avoid, name, near) == nil then
    host.fail(("no actor in %s is named '%s'"):format(avoid and "avoid" or "reach", name))
  end
  return function() return host.touched(avoid, name, near) end
end

function Playthrough:stays_in_bounds(t, input)
  play(self, t, input)
  settle(self, t)
  judge(t, self.left and "the actor has left the level, having last stood at " .. self.left)
end

function Playthrough:keeps_rules(t, input)
  play(self, t, input, function() return self.broken end)
  judge(t, self.broken)
end

function Playthrough:avoids(t, input, name, near)
  local has_touched = toucher(true, name, near)
  play(self, t, input, has_touched)
  judge(t, has_touched() and ("the actor has touched '%s'"):format(name) or nil)
end

function Playthrough:reaches(t, input, name, near)
  local has_touched = toucher(false, name, near)
  play(self, t, input, has_touched)
  local how = self.left and "; it has left the level, having last stood at " .. self.left or ""
  judge(t, not has_touched() and ("the route no longer reaches '%s'%s"):format(name, how) or nil)
end

function Playthrough:gets_out(t, input, refuges)
  play(self, t, input)
  settle(self, t)
  judge(t, not (self.left or self.over) and search(refuges) or nil)
end

local playthrough = {}

---@param level carom.WalkLevel
---@param names? string[]
---@return carom.Actor[]
local function all_matching(level, names)
  local actors = {}
  for _, name in ipairs(names or {}) do
    local found = level:matching(name)
    table.move(found, 1, #found, #actors + 1, actors)
  end
  return actors
end

function playthrough.of_level(path, walk_options, options)
  local level = require("carom.walk").open(path, walk_options)
  if level.options.speed == 0 or level.options.gravity == 0 then
    host.fail "the speed and the gravity must be over 0, to explore a level"
  end
  if level.start_fault then host.fail(level.start_fault .. "; --from NAME or X,Y,Z moves it") end
  local chosen = { actor = level.player }
  for key, value in pairs(options or {}) do
    chosen[key] = (key == "reach" or key == "avoid") and all_matching(level, value) or value
  end
  host.choose(chosen, level.options.speed, level.jump_speed, level.flat)
  carom.camera { follow = level.player }
  return setmetatable({ level = level }, Playthrough)
end

function playthrough.of_script(path, name, options)
  options = options or {}
  local script, found_at = host.compile(path)
  -- Its modules are to be found as they are when it is the script that was named.
  local folder = found_at:match "^.*/" or ""
  package.path = ("%s?.lua;%s?/init.lua;%s"):format(folder, folder, package.path)

  local test, explore = carom.test, carom.explore
  local param = carom.param ---@type function
  local chosen ---@type any
  carom.test = function() end
  carom.explore = function(declared, given) chosen = declared == name and given or chosen end
  local function pinned_param(key, default, limits)
    local pinned = (options.params or {})[key] ---@type any
    if pinned == nil then return param(key, default, limits) end
    if math.type(default) == "float" then pinned = pinned + 0.0 end
    return param(key, pinned, limits)
  end
  rawset(carom, "param", pinned_param)
  script()
  carom.test, carom.explore = test, explore
  if not chosen then host.fail(("%s has no exploration '%s'"):format(found_at, name)) end
  chosen.cell = options.cell or chosen.cell
  host.choose(chosen)
  return setmetatable({}, Playthrough)
end

---The test of `carom.explore`. It plays the first finding, so that its recording shows that.
---@param t carom.Test
local function explore(t)
  host.open()
  local fault, input = search()
  local game = setmetatable({}, Playthrough)
  -- The finding may be an error of the script's, and the report is to list the others too.
  pcall(play, game, t, input)
  judge(t, fault)
end

return playthrough, explore
