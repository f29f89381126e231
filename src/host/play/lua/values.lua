-- Showing and comparing values, for a test's assertions.
local host = (...).host

-- A script may replace any global, so these files keep their own.
local error, getmetatable, ipairs, next, rawget = error, getmetatable, ipairs, next, rawget
local tostring, type, tonumber = tostring, type, tonumber
local concat, format, match, gsub = table.concat, string.format, string.match, string.gsub
local abs, sqrt, math_type = math.abs, math.sqrt, math.type

local MOST_ITEMS, MOST_DEPTH = 8, 3

local values = { TOLERANCE = 0.002 } -- How far apart things may be that are near, by default.

---A number, with as many digits as it takes to tell it from any other.
---@param number number
---@return string
local function show_number(number)
  local short = tostring(number)
  if math_type(number) == "integer" or tonumber(short) == number then return short end
  return format("%.17g", number)
end

---@param key any
---@return boolean
local function is_name(key) return type(key) == "string" and match(key, "^[%a_][%w_]*$") ~= nil end

---A value as a script would write it, cut short if it is large.
---@param value any
---@param depth? integer
---@return string
function values.show(value, depth)
  if type(value) == "number" then return show_number(value) end
  if type(value) == "string" then return (gsub(format("%q", value), "\\\n", "\\n")) end
  if type(value) ~= "table" then return tostring(value) end
  local meta = getmetatable(value)
  if type(meta) == "table" and rawget(meta, "__tostring") then return tostring(value) end
  if next(value) == nil then return "{}" end
  depth = (depth or 0) + 1
  if depth > MOST_DEPTH then return "{...}" end
  local items, count = {}, 0
  for key, item in next, value do
    count = count + 1
    if count <= MOST_ITEMS then
      local label = is_name(key) and key or "[" .. values.show(key, depth) .. "]"
      items[count] = (key == count and "" or label .. " = ") .. values.show(item, depth)
    end
  end
  if count > MOST_ITEMS then items[#items + 1] = format("... %d more", count - MOST_ITEMS) end
  return "{ " .. concat(items, ", ") .. " }"
end

---Raises an error at the line of script that made the call.
---@param message string
---@param ... any Its arguments, as for `string.format`.
function values.misuse(message, ...)
  local caller = host.callers()[1]
  error((caller and caller .. ": " or "") .. format(message, ...), 0)
end

---Whether a vec and a table stand for the same vector.
---@param a any
---@param b any
---@return boolean
local function same_vector(a, b)
  if type(a) == type(b) then return false end
  local ax, ay, az = host.to_vec(a)
  local bx, by, bz = host.to_vec(b)
  return ax ~= nil and ax == bx and ay == by and az == bz
end

---@class carom.Difference
---@field path string The keys that lead to it, such as ".items[2]".
---@field got any
---@field want any

---The first place at which two values differ, however deep.
---@param got any
---@param want any
---@param seen? table<table, table<table, true>> Pairs under comparison, so that cycles end.
---@return carom.Difference?
function values.difference(got, want, seen)
  if got == want or same_vector(got, want) then return nil end
  if type(got) ~= "table" or type(want) ~= "table" then
    return { path = "", got = got, want = want }
  end
  seen = seen or {}
  seen[got] = seen[got] or {}
  if seen[got][want] then return nil end
  seen[got][want] = true
  for _, side in ipairs { want, got } do
    for key in next, side do
      local found = values.difference(rawget(got, key), rawget(want, key), seen)
      if found then
        found.path = (is_name(key) and "." .. key or "[" .. values.show(key) .. "]") .. found.path
        return found
      end
    end
  end
  return nil
end

---How far apart two numbers or two vectors are, or nil if they are neither.
---@param a any
---@param b any
---@return number?
function values.distance(a, b)
  if type(a) == "number" and type(b) == "number" then return a == b and 0 or abs(a + 0.0 - b) end
  local ax, ay, az = host.to_vec(a)
  local bx, by, bz = host.to_vec(b)
  if not (ax and bx) then return nil end
  local x, y, z = ax - bx, ay - by, az - bz
  return sqrt(x * x + y * y + z * z)
end

return values
