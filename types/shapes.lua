---@meta _

---Immutable, and shared between actors.
---@class carom.Shape
---@field kind "box"|"aabb"|"sphere"|"capsule"|"hull"|"mesh"|"heightfield"|"compound"
---@field bounds carom.Bounds
---@field sphere carom.Sphere

---@class carom.MeshFields
---@field vertices carom.Vector[]
---@field triangles integer[][] Three vertex numbers each, from 1.

---@class carom.HeightfieldFields
---@field heights? number[][] A row runs along +X, and rows advance along +Z.
---@field image? string A greyscale image's path, in place of `heights`.
---@field columns? integer Of a raw map that is not square.
---@field bits? 8|16|32 Of each sample of a raw map.
---@field byte_order? "little"|"big" Of a raw map.
---@field size carom.Vector Heights are multiplied by `size.y`.

---@class carom.Part
---@field shape carom.Shape
---@field position? carom.Vector
---@field rotation? carom.Rotation
---@field name? string What hits and events call it.
---@field material? string It comes before the actor's, and after a triangle's.

---@class carom.Shapes
local Shapes = {}

---An oriented box.
---@param size carom.Vector|number|carom.Box The full size, or its corners.
---@return carom.Shape
function Shapes.box(size) end

---A box that stays axis-aligned, round its transformed corners.
---@param size carom.Vector|number|carom.Box The full size, or its corners.
---@return carom.Shape
function Shapes.aabb(size) end

---@param radius number 0 gives a point.
---@return carom.Shape
function Shapes.sphere(radius) end

---Along Y, and centred.
---@param radius number
---@param height number Both caps included.
---@return carom.Shape
function Shapes.capsule(radius, height) end

---A prism along Y, and centred.
---@param radius number
---@param height number
---@param sides? integer 16 by default.
---@return carom.Shape
function Shapes.cylinder(radius, height, sides) end

---@param points carom.Vector[]
---@return carom.Shape
function Shapes.hull(points) end

---An outline in X and Y, concave or not, centred on z = 0. It must not cross or touch itself.
---@param points carom.Vector[] In order, either way round.
---@param depth? number Along Z: 1 by default.
---@return carom.Shape
function Shapes.polygon(points, depth) end

---A two-sided surface. If it is closed, it is a volume to the layers that its actor overlaps.
---@param fields carom.MeshFields
---@return carom.Shape
function Shapes.mesh(fields) end

---Terrain: solid below, and centred in X and Z.
---@param fields carom.HeightfieldFields
---@return carom.Shape
function Shapes.heightfield(fields) end

---@param parts carom.Part[]
---@return carom.Shape
function Shapes.compound(parts) end

---@class carom.ModelOptions
---@field scale? carom.Vector|number
---@field up? "y"|"z" The file's up axis, in place of the one that it declares.

---@class carom.Model
---@field bounds carom.Bounds
---@field sphere carom.Sphere
---@field triangle_count integer Those that are drawn.
local Model = {}

---"authored" is the collision that the artist put in the file.
---@param kind "aabb"|"box"|"sphere"|"capsule"|"hull"|"mesh"|"authored"
---@return carom.Shape
function Model:shape(kind) end
