---@meta carom.walk

---What a level's file says of an actor, besides its fields.
---@class carom.LevelNode
---@field class? string A Quake `classname`, a Tiled class, or a `classname` or `class` property.
---@field parent? string The name of its parent node, TrenchBroom group or Tiled layer.
---@field id? integer A Tiled object's, as other objects' properties refer to it.

---May change the fields, or return false to leave that actor out.
---@alias carom.EachActor fun(fields: carom.ActorFields, node: carom.LevelNode): boolean?

---@class carom.LoadOptions
---@field scale? number|carom.Vector Multiplies sizes, after the file's own units.
---@field up? "y"|"z" The axis that is up in the file.
---@field each? carom.EachActor

---Metres, seconds and degrees.
---@class carom.WalkSizes
---@field radius number
---@field height number
---@field step number
---@field slope number
---@field speed number
---@field jump number
---@field gravity number

---The flags of `carom LEVEL`.
---@class carom.WalkOptions: carom.LoadOptions
---@field radius? number
---@field height? number
---@field step? number
---@field slope? number
---@field speed? number
---@field jump? number
---@field gravity? number
---@field from? string|carom.Vector Where the feet start.
---@field without? string|string[] Actors to leave out.
---@field solid? string|string[] Actors that are to block.

---A level in `carom.world`, with a capsule to walk in it.
---@class carom.WalkLevel
---@field player carom.Actor
---@field capsule carom.Shape
---@field actors carom.Actor[]
---@field nodes carom.LevelNode[] One for each of `actors`.
---@field options carom.WalkSizes
---@field bounds carom.Bounds Round all that blocks.
---@field start carom.Vec Where the feet started.
---@field start_text string Which start that is, as in "at spawn, (1, 0, 2)".
---@field start_fault? string Says so if the start is inside something, or over nothing.
---@field facing carom.Vec
---@field flat boolean It is seen from the side, and the player is locked to z.
---@field jump_speed number
---@field key_names string[] Those that `keys` reads.
local Level = {}

---The actors with that name, class or parent, or with the property KEY=VALUE. None is an error.
---@param name string
---@return carom.Actor[]
function Level:matching(name) end

---@return carom.Vec
function Level:feet() end

---Call it once in a "tick" handler. It jumps only from the ground.
---@param heading carom.Vec Level, and of length 0 to 1.
---@param jump? boolean
function Level:steer(heading, jump) end

---Steers along the world's axes with WASD, and jumps with Space.
---@return carom.WalkLevel self
function Level:keys() end

---Does what `carom LEVEL` does: mouse look, a camera, and reports of triggers and falls.
---@return carom.WalkLevel self
function Level:play() end

local walk = {}

---Loads a level, finds its start and spawns the player there.
---@param path string
---@param options? carom.WalkOptions
---@return carom.WalkLevel
function walk.open(path, options) end

return walk
