---@meta _

---A vec, `{ 1, 2, 3 }` or `{ x = 1, y = 2, z = 3 }`. A position or direction may leave out z.
---@alias carom.Vector carom.Vec|number[]|{ x: number, y: number, z: number? }

---A quat, or degrees about Z, then X, then Y.
---@alias carom.Rotation carom.Quat|carom.Vector

---A CSS name, "#rrggbb", or `{ r, g, b }` with an optional alpha, from 0 to 1.
---@alias carom.Color string|number[]|{ r: number, g: number, b: number, a: number? }

---Scale applies first, then rotation, then position.
---@class carom.Transform
---@field position? carom.Vector
---@field rotation? carom.Rotation
---@field scale? carom.Vector|number

---An immutable vector.
---@class carom.Vec
---@operator add(carom.Vector): carom.Vec
---@operator sub(carom.Vector): carom.Vec
---@operator mul(carom.Vector|number): carom.Vec
---@operator div(carom.Vector|number): carom.Vec
---@operator unm: carom.Vec
local Vec = {}

-- As `@field`s these would be required, and `actor.position = { 1, 2, 3 }` would be flagged.
Vec.x = 0.0
Vec.y = 0.0
Vec.z = 0.0

---@return number
function Vec:length() end

---Zero stays zero.
---@return carom.Vec
function Vec:normalized() end

---@param other carom.Vector
---@return number
function Vec:dot(other) end

---@param other carom.Vector
---@return carom.Vec
function Vec:cross(other) end

---@param other carom.Vector
---@return number
function Vec:distance(other) end

---@param other carom.Vector
---@return number degrees From 0 to 180.
function Vec:angle(other) end

---@param goal carom.Vector
---@param fraction number
---@return carom.Vec
function Vec:lerp(goal, fraction) end

---Never passes the goal.
---@param goal carom.Vector
---@param step number
---@return carom.Vec
function Vec:move_toward(goal, step) end

---As it would bounce off a surface with that normal, which may be of any length.
---@param normal carom.Vector
---@return carom.Vec
function Vec:reflect(normal) end

---@return number x
---@return number y
---@return number z
function Vec:unpack() end

---A copy with some components replaced.
---@param components { x: number?, y: number?, z: number? }
---@return carom.Vec
function Vec:with(components) end

---An immutable rotation. `a * b` is `b`, then `a`.
---@class carom.Quat
---@operator mul(carom.Quat): carom.Quat
---@operator mul(carom.Vector): carom.Vec
local Quat = {}

Quat.x = 0.0
Quat.y = 0.0
Quat.z = 0.0
Quat.w = 1.0

---@return carom.Quat
function Quat:inverse() end

---@return carom.Vec degrees
function Quat:euler() end

---Turns steadily toward the goal, the shorter way round.
---@param goal carom.Rotation
---@param fraction number
---@return carom.Quat
function Quat:slerp(goal, fraction) end

---An axis-aligned box.
---@class carom.Bounds
---@field min carom.Vec
---@field max carom.Vec
---@field center carom.Vec
---@field size carom.Vec
local Bounds = {}

---@alias carom.Box carom.Bounds|{ min: carom.Vector, max: carom.Vector }

---X varies fastest, then Y, then Z.
---@param transform? carom.Transform
---@return carom.Vec[]
function Bounds:corners(transform) end

---The box round the transformed corners.
---@param transform carom.Transform
---@return carom.Bounds
function Bounds:transformed(transform) end

---Touching counts.
---@param other carom.Box
---@return boolean
function Bounds:overlaps(other) end

---A point on a face is outside.
---@param point carom.Vector
---@return boolean
function Bounds:contains(point) end

---As `contains`, whatever the height.
---@param point carom.Vector
---@return boolean
function Bounds:contains_xz(point) end

---@class carom.Sphere
---@field center carom.Vec
---@field radius number
local Sphere = {}

---Touching does not count.
---@param other carom.Sphere
---@return boolean
function Sphere:overlaps(other) end
