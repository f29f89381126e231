---@meta carom
-- Definitions for lua-language-server. Add this folder to `workspace.library`.

---Units are metres, seconds and degrees. +Y is up and -Z is forward.
---@class carom
---@field world carom.World The world that the host steps and shows.
---@field shape carom.Shapes
---@field input carom.Input
---@field draw carom.Draw
local carom = {}

---With no arguments, zero.
---@param x number
---@param y number
---@param z? number 0 by default.
---@return carom.Vec
---@overload fun(vector?: carom.Vector): carom.Vec
function carom.vec(x, y, z) end

---Turns anticlockwise as seen from the tip of `axis`. With no arguments, no turn.
---@param axis carom.Vector
---@param degrees number
---@return carom.Quat
---@overload fun(): carom.Quat
---@overload fun(x: number, y: number, z: number, w: number): carom.Quat
function carom.quat(axis, degrees) end

---The rotation that points `forward` along `direction`.
---@param direction carom.Vector
---@param up? carom.Vector +Y by default.
---@return carom.Quat
function carom.look(direction, up) end

---@param min carom.Vector
---@param max carom.Vector
---@return carom.Bounds
function carom.bounds(min, max) end

---@param points carom.Vector[]
---@return carom.Bounds
function carom.bounds_of(points) end

---The smallest sphere that holds every point.
---@param points carom.Vector[]
---@return carom.Sphere
function carom.sphere_of(points) end

---Loads OBJ, glTF, GLB, FBX, STL or PLY.
---@param path string Relative to the script that names it.
---@param options? carom.ModelOptions
---@return carom.Model
function carom.model(path, options) end

---Makes another world, which the script steps itself.
---@param options? carom.WorldOptions
---@return carom.World
function carom.new_world(options) end

---Pauses the running task: see `world:task`.
---@param seconds? number With 0 or none, until the next tick.
function carom.wait(seconds) end

---Declares a test. It runs in a fresh Lua state, after the file's top level.
---@param name string
---@param options carom.TestOptions
---@param body fun(t: carom.Test)
---@overload fun(name: string, body: fun(t: carom.Test))
function carom.test(name, options, body) end

---Declares an exploration of this game: a test that fails on any finding.
---@param name string
---@param options carom.ExploreOptions
function carom.explore(name, options) end

---Shows text in the corner of the viewer.
---@param text any Nil clears it.
function carom.hud(text) end

---Adds a point to a graph in the viewer.
---@param name string
---@param value number
function carom.plot(name, value) end

---@param options? carom.CameraOptions
function carom.camera(options) end

---A value that `--set`, a slider or a test's `params` can override.
---@param name string
---@param default number
---@param options? carom.ParamOptions
---@return number
---@overload fun(name: string, default: boolean): boolean
---@overload fun(name: string, default: string): string
function carom.param(name, default, options) end

---@param path string Relative to the script that names it.
---@return string text
function carom.read(path) end

---Ends the run.
---@param code? integer The exit status: 0 by default.
function carom.quit(code) end

return carom
