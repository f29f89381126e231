-- Calls the whole API at random, with arguments that are often wrong. Nothing may crash, each
-- error must name this file, and a call that fails must change nothing.
local carom = require "carom"
local support = require "support"
local shape, vec = carom.shape, carom.vec

local function words(text)
  local list = {}
  for word in text:gmatch("%S+") do
    list[#list + 1] = word
  end
  return list
end

local function pick(list) return list[math.random(#list)] end

local fields = words [[
  name type shape model color visible position rotation scale velocity acceleration spin layer
  collision ignore movement bounciness friction step_height max_slope one_way parent lifetime
  enabled data id bounds corners sphere world_position ground forward
]]
local keys = words "min max vertices triangles heights size as triggers layers filter below others"
local texts = words "static dynamic block overlap ignore stop slide bounce walk push hit red a b"
local kinds = words "hit overlap_begin overlap_end crush arrive"
local numbers = { 0, 1, -1, 0.5, 2, 3, 45, 600, 1e-9, 1e-300, 1e7, -1e7, 1e300, math.huge, 0 / 0 }

-- A letter for each argument: see `makers`.
local function signatures(text)
  local list = {}
  for name, letters in text:gmatch("([%w_]+)%((%a*)%)") do
    list[#list + 1] = { name = name, letters = letters }
  end
  return list
end
local constructors = signatures [[
  box(v) aabb(v) sphere(n) capsule(nn) cylinder(nn) hull(p) mesh(o) heightfield(o) compound(c)
]]
local world_methods = signatures [[
  spawn(f) spawn(f) spawn(f) find(t) actors() stats() on(kh) after(nh) task(h) raycast(vvo)
  raycast_all(vvo) sweep(svvo) height_at(nno) query_shape(svo) query_point(vo) query_floor(vo)
  distance(aa) why(aa)
]]
local actor_methods = signatures [[
  on(kh) once(kh) destroy() overlaps(a) overlapping() contacts() move(v) move_to(vn) to_local(v)
]]
local field_letters = {
  shape = "s",
  position = "v",
  rotation = "v",
  scale = "n",
  velocity = "v",
  acceleration = "v",
  spin = "v",
  one_way = "v",
  ignore = "a",
  parent = "a",
  bounciness = "n",
  friction = "n",
  step_height = "n",
  max_slope = "n",
  lifetime = "n",
  enabled = "b",
  visible = "b",
}

carom.test("random calls fail cleanly or work", { seeds = 8 }, function(t)
  local world = carom.new_world()
  local shapes =
    { shape.box(1), shape.sphere(0.5), shape.mesh(support.box_mesh(vec(), vec(3, 3, 3))) }
  local actors, worked, failed = { world:spawn {} }, 0, 0
  local makers, act = {}, nil

  local function make(letter)
    if math.random(12) == 1 then letter = pick(words "n v t k a s b h p o c f x") end
    return makers[letter]()
  end
  local function make_all(letters)
    if letters ~= "" then return make(letters:sub(1, 1)), make_all(letters:sub(2)) end
  end

  function makers.x() end
  function makers.n() return math.random(4) == 1 and pick(numbers) or math.random() * 3 end
  function makers.v() return { makers.n(), math.random(-3, 3), math.random() * 3 } end
  function makers.t() return pick(texts) end
  function makers.k() return pick(kinds) end
  function makers.a() return actors[math.random(math.max(1, #actors - 15), #actors)] end
  function makers.s() return pick(shapes) end
  function makers.b() return math.random(4) > 1 end
  function makers.p() return { make_all "vvvvv" } end
  function makers.c() return { { shape = make "s", position = make "v" }, { shape = make "s" } } end
  function makers.o() return math.random(2) == 1 and { [pick(keys)] = make "t" } or nil end
  function makers.h()
    local calls = 0
    return function()
      calls = calls + 1
      if calls <= 2 then act() end
    end
  end
  function makers.f()
    local chosen = { type = "dynamic", shape = make "s", position = make "v", velocity = make "v" }
    chosen.movement, chosen.collision = texts[math.random(6, 10)], texts[math.random(3, 4)]
    local field = pick(fields)
    chosen[field] = make(field_letters[field] or "t")
    return chosen
  end

  local function attempt(fn, ...)
    local hash = world:hash()
    local ok, result = pcall(fn, ...)
    if ok then
      worked = worked + 1
      return result
    end
    failed = failed + 1
    t:ok(result:find("misuse_test%.lua:%d+: "), result)
    t:equal(world:hash(), hash, result)
  end

  local function call(owner, signature)
    return attempt(owner[signature.name], owner, make_all(signature.letters))
  end

  local actions = {
    function()
      local signature = pick(constructors)
      shapes[#shapes + 1] = attempt(shape[signature.name], make_all(signature.letters))
    end,
    function()
      local signature = pick(world_methods)
      local result = call(world, signature)
      if signature.name == "spawn" then actors[#actors + 1] = result end
    end,
    function() call(makers.a(), pick(actor_methods)) end,
    function()
      local actor, field = makers.a(), pick(fields)
      attempt(function(value) actor[field] = value end, make(field_letters[field] or "t"))
      tostring(actor[field])
    end,
  }
  function act() pick(actions)() end

  for _ = 1, 60 do
    for _ = 1, 25 do
      act()
    end
    world:step()
  end
  t:ok(worked > 500 and failed > 200, ("%d worked and %d failed"):format(worked, failed))
end)
