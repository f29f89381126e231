---@meta carom.playthrough

---@alias carom.Subjects carom.Actor|string|(carom.Actor|string)[] Actors and names.

---What `carom.explore` plays with, and looks for.
---@class carom.ExploreOptions
---@field actor carom.Actor|string The one that the keys move. A name outlasts a respawn.
---@field keys string[] Up to 32.
---@field reach? carom.Subjects Each must be touched.
---@field avoid? carom.Subjects None may be.
---@field state? fun(): ... What besides its place makes a situation new.
---@field always? fun(): any, string? A rule that must hold after each tick, and what to say if not.
---@field cell? number Metres. The default is the actor's width.
---@field ticks? integer The budget. By default it grows with the level.
---@field bounds? carom.Bounds By default round all statics, and open at the top.
---@field seed? integer As for a test.
---@field params? table<string, number|boolean|string> As for a test.
---@field skip? string|boolean As for a test.

---A game that is given input, and judged as exploring judges it. In a script a piece of input
---is `{ ticks, key, ... }`. In a level it is `{ x, z, jump = true, wait = ticks, turn = true }`: a
---point to head for, after any jump and wait. With `turn` it goes on to the next without landing.
---@class carom.Playthrough
---@field level? carom.WalkLevel
local Playthrough = {}

---Plays the input and lets the actor land. It fails if the actor leaves the bounds.
---@param t carom.Test
---@param input table[]
function Playthrough:stays_in_bounds(t, input) end

---It fails if `always` is broken, or the script raises an error.
---@param t carom.Test
---@param input table[]
function Playthrough:keeps_rules(t, input) end

---It fails if that actor of `avoid` is touched.
---@param t carom.Test
---@param input table[]
---@param name string
---@param near? carom.Vector Of several with the name, the one that starts nearest to this.
function Playthrough:avoids(t, input, name, near) end

---It fails unless that actor of `reach` is touched.
---@param t carom.Test
---@param input table[]
---@param name string
---@param near? carom.Vector Of several with the name, the one that starts nearest to this.
function Playthrough:reaches(t, input, name, near) end

---Plays the input, and then searches. It fails if no way is found to one of the places, or to
---anything in `reach`.
---@param t carom.Test
---@param input table[]
---@param places carom.Vector[] One to four, each on a floor.
function Playthrough:gets_out(t, input, places) end

local playthrough = {}

---Opens a level with the capsule of `carom LEVEL`. A file can have one playthrough.
---@param path string
---@param walk_options? carom.WalkOptions
---@param options? { reach: string[]?, avoid: string[]?, cell: number?, bounds: carom.Bounds? }
---@return carom.Playthrough
function playthrough.of_level(path, walk_options, options) end

---Runs a script, less its tests, and takes its exploration of that name. `params` replace the
---script's defaults, so `--set` still overrides them.
---@param path string
---@param name string
---@param options? { params: table<string, number|boolean|string>?, cell: number? }
---@return carom.Playthrough
function playthrough.of_script(path, name, options) end

return playthrough
