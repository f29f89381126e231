-- `world:load`, and the module "carom.walk".
local carom = require "carom"
local walk = require "carom.walk"
local world = carom.world

local KEEP, YARD = "../../assets/keep.map", "../../assets/yard.tmx"

local function names_of(actors)
  local names = {}
  for i, actor in ipairs(actors) do
    names[i] = actor.name
  end
  return table.concat(names, " ")
end

carom.test("load spawns static actors in the file's order, with their properties", function(t)
  local actors = world:load(YARD)
  t:equal(names_of(actors), "ground start coin coin exit boulder things")
  t:equal(actors, world:actors())
  t:equal(actors[1].type, "static")
  t:equal(actors[2].shape, nil)
  t:ok(actors[3].shape == actors[4].shape, "instances share a shape")
  t:equal(actors[4].data, { worth = 20, metal = "gold" })
  t:equal(tostring(actors[4].data.worth), "20")
  t:equal(actors[6].data.mass, 2.5)
  t:equal(actors[7].collision, "ignore")
end)

carom.test("each may change the fields, or leave an actor out", function(t)
  local seen = {}
  local actors = world:load(KEEP, {
    scale = 2,
    each = function(fields, node)
      seen[#seen + 1] = node.class
      fields.data.seen = true
      if node.class == "func_door" then
        fields.type, fields.movement = "dynamic", "push"
      end
      if node.class == "light" or fields.collision == "overlap" then return false end
    end,
  })
  t:equal(#seen, 7)
  t:equal(names_of(actors), "worldspawn info_player_start gate")
  t:equal(actors[2].position, carom.vec(-12, 1.5, 0))
  t:equal(actors[3].movement, "push")
  t:equal(actors[3].data.speed, "64")
  t:ok(actors[3].data.seen)
  t:equal(world:load(KEEP)[4].data.seen, nil)
end)

carom.test("a load that fails spawns nothing", function(t)
  local hash = world:hash()
  t:fails(function() world:load "absent.map" end, "absent.map")
  t:fails(function() world:load(KEEP, { eahc = print }) end, "did you mean 'each'")
  t:fails(function()
    world:load(KEEP, { each = function(fields) assert(fields.name ~= "light", "no lights") end })
  end, "no lights")
  t:equal(world:hash(), hash)
  t:fails(function()
    world:load(KEEP, {
      each = function(fields)
        if fields.name == "light" then fields.movement = "psuh" end
      end,
    })
  end, "did you mean 'push'")
  t:equal(#world:actors(), 0)
  t:equal(world:raycast({ 0, 9, 0 }, { 0, -9, 0 }), nil)
end)

carom.test("what is only looks collides as its triangles once each makes it block", function(t)
  t:equal(world:load("models/bodies.gltf")[2].shape, nil)
  local made =
    world:load("models/bodies.gltf", { each = function(fields) fields.collision = "block" end })
  t:equal(made[2].shape.kind, "mesh")
end)

carom.test("events name the actor, the part and the material", function(t)
  local level = walk.open(KEEP):keys()
  t:press "d"
  local hit = t:expect(level.player, "hit", { other = "gate" })
  t:equal(
    { hit.other_part, hit.material, level.player.ground_material },
    { "brush 0", "iron", "grass" }
  )
  t:near(hit.time, (6 + 260 / 32 - 0.4) / 5)
end)

carom.test("a map has Quake's sizes, with the feet under the start", function(t)
  local level = walk.open(KEEP, { without = "func_door" }):keys()
  t:equal(level.start, carom.vec(-6, 0, 0))
  t:near(level.player.bounds.size, { 0.8, 1.75, 0.8 })
  t:equal(level.player.step_height, 0.5625)
  t:step(2)
  t:tap "space"
  local highest = 0
  world:on("after_tick", function() highest = math.max(highest, level:feet().y) end)
  t:press "d"
  t:expect(level.player, "overlap_begin", { other = "trigger_changelevel" })
  t:near(highest, 1.4)
end)

carom.test("a Tiled map is walked from the side", function(t)
  local level = walk.open(YARD, { solid = "worth=20", from = { 2, -5, 7 } }):play()
  t:equal(level.player.lock, "z")
  t:equal(level.start, carom.vec(2, -5, 0))
  t:equal(
    { level:matching("coin")[1].collision, level:matching("coin")[2].collision },
    { "overlap", "block" }
  )
  t:equal(#level:matching "things", 6)
  t:press "d"
  t:wait_until(function() return level.player.ground_material == "ice" end)
end)

carom.test("the mouse turns the way that W walks", function(t)
  local level = walk.open(KEEP):play()
  t:mouse(90 / 0.12, 0) -- The start faces +X.
  t:press "w"
  t:wait(0.2)
  t:near(level:feet(), { -6, 0, 1 })
end)

carom.test(
  "with no start, it is the floor nearest the middle that is not inside a crate",
  function(t)
    local level = walk.open "models/hall.obj"
    t:ok(level.start_text:find "nearest the middle", level.start_text)
    t:near(level.start.y, 0)
    local away = math.max(math.abs(level.start.x), math.abs(level.start.z))
    t:ok(away >= 1.4 and away < 2, level.start_text)
  end
)

carom.test("a start's name has one of four whole words", function(t)
  for name, is_start in pairs {
    PlayerStart = true,
    HQSpawn = true,
    hero_2 = true,
    restart = false,
    heron = false,
  } do
    local level = walk.open(YARD, {
      each = function(fields)
        if fields.name == "start" then fields.name = name end
      end,
    })
    t:equal(level.start_text:sub(1, 3) == "at ", is_start, name)
    for _, actor in ipairs(world:actors()) do
      actor:destroy()
    end
  end
end)
