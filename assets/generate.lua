-- Writes the other files in this folder. Run `lua5.4 assets/generate.lua` after a change.
local folder = arg[0]:match("^(.*)/") or "."

---@alias Point number[]
---@alias Solid { name: string, paint: string?, rings: Point[][] } Rings are joined, and capped.

---@param name string
---@param text string
local function save(name, text)
  local file = assert(io.open(folder .. "/" .. name, "wb"))
  assert(file:write(text))
  assert(file:close())
end

local paints = {
  { "rubber", 0.33, 0.36, 0.42 },
  { "steel", 0.72, 0.76, 0.82 },
  { "enamel", 0.96, 0.68, 0.22 },
  { "lamp", 0.3, 0.9, 1 },
  { "plaster", 0.93, 0.88, 0.76 },
  { "timber", 0.45, 0.3, 0.19 },
  { "tile", 0.76, 0.31, 0.22 },
  { "stone", 0.6, 0.61, 0.63 },
  { "needles", 0.16, 0.43, 0.27 },
}

---A level rectangle, anticlockwise from above.
---@param min Point
---@param max Point
---@param y number
---@return Point[]
local function rectangle(min, max, y)
  local left, right, back, front = min[1], max[1], min[3], max[3]
  return { { left, y, back }, { left, y, front }, { right, y, front }, { right, y, back } }
end

---@param name string
---@param min Point
---@param max Point
---@param paint string?
---@return Solid
local function box(name, min, max, paint)
  local rings = { rectangle(min, max, min[2]), rectangle(min, max, max[2]) }
  return { name = name, paint = paint, rings = rings }
end

---A solid turned about the Y axis.
---@param name string
---@param sides integer
---@param profile number[][] A radius and a height for each ring, from the bottom.
---@param paint string?
---@return Solid
local function lathe(name, sides, profile, paint)
  local rings = {}
  for i, step in ipairs(profile) do
    rings[i] = {}
    for side = 1, sides do
      local angle = 2 * math.pi * (side + 0.5) / sides
      rings[i][side] = { step[1] * math.sin(angle), step[2], step[1] * math.cos(angle) }
    end
  end
  return { name = name, paint = paint, rings = rings }
end

---A solid drawn out along the X axis.
---@param name string
---@param span number[] From and to.
---@param outline number[][] A z and a y for each corner, anticlockwise as seen from +X.
---@param paint string?
---@return Solid
local function prism(name, span, outline, paint)
  local rings = { {}, {} }
  for i, corner in ipairs(outline) do
    rings[1][i] = { span[1], corner[2], corner[1] }
    rings[2][i] = { span[2], corner[2], corner[1] }
  end
  return { name = name, paint = paint, rings = rings }
end

---@param lines string[]
---@param solid Solid
local function add_solid(lines, solid)
  local sides, count = #solid.rings[1], #solid.rings[1] * #solid.rings
  lines[#lines + 1] = "o " .. solid.name
  if solid.paint then lines[#lines + 1] = "usemtl " .. solid.paint end
  for _, ring in ipairs(solid.rings) do
    for _, point in ipairs(ring) do
      lines[#lines + 1] = ("v %.3f %.3f %.3f"):format(table.unpack(point))
    end
  end
  local bottom, top = {}, {}
  for side = 1, sides do
    bottom[side], top[side] = sides - side - count, side - sides - 1
    for first = -count, -2 * sides, sides do
      local a, b = first + side - 1, first + side % sides
      lines[#lines + 1] = ("f %d %d %d %d"):format(a, b, b + sides, a + sides)
    end
  end
  lines[#lines + 1] = "f " .. table.concat(bottom, " ")
  lines[#lines + 1] = "f " .. table.concat(top, " ")
end

---@param name string
---@param solids Solid[]
local function save_model(name, solids)
  local lines = { "# Made by generate.lua", "mtllib paints.mtl" }
  for _, solid in ipairs(solids) do
    add_solid(lines, solid)
  end
  save(name .. ".obj", table.concat(lines, "\n") .. "\n")
end

local library = "# Made by generate.lua\n"
for _, paint in ipairs(paints) do
  library = library .. ("newmtl %s\nKd %g %g %g\n"):format(table.unpack(paint))
end
save("paints.mtl", library)

-- The robot faces +Z. Its wide base and small head leave most of any one volume empty.
local track =
  { { 0.5, 0 }, { -0.5, 0 }, { -0.7, 0.2 }, { -0.55, 0.4 }, { 0.55, 0.4 }, { 0.7, 0.2 } }
local torso = { { 0.16, 0.5 }, { 0.16, 0.7 }, { 0.3, 0.78 }, { 0.4, 1.3 }, { 0.3, 1.42 } }
local head = { { 0.07, 1.42 }, { 0.07, 1.52 }, { 0.19, 1.55 }, { 0.19, 1.78 }, { 0.1, 1.86 } }
save_model("robot", {
  prism("left_track", { 0.6, 1 }, track, "rubber"),
  prism("right_track", { -1, -0.6 }, track, "rubber"),
  box("deck", { -0.6, 0.12, -0.5 }, { 0.6, 0.5, 0.5 }, "enamel"),
  lathe("torso", 12, torso, "enamel"),
  box("shoulders", { -0.56, 1.18, -0.07 }, { 0.56, 1.3, 0.07 }, "steel"),
  box("left_arm", { 0.46, 0.85, -0.07 }, { 0.58, 1.18, 0.07 }, "steel"),
  box("right_arm", { -0.58, 0.85, -0.07 }, { -0.46, 1.18, 0.07 }, "steel"),
  lathe("head", 12, head, "steel"),
  box("visor", { -0.13, 1.64, 0.12 }, { 0.13, 1.73, 0.21 }, "lamp"),
  box("UBX_base", { -1, 0, -0.7 }, { 1, 0.5, 0.7 }),
  box("UBX_body", { -0.58, 0.5, -0.39 }, { 0.58, 1.42, 0.39 }),
  box("UBX_head", { -0.19, 1.42, -0.19 }, { 0.19, 1.86, 0.21 }),
})
save_model("robot_shell", {
  prism("tracks-colonly", { -1, 1 }, track),
  box("deck-colonly", { -0.6, 0.4, -0.5 }, { 0.6, 0.5, 0.5 }),
  lathe("torso-colonly", 6, { { 0.19, 0.5 }, { 0.46, 1.3 }, { 0.35, 1.42 } }),
  box("arms-colonly", { -0.58, 0.85, -0.07 }, { 0.58, 1.3, 0.07 }),
  lathe("head-colonly", 6, { { 0.23, 1.42 }, { 0.23, 1.86 } }),
})

-- The house is 6 m by 5 m, with a door on its +Z side. Its walls go below the ground.
local house = { box("floor", { -2.7, -1, -2.2 }, { 2.7, 0.02, 2.2 }, "timber") }
for _, wall in ipairs({
  { "back", { -3, -1, -2.5 }, { 3, 2.8, -2.2 } },
  { "left", { -3, -1, -2.2 }, { -2.7, 2.8, 2.2 } },
  { "right", { 2.7, -1, -2.2 }, { 3, 2.8, 2.2 } },
  { "front_left", { -3, -1, 2.2 }, { -0.8, 2.8, 2.5 } },
  { "front_right", { 0.8, -1, 2.2 }, { 3, 2.8, 2.5 } },
  { "lintel", { -0.8, 2.2, 2.2 }, { 0.8, 2.8, 2.5 } },
}) do
  house[#house + 1] = box(wall[1], wall[2], wall[3], "plaster")
  house[#house + 1] = box("UBX_" .. wall[1], wall[2], wall[3])
end
for side = -1, 1, 2 do
  local x = 1.9 * side
  house[#house + 1] = box("shutter", { x - 0.4, 1, 2.5 }, { x + 0.4, 1.9, 2.56 }, "timber")
end
save_model("house", house)
save_model("roof", {
  prism("tiles-convcol", { -3.4, 3.4 }, { { 3, 2.8 }, { -3, 2.8 }, { 0, 4.8 } }, "tile"),
  box("chimney", { 1.5, 3.5, -1.2 }, { 2.1, 5.2, -0.6 }, "stone"),
})
save_model("tower", {
  lathe("tower-convcol", 10, { { 1.7, -1 }, { 1.2, 5 } }, "stone"),
  lathe("deck", 10, { { 1.2, 4.6 }, { 1.6, 5.05 } }, "timber"),
})
save_model("pine", {
  lathe("trunk", 6, { { 0.25, -0.5 }, { 0.2, 1.2 } }, "timber"),
  lathe("needles", 7, { { 1.4, 1.1 }, { 0.6, 2.6 }, { 1, 2.6 }, { 0.02, 4.6 } }, "needles"),
  box("UBX_trunk", { -0.2, -0.5, -0.2 }, { 0.2, 1.2, 0.2 }),
  lathe("UCX_crown", 7, { { 1.4, 1.1 }, { 0.02, 4.6 } }),
})

-- The valley is a 16-bit PGM: level within 15 samples of its middle, with hills all round.
local samples = { "P5\n65 65\n65535\n" }
for z = -32, 32 do
  for x = -32, 32 do
    local out = math.min(math.max((math.sqrt(x * x + z * z) - 15) / 13, 0), 1)
    local hills = 0.45 - z / 130 + 0.2 * math.sin(x / 4.3 + 1) * math.cos(z / 5.1)
    hills = hills + 0.05 * math.sin((x + z) / 2.2)
    local height = out * out * (3 - 2 * out) * math.max(hills, 0)
    samples[#samples + 1] = string.pack(">I2", math.floor(height * 65535 + 0.5))
  end
end
save("valley.pgm", table.concat(samples))
