-- Failing a test, and the conditions that it has asked to hold from tick to tick.
local host = (...).host

local error, ipairs, concat = error, ipairs, table.concat

---@class carom.Verdict
---@field assertions integer How many the test has made.
---@field declared string Where it was declared, as "file:line".
---@field failure? string The last error that was a failed assertion, and so needs no traceback.
---@field breach? string A broken `never` or `always`. Catching its error does not undo it.
local verdict = { assertions = 0, declared = "?" }

---@class carom.Condition
---@field check fun(): string? Says what is wrong, if anything.
---@field callers string[]
---@field cancelled? boolean
---@field checked? boolean

---@type carom.Condition[]
local conditions = {}

---@param message string
---@param callers string[]
---@return string
function verdict.locate(message, callers)
  -- A tail call leaves no line of the test on the stack.
  local trail = #callers > 1 and "\n  called from " .. concat(callers, "\n  called from ", 2) or ""
  verdict.failure = (callers[1] or verdict.declared) .. ": " .. message .. trail
  return verdict.failure
end

---Fails at the line of script that made the call.
---@param message string
function verdict.fail(message) error(verdict.locate(message, host.callers()), 0) end

---Counts one assertion.
function verdict.count() verdict.assertions = verdict.assertions + 1 end

---Has `check` called after every tick, until the handle is cancelled.
---@param check fun(): string?
---@return { cancel: fun() }
function verdict.hold(check)
  local condition = { check = check, callers = host.callers() }
  conditions[#conditions + 1] = condition
  verdict.count()
  return { cancel = function() condition.cancelled = true end }
end

---@param only_new? boolean Leave out those that have been checked before.
function verdict.check_conditions(only_new)
  for _, condition in ipairs(conditions) do
    if not (condition.cancelled or only_new and condition.checked) then
      condition.checked = true
      local fault = condition.check()
      if fault then
        condition.cancelled = true
        verdict.breach = verdict.breach or verdict.locate(fault, condition.callers)
        error(verdict.breach, 0)
      end
    end
  end
end

return verdict
