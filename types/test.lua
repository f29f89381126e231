---@meta _

---@class carom.TestOptions
---@field seeds? integer Run under this many seeds.
---@field seed? integer
---@field timeout? number Simulated seconds: 60 by default.
---@field params? table<string, number|boolean|string>
---@field skip? string|boolean The reason.

---An actor; or any actor, spawned yet or not, with that name or with those values in its fields.
---@alias carom.Subject carom.Actor|string|table<string, any>

---@class carom.MatchOptions
---@field other? carom.Subject
---@field where? fun(event: carom.Event): any

---@class carom.ExpectOptions: carom.MatchOptions
---@field within? number Seconds: 5 by default.

---Time passes only inside the calls that wait.
---@class carom.Test
local Test = {}

---Steps until that event. Successive calls assert order.
---@param actor carom.Subject
---@param kind carom.EventKind
---@param options? carom.ExpectOptions
---@return carom.Event
function Test:expect(actor, kind, options) end

---Fails if the event comes before the test ends or the handle is cancelled.
---@param actor carom.Subject
---@param kind carom.EventKind
---@param options? carom.MatchOptions
---@return carom.Handle
function Test:never(actor, kind, options) end

---Fails unless, after every tick from now on, `fn` returns true or asserts and returns nothing.
---@param label string
---@param fn fun(): any
---@return carom.Handle
function Test:always(label, fn) end

---@param ticks? integer 1 by default.
function Test:step(ticks) end

---@param seconds number
function Test:wait(seconds) end

---@param fn fun(): any
---@param options? { within: number? } Seconds: 5 by default.
---@return any result
function Test:wait_until(fn, options) end

---All so far, in order.
---@param actor? carom.Subject
---@param kind? carom.EventKind
---@param options? carom.MatchOptions
---@return carom.Event[]
function Test:events(actor, kind, options) end

---@param key string
function Test:press(key) end

---@param key string
function Test:release(key) end

---Holds the key for the next tick alone. No time passes.
---@param key string
function Test:tap(key) end

---Sets the ray under the pointer.
---@param from carom.Vector
---@param to carom.Vector
function Test:pointer(from, to) end

---Moves the mouse, for `carom.input.mouse` in the next tick.
---@param dx number Pixels rightward.
---@param dy number Pixels downward.
function Test:mouse(dx, dy) end

---@param value any
---@param message? any
---@return any value
function Test:ok(value, message) end

---Compares tables deeply.
---@param got any
---@param want any
---@param message? any
function Test:equal(got, want, message) end

---@param got number|carom.Vector|nil
---@param want number|carom.Vector
---@param tolerance? number 0.002 by default.
---@param message? any
function Test:near(got, want, tolerance, message) end

---@param fn function
---@param text? string Plain text that the error must contain.
---@return any error
function Test:fails(fn, text) end
