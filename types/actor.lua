---@meta _

---@alias carom.ActorType "static"|"dynamic"
---@alias carom.Movement "stop"|"slide"|"bounce"|"walk"|"push"
---@alias carom.Axis "x"|"y"|"z"
---@alias carom.Response "block"|"overlap"|"ignore"

---One response for all, or one for each layer, with `others` for the rest.
---@alias carom.Collision carom.Response|table<string, carom.Response>

---By the material touched, or else by the other's layer, with `others` for the rest.
---@alias carom.MovementTable table<string, "stop"|"slide"|"bounce">

---@alias carom.EventKind "hit"|"overlap_begin"|"overlap_end"|"crush"|"arrive"

---For "arrive", `other` is nil.
---@alias carom.Handler fun(self: carom.Actor, other: carom.Actor, event: carom.Event)

---An actor's handlers for these run after the world's, by id, for as long as it lives.
---@alias carom.TickKind "tick"|"after_tick"
---@alias carom.TickHandler fun(self: carom.Actor, dt: number)

---A field that the event's kind does not have is nil.
---@class carom.Event
---@field kind carom.EventKind
---@field tick integer From 1.
---@field time number The exact moment.
---@field self carom.Actor Whose view of the event this is.
---@field other carom.Actor
---@field point carom.Vec Of a hit, a crush or a begin.
---@field normal carom.Vec Of a hit or a crush, toward `self`.
---@field speed number Of a hit: how fast the points that touch were closing.
---@field depth number Of a hit or a crush: above 0 only if they were inside each other.
---@field part string? The part of `self`'s shape, if it has a name.
---@field other_part string?
---@field material string? Of a hit or a crush: the surface of `other`, where it was touched.
---@field triangle integer? Of `other`, from 1.
---@field own_material string? The same, of `self`.
---@field own_triangle integer?
---@field reason "moved"|"destroyed"|"changed" Of an end.

---@class carom.MoveHit: carom.Event
---@field actor carom.Actor The same as `other`.

---@class carom.Contact
---@field other carom.Actor
---@field point carom.Vec
---@field normal carom.Vec Toward the actor that was asked.
---@field other_part string?
---@field material string? Of `other`, where it is touched.
---@field triangle integer? Of `other`, from 1.

---@class carom.MoveToOptions
---@field within? number It arrives once it is this near.

---A child's is local. What is left out goes on as it was.
---@class carom.PoseFields
---@field position? carom.Vector
---@field rotation? carom.Rotation

---Dropping a handle cancels nothing.
---@class carom.Handle
local Handle = {}

function Handle:cancel() end

---What `world:spawn` takes.
---@class carom.ActorFields
---@field name? string For messages and `world:find`. It need not be unique.
---@field type? carom.ActorType A static actor cannot move.
---@field shape? carom.Shape|false With none, it collides with nothing.
---@field model? carom.Model|string How it looks.
---@field color? carom.Color
---@field visible? boolean
---@field position? carom.Vector Writing it is a teleport.
---@field rotation? carom.Rotation
---@field scale? carom.Vector|number Negative mirrors.
---@field velocity? carom.Vector
---@field acceleration? carom.Vector
---@field spin? carom.Vector An axis whose length is degrees a second, to 16 turns a tick.
---@field layer? string
---@field collision? carom.Collision
---@field ignore? carom.Actor|carom.Actor[] It never collides with these or their children.
---@field movement? carom.Movement|carom.MovementTable What it does when blocked.
---@field bounciness? number For "bounce".
---@field friction? number For "slide" and "bounce".
---@field step_height? number For "walk".
---@field max_slope? number For "walk", in degrees.
---@field one_way? carom.Vector It blocks only what comes from this local direction.
---@field parent? carom.Actor Its transform and motion are local to this.
---@field lifetime? number Seconds until it is destroyed.
---@field enabled? boolean If not, it does not move, collide or answer queries.
---@field priority? number Of two movers, the higher shoves the lower while that has room.
---@field material? string Of its surface, where its shape names none.
---@field surface_velocity? carom.Vector Local. It carries riders and drags, as a conveyor does.
---@field carried_velocity? carom.Vector What a walker has from its ground, or has kept from it.
---@field walk_up? carom.Vector A walker's up, for ground, steps and slopes.
---@field lock? carom.Axis Only a teleport moves it along this world axis.
---@field data? table The script's own.

---The fields from `id` on are read only.
---@class carom.Actor
---@field name string For messages and `world:find`. It need not be unique.
---@field type carom.ActorType A static actor cannot move.
---@field shape carom.Shape? With none, it collides with nothing.
---@field model carom.Model? How it looks.
---@field color carom.Color?
---@field visible boolean
---@field position carom.Vec Writing it is a teleport.
---@field rotation carom.Quat
---@field scale carom.Vec Negative mirrors.
---@field velocity carom.Vec
---@field acceleration carom.Vec
---@field spin carom.Vec An axis whose length is degrees a second, to 16 turns a tick.
---@field layer string
---@field collision carom.Collision
---@field ignore (carom.Actor|carom.Actor[])? It never collides with these or their children.
---@field movement carom.Movement|carom.MovementTable What it does when blocked.
---@field bounciness number For "bounce".
---@field friction number For "slide" and "bounce".
---@field step_height number For "walk".
---@field max_slope number For "walk", in degrees.
---@field one_way carom.Vec? It blocks only what comes from this local direction.
---@field parent carom.Actor? Its transform and motion are local to this.
---@field lifetime number? Seconds until it is destroyed.
---@field enabled boolean If not, it does not move, collide or answer queries.
---@field priority number Of two movers, the higher shoves the lower while that has room.
---@field material string? Of its surface, where its shape names none.
---@field surface_velocity carom.Vec Local. It carries riders and drags, as a conveyor does.
---@field carried_velocity carom.Vec What a walker has from its ground, or has kept from it.
---@field walk_up carom.Vec A walker's up, for ground, steps and slopes.
---@field lock carom.Axis? Only a teleport moves it along this world axis.
---@field data table The script's own.
---@field id integer 1, 2, ... in spawn order.
---@field alive boolean
---@field bounds carom.Bounds In world space.
---@field corners carom.Vec[] Of its oriented box, in world space.
---@field sphere carom.Sphere In world space.
---@field world_position carom.Vec
---@field world_rotation carom.Quat
---@field forward carom.Vec
---@field right carom.Vec
---@field up carom.Vec
---@field ground carom.Actor? What it stands on.
---@field ground_normal carom.Vec?
---@field ground_material string?
local Actor = {}

---@param kind carom.EventKind
---@param handler carom.Handler
---@return carom.Handle
---@overload fun(self: carom.Actor, kind: carom.TickKind, fn: carom.TickHandler): carom.Handle
function Actor:on(kind, handler) end

---@param kind carom.EventKind
---@param handler carom.Handler
---@return carom.Handle
---@overload fun(self: carom.Actor, kind: carom.TickKind, fn: carom.TickHandler): carom.Handle
function Actor:once(kind, handler) end

---Destroys it and its children. Its fields can still be read.
function Actor:destroy() end

---Whether the two shapes overlap now, whatever their layers.
---@param other carom.Actor
---@return boolean
function Actor:overlaps(other) end

---The actors that it has had a begin for, and no end.
---@return carom.Actor[]
function Actor:overlapping() end

---@return carom.Contact[]
function Actor:contacts() end

---A swept move now, with all else still. Its events come with the next delivery.
---@param delta carom.Vector
---@return carom.MoveHit[]
function Actor:move(delta) end

---Travels there over the coming ticks, stops exactly and raises "arrive".
---@param position carom.Vector
---@param speed number
---@param options? carom.MoveToOptions
function Actor:move_to(position, speed, options) end

---Travels and turns steadily to the pose, hitting what is in the way. Then it raises "arrive".
---@param pose carom.PoseFields
---@param seconds? number The next tick by default.
function Actor:pose_to(pose, seconds) end

---@param point carom.Vector
---@return carom.Vec
function Actor:to_world(point) end

---@param point carom.Vector
---@return carom.Vec
function Actor:to_local(point) end
