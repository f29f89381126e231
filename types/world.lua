---@meta _

---@class carom.WorldOptions
---@field tick_rate? number Ticks a second: 60 by default.

---@class carom.Stats
---@field actors integer
---@field moved integer
---@field pairs_tested integer
---@field events integer

---@class carom.QueryOptions
---@field ignore? carom.Actor|carom.Actor[] Never these, nor their children.
---@field as? string The layer that the query is on: "default" by default.
---@field triggers? boolean Whether to see the actors that only overlap that layer.
---@field layers? string|string[] Instead, see every enabled actor on these layers.
---@field filter? fun(actor: carom.Actor): any

---@class carom.ShapeQueryOptions: carom.QueryOptions
---@field rotation? carom.Rotation

---@class carom.HeightOptions: carom.QueryOptions
---@field below? number Only surfaces at or under this height.

---@class carom.Hit
---@field actor carom.Actor
---@field point carom.Vec
---@field normal carom.Vec
---@field distance number
---@field fraction number
---@field inside boolean The cast started inside a solid.
---@field part string?
---@field triangle integer? From 1.
---@field material string? Of the surface there.

---@alias carom.Reason
---| "destroyed"
---| "disabled"
---| "both_static"
---| "family" # They have the same root.
---| "ignored"
---| "unsupported" # One has no shape.
---| "apart"
---| "touching"
---| "overlapping"

---@class carom.Why
---@field reason carom.Reason
---@field text string
---@field distance number?

---@class carom.World
---@field tick integer Ticks done.
---@field time number
---@field tick_rate number It can be written before the first step.
local World = {}

---@param ticks? integer 1 by default.
function World:step(ticks) end

---@param fields? carom.ActorFields
---@return carom.Actor
function World:spawn(fields) end

---Spawns the objects of a level as static actors, in the file's order.
---@param path string
---@param options? carom.LoadOptions
---@return carom.Actor[]
function World:load(path, options) end

---The living actor with that name and the lowest id.
---@param name string
---@return carom.Actor?
function World:find(name) end

---Every living actor with that name, by id.
---@param name string
---@return carom.Actor[]
function World:find_all(name) end

---By id, disabled ones too.
---@return carom.Actor[]
function World:actors() end

---A handler gets the actor with the lower id first.
---@param kind carom.EventKind
---@param handler carom.Handler
---@return carom.Handle
---@overload fun(self: carom.World, kind: "tick"|"after_tick", fn: fun(dt: number)): carom.Handle
function World:on(kind, handler) end

---@param kind carom.EventKind
---@param handler carom.Handler
---@return carom.Handle
---@overload fun(self: carom.World, kind: "tick"|"after_tick", fn: fun(dt: number)): carom.Handle
function World:once(kind, handler) end

---@param seconds number
---@param fn fun()
---@return carom.Handle
function World:after(seconds, fn) end

---@param seconds number
---@param fn fun()
---@return carom.Handle
function World:every(seconds, fn) end

---Runs a coroutine that may call `carom.wait`.
---@param fn fun()
---@return carom.Handle
function World:task(fn) end

---A digest of the world's state and events so far, as 16 hexadecimal digits.
---@return string
function World:hash() end

---The work of the last tick.
---@return carom.Stats
function World:stats() end

---@param from carom.Vector
---@param to carom.Vector
---@param options? carom.QueryOptions
---@return carom.Hit?
function World:raycast(from, to, options) end

---One hit for each actor, nearest first.
---@param from carom.Vector
---@param to carom.Vector
---@param options? carom.QueryOptions
---@return carom.Hit[]
function World:raycast_all(from, to, options) end

---@param shape carom.Shape A convex one.
---@param from carom.Vector
---@param to carom.Vector
---@param options? carom.ShapeQueryOptions
---@return carom.Hit?
function World:sweep(shape, from, to, options) end

---One hit for each actor, nearest first.
---@param shape carom.Shape A convex one.
---@param from carom.Vector
---@param to carom.Vector
---@param options? carom.ShapeQueryOptions
---@return carom.Hit[]
function World:sweep_all(shape, from, to, options) end

---The highest surface over a point of the map.
---@param x number
---@param z number
---@param options? carom.HeightOptions
---@return number? y
---@return carom.Actor? actor
---@return carom.Vec? normal
function World:height_at(x, z, options) end

---The actors that the shape would overlap.
---@param shape carom.Shape
---@param position carom.Vector
---@param options? carom.ShapeQueryOptions
---@return carom.Actor[]
function World:query_shape(shape, position, options) end

---The actors whose shape holds the point, strictly.
---@param point carom.Vector
---@param options? carom.QueryOptions
---@return carom.Actor[]
function World:query_point(point, options) end

---The actors whose bounds hold the point in X and Z, strictly.
---@param point carom.Vector
---@param options? carom.QueryOptions
---@return carom.Actor[]
function World:query_floor(point, options) end

---@param a carom.Actor
---@param b carom.Actor
---@return number gap Negative: the shortest way out of the whole of the other.
---@return carom.Vec on_a
---@return carom.Vec on_b
function World:distance(a, b) end

---Why the pair does or does not collide.
---@param a carom.Actor
---@param b carom.Actor
---@return carom.Why
function World:why(a, b) end
