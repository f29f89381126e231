-- `pairs`, `next` and `table.sort` follow one order, whatever the addresses and hashes.
local carom = require "carom"

local function keys_of(set)
  local keys = {}
  for key in pairs(set) do
    keys[#keys + 1] = key
  end
  return keys
end

local function shuffled_set(keys)
  local pool, set = table.move(keys, 1, #keys, 1, {}), {}
  while #pool > 0 do
    set[table.remove(pool, math.random(#pool))] = true
  end
  return set
end

local function same_items(t, got, want)
  t:equal(#got, #want)
  for index, item in ipairs(want) do
    t:ok(rawequal(got[index], item), "item " .. index)
  end
end

carom.test("keys of every kind come in the documented order", { seeds = 20 }, function(t)
  local keys = { 1, 2, 7, math.maxinteger, math.mininteger, -3, 0, -math.huge, -0.5, 0.5, 2 ^ 70 }
  local more = { "", "A", "a", "a\0", "ab", "\255", false, true, math.abs, string.rep }
  table.move(more, 1, #more, #keys + 1, keys)
  for _ = 1, 4 do
    keys[#keys + 1] = {}
    keys[#keys + 1] = carom.world:spawn {}
    keys[#keys + 1] = function() return keys end
    keys[#keys + 1] = coroutine.create(print)
    keys[#keys + 1] = carom.vec(1, 2, 3)
    keys[#keys + 1] = carom.shape.sphere(1)
    keys[#keys + 1] = coroutine.wrap(print)
  end
  same_items(t, keys_of(shuffled_set(keys)), keys)
  local few = {}
  for index = math.random(9), #keys, 9 do
    few[#few + 1] = keys[index]
  end
  same_items(t, keys_of(shuffled_set(few)), few)
end)

-- The oracle is a plain count of the keys that are in the table.
carom.test("a walk visits each key once, whatever else is done", { seeds = 40 }, function(t)
  local size, set, count = ({ 5, 12, 100, 700 })[math.random(4)], {}, 0
  local function some_key()
    local number = math.random(size)
    return math.random(2) == 1 and number or "k" .. number
  end
  local function put(key, value)
    count = count + (value and 1 or 0) - (set[key] and 1 or 0)
    set[key] = value
  end
  local function peek()
    for _ = 1, math.random(0, 20) do
      local first = next(set)
      assert((first == nil) == (count == 0) and (first == nil or set[first]))
      if first and math.random(8) == 1 then put(first, nil) end
    end
  end
  local function walk(may_nest)
    local seen = {}
    for key in pairs(set) do
      assert(set[key] and not seen[key], key)
      seen[key] = true
      if math.random(4) == 1 then put(math.random(2) == 1 and key or some_key(), nil) end
      if math.random(size) <= 2 then peek() end
      if may_nest and math.random(size) == 1 then walk(false) end
    end
    for number = 1, size do
      assert(seen[number] or not set[number], number)
      assert(seen["k" .. number] or not set["k" .. number], number)
    end
  end
  for round = 1, 12 do
    for number = 1, math.random(size) do
      put(round == 1 and number or some_key(), true)
    end
    if math.random(2) == 1 then peek() end
    put(some_key(), true)
    walk(true)
    t:equal(#keys_of(set), count)
  end
end)

-- Were any of these quadratic, it would run past the time limit.
carom.test("big tables are walked, probed and drained in linear time", function(t)
  local size, set, count = 60000, {}, 0
  for number = 1, size do
    set["k" .. number] = true
    count = count + (next(set) and 1 or 0)
  end
  local key = next(set)
  while key do
    key, count = next(set, key), count + 1
  end
  while next(set) do
    set[next(set)], count = nil, count + 1
  end
  t:equal(count, 3 * size)
end)

carom.test("a key added after a walk takes its place in the next one", function(t)
  local set = shuffled_set { 1, 2, 3, "b", "c", "d", "e", "f" }
  keys_of(set)
  set.a, set[4], set.c = true, true, nil
  t:equal(keys_of(set), { 1, 2, 3, 4, "a", "b", "d", "e", "f" })
  t:equal(next(set, "c"), "d")
end)

carom.test("walking a weak table keeps none of its keys alive", function(t)
  local weak = setmetatable({}, { __mode = "k" })
  local function fill()
    for _ = 1, 20 do
      weak[{}] = true
    end
    keys_of(weak)
  end
  fill()
  collectgarbage()
  t:equal(next(weak), nil)
end)

carom.test("pairs gives next, or defers to __pairs", function(t)
  t:equal(pairs {}, next)
  t:equal(keys_of(setmetatable({}, { __pairs = function() return ipairs { 5, 6 } end })), { 1, 2 })
  t:fails(function() pairs(nil) end, "table expected")
end)

carom.test("sort keeps equal items in order", { seeds = 10 }, function(t)
  local list = {}
  for index = 1, math.random(0, 300) do
    list[index] = { rank = math.random(5), index = index }
  end
  local count = #list
  table.sort(list, function(a, b) return a.rank > b.rank end)
  t:equal(#list, count)
  for index = 2, count do
    local a, b = list[index - 1], list[index]
    t:ok(a.rank > b.rank or a.rank == b.rank and a.index < b.index)
  end
end)

carom.test("sort uses < by default, and a failure leaves the list alone", function(t)
  local list = { "b", "c", "a" }
  table.sort(list)
  t:equal(list, { "a", "b", "c" })
  list = { 3, 2, 1, "x" }
  t:fails(function() table.sort(list) end, "attempt to compare")
  t:equal(list, { 3, 2, 1, "x" })
end)
