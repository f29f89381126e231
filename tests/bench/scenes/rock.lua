local carom = require "carom"

---A hull whose points lie on a spiral round an ellipsoid, so that each is a vertex.
---@param vertices integer
---@param radii carom.Vec
---@return carom.Shape
return function(vertices, radii)
  local points = {}
  for i = 1, vertices do
    local y, angle = 1 - (2 * i - 1) / vertices, i * math.pi * (3 - math.sqrt(5))
    local ring = math.sqrt(1 - y * y)
    points[i] = carom.vec(ring * math.cos(angle), y, ring * math.sin(angle)) * radii
  end
  return carom.shape.hull(points)
end
