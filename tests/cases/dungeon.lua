-- A real level, from the models that lie beside the repository. `skip` is set without them, or
-- without an `--allow` for their folder.
local carom = require "carom"
local shape, vec = carom.shape, carom.vec

local path = "../../../shared/models/dungeon.obj"
local found, text = pcall(carom.read, path)
local skip = not found and text or nil

local floor = math.floor

-- Cells are cubes of 1 m.
local function cell_key(x, y, z) return (floor(x) * 1024 + floor(y)) * 1024 + floor(z) end

-- Files a triangle under each cell that is within `margin` of both its box and its plane.
local function file(grid, a, b, c, margin)
  local normal = (b - a):cross(c - a):normalized()
  local nx, ny, nz = normal:unpack()
  local triangle = { nx, ny, nz, normal:dot(a), corners = { a, b, c, a } }
  local reach = (math.abs(nx) + math.abs(ny) + math.abs(nz)) / 2 + margin
  local box = carom.bounds_of(triangle.corners)
  for x = floor(box.min.x - margin) + 0.5, box.max.x + margin + 0.5 do
    for y = floor(box.min.y - margin) + 0.5, box.max.y + margin + 0.5 do
      for z = floor(box.min.z - margin) + 0.5, box.max.z + margin + 0.5 do
        if math.abs(nx * x + ny * y + nz * z - triangle[4]) <= reach then
          local key = cell_key(x, y, z)
          grid[key] = grid[key] or {}
          table.insert(grid[key], triangle)
        end
      end
    end
  end
end

-- Reads the triangles without carom's loader, for segments no longer than `margin`.
local function read_grid(margin)
  local vertices, grid, count = {}, {}, 0
  for x, y, z in ("\n" .. text):gmatch("\nv +(%S+) +(%S+) +(%S+)") do
    vertices[#vertices + 1] = vec(tonumber(x), tonumber(y), tonumber(z))
  end
  for i, j, k in text:gmatch("\nf +(%d+)%S* +(%d+)%S* +(%d+)") do
    file(grid, vertices[tonumber(i)], vertices[tonumber(j)], vertices[tonumber(k)], margin)
    count = count + 1
  end
  return grid, count
end

-- Whether a point of a triangle's plane is on the inner side of all three edges.
local function holds(triangle, point)
  for i = 1, 3 do
    local from, to = triangle.corners[i], triangle.corners[i + 1]
    local side = (to - from):cross(point - from):dot { table.unpack(triangle, 1, 3) }
    if side < -1e-9 then return false end
  end
  return true
end

-- Whether the segment from (x, y, z) along (dx, dy, dz) goes through any triangle.
local function crosses(grid, x, y, z, dx, dy, dz)
  local near = grid[cell_key(x, y, z)]
  for i = 1, near and #near or 0 do
    local triangle = near[i]
    local nx, ny, nz = triangle[1], triangle[2], triangle[3]
    local along = (triangle[4] - nx * x - ny * y - nz * z) / (nx * dx + ny * dy + nz * dz)
    if along >= 0 and along <= 1 and holds(triangle, vec(x, y, z) + vec(dx, dy, dz) * along) then
      return true
    end
  end
  return false
end

-- Checks that 200 sliding spheres roam for this long and never pass through a triangle.
local function roam(t, seconds)
  local speed, ticks = 5, seconds * 60
  local grid, triangle_count = read_grid(speed / 60)
  t:equal(triangle_count, 10133)
  t:ok(crosses(grid, -1, 10.02, -20, 0, -0.05, 0), "the check must see a fall through the floor")

  -- A world of its own, so that the test keeps no list of its many events.
  local level = carom.new_world()
  level:spawn { model = carom.model(path) }
  local spheres, ball = {}, shape.sphere(0.25)
  for i = 0, 199 do
    local place = vec(i % 6 - 2.5, floor(i / 36) + 1, floor(i / 6) % 6 - 2.5) * 0.6
      + { -1, 10, -20 }
    local actor = level:spawn { type = "dynamic", shape = ball, position = place }
    spheres[i + 1] = { actor = actor, place:unpack() }
  end

  local covered, crossings, hits = 0, 0, 0
  level:on("hit", function() hits = hits + 1 end)
  for tick = 0, ticks - 1 do
    for i, sphere in ipairs(spheres) do
      if tick == 0 or (tick + i) % 90 == 0 then
        local wish = vec(math.random() - 0.5, (math.random() - 0.7) / 2, math.random() - 0.5)
        sphere.wish = wish:normalized() * speed
      end
      sphere.actor.velocity = sphere.wish
    end
    level:step()
    t:step() -- The limit on script time counts from the last tick of carom.world.
    for _, sphere in ipairs(spheres) do
      local x, y, z = sphere[1], sphere[2], sphere[3]
      sphere[1], sphere[2], sphere[3] = sphere.actor.position:unpack()
      local dx, dy, dz = sphere[1] - x, sphere[2] - y, sphere[3] - z
      covered = covered + math.sqrt(dx * dx + dy * dy + dz * dz)
      if crosses(grid, x, y, z, dx, dy, dz) then crossings = crossings + 1 end
    end
  end
  t:equal(crossings, 0)
  t:ok(hits > 1000 * seconds / 60, "they hit only " .. hits .. " times")
  local share = covered / (#spheres * speed * ticks / 60)
  print(("%d hits; %.0f%% of the distance covered"):format(hits, share * 100))
  t:ok(share >= 0.4 and share <= 1, "the share of the distance covered is " .. share)
end

return { path = path, skip = skip, roam = roam }
