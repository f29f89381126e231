-- The methods of `t` that judge values, and pass no time.
local library = ...
local host, values, verdict = library.host, library.values, library.verdict
local show, misuse, fail = values.show, values.misuse, verdict.fail

local pcall, select, tostring, type = pcall, select, tostring, type
local find, format = string.find, string.format

local assertions = {}

---@param message any What the test said about the assertion, if anything.
---@param fault string
---@param want string
---@param got string
local function mismatch(message, fault, want, got)
  local about = message ~= nil and tostring(message) .. ": " or ""
  fail(format("%s%s\n  wanted: %s\n  got:    %s", about, fault, want, got))
end

---@generic T
---@param value T
---@param message? any
---@return T
function assertions.ok(value, message)
  verdict.count()
  if not value then mismatch(message, "not ok", "anything but nil or false", show(value)) end
  return value
end

---@param got any
---@param want any
---@param message? any
function assertions.equal(got, want, message)
  verdict.count()
  local found = values.difference(got, want)
  if not found then return end
  local fault = "not equal"
  if found.path ~= "" then
    fault = format("%s: %s is %s, not %s", fault, found.path, show(found.got), show(found.want))
  end
  mismatch(message, fault, show(want), show(got))
end

---@param got any
---@param want any
---@param tolerance? number
---@param message? any
function assertions.near(got, want, tolerance, message)
  tolerance = tolerance == nil and values.TOLERANCE or host.check_amount(tolerance, "tolerance")
  if not values.distance(want, want) then
    misuse("near compares numbers or vectors, but was asked for %s", show(want))
  end
  verdict.count()
  local distance = values.distance(got, want)
  if distance and distance <= tolerance then return end
  local fault = distance and format("off by %.6g", distance)
    or (type(want) == "number" and "it is not a number" or "it is not a vector")
  mismatch(
    message,
    "not near: " .. fault,
    format("%s, within %g", show(want), tolerance),
    show(got)
  )
end

---@param fn function
---@param text? string Plain text that the error must contain.
---@return any error
function assertions.fails(fn, text)
  if type(fn) ~= "function" then misuse("fails takes a function, not %s", show(fn)) end
  if text ~= nil and type(text) ~= "string" then
    misuse("fails looks for a string, not %s", show(text))
  end
  verdict.count()
  local want = text and "an error that contains " .. show(text) or "an error"
  local function judge(returned, ...)
    local problem = ...
    if returned then
      local result = select("#", ...) > 0 and "it returned " .. show(problem) or "no error"
      mismatch(nil, "the function did not fail", want, result)
    end
    local said = type(problem) == "string" and problem or show(problem)
    if text and not find(said, text, 1, true) then mismatch(nil, "the wrong error", want, said) end
    if text and problem == verdict.breach then verdict.breach = nil end
    return problem
  end
  return judge(pcall(fn))
end

return assertions
