---@meta _

---Keys are SDL's names in lower case, by their place on a US keyboard, and "mouse1" to "mouse3".
---Input is sampled once a tick.
---@class carom.Input
local Input = {}

---@param key string
---@return boolean
function Input.down(key) end

---Whether it went down since the last tick.
---@param key string
---@return boolean
function Input.pressed(key) end

---@param key string
---@return boolean
function Input.released(key) end

---@param negative string
---@param positive string
---@return integer direction -1, 0 or 1.
function Input.axis(negative, positive) end

---The ray under the pointer.
---@return carom.Vec from
---@return carom.Vec to
function Input.ray() end

---How far the pointer went in this tick, in pixels. Once a script has asked, a click in the window
---takes the pointer and Esc frees it.
---@return number dx Rightward.
---@return number dy Downward.
function Input.mouse() end

---@class carom.DrawOptions
---@field color? carom.Color
---@field seconds? number How long it stays.

---Drawing never affects the simulation.
---@class carom.Draw
local Draw = {}

---@param from carom.Vector
---@param to carom.Vector
---@param options? carom.DrawOptions
function Draw.line(from, to, options) end

---@param from carom.Vector
---@param to carom.Vector
---@param options? carom.DrawOptions
function Draw.arrow(from, to, options) end

---@param point carom.Vector
---@param options? carom.DrawOptions
function Draw.point(point, options) end

---@param shape carom.Shape
---@param transform? carom.Transform
---@param options? carom.DrawOptions
function Draw.shape(shape, transform, options) end

---@param point carom.Vector
---@param text any
---@param options? carom.DrawOptions
function Draw.text(point, text, options) end

---@class carom.CameraOptions
---@field position? carom.Vector
---@field target? carom.Vector
---@field follow? carom.Actor
---@field offset? carom.Vector From the actor that it follows.
---@field fov? number Degrees from the top of the view to its bottom, 1 to 170. At first 45.

---@class carom.ParamOptions
---@field min? number
---@field max? number
