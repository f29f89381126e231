-- Of flush blockers, the one nearest the mover's middle is named, and each is a contact.
local stage = require "stage"
local scene, ALL = stage.scene, stage.ALL

local function tile(s, x, y, z) return s.static(s.box({ x, y, z }, { x + 1, y + 1, z + 1 })) end

scene("of flush tiles, the one under or over its middle is named", ALL, function(t, s)
  local hero, _, under, _, over = s.spawn(
    s.walker { 0.05, 0, 0.5 },
    tile(s, -1, -1, 0),
    tile(s, 0, -1, 0),
    tile(s, -1, 2.5, 0),
    tile(s, 0, 2.5, 0)
  )
  t:step(2)
  t:equal(hero.ground, under)
  hero.velocity = { 0, 15, 0 }
  t:equal(t:expect(hero, "hit").other, over)
  t:equal(t:expect(hero, "hit").other, under)
  t:equal(#t:events(hero, "hit"), 2)
end)

scene("ground changes as its middle crosses the join", ALL, function(t, s)
  local hero, left, right =
    s.spawn(s.walker { -0.51, 0, 0.5 }, tile(s, -1, -1, 0), tile(s, 0, -1, 0))
  s.steer(hero, { 1, 0, 0 })
  t:never(hero, "hit")
  t:always(
    "it names the tile under its middle",
    function() t:equal(hero.ground, s.position(hero).x < 0 and left or right) end
  )
  t:wait(1)
end)

scene("each flush tile is a contact, and a tie goes to the oldest", stage.FLAT, function(t, s)
  local all = {
    s.spawn(
      s.walker { 0, 0.5, 0 },
      tile(s, -1, -1, -1),
      tile(s, 0, -1, -1),
      tile(s, -1, -1, 0),
      tile(s, 0, -1, 0)
    ),
  }
  local hero, oldest = all[1], all[2].id < all[5].id and all[2] or all[5]
  t:equal(t:expect(hero, "hit").other, oldest)
  t:step(2)
  t:equal(hero.ground, oldest)
  t:equal(#hero:contacts(), 4)
  t:equal(#t:events(hero, "hit"), 1)
end)

scene("a ball's hit on a flush wall names the panel that it faces", ALL, function(t, s)
  local fields = { position = { -2, 0.5, 0.05 }, velocity = { 9, 0, 0 } }
  local ball, _, faced =
    s.spawn(s.mover("bounce", s.body(0.25), fields), tile(s, 0, 0, -1), tile(s, 0, 0, 0))
  t:wait(0.5)
  t:equal(#t:events(ball, "hit"), 1)
  t:equal(t:events(ball, "hit")[1].other, faced)
  t:near(s.velocity(ball), { -9, 0, 0 })
end)
