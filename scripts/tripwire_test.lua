local carom = require "carom"
local scene = require "tripwire"
local wall, wire, missile = scene.wall, scene.wire, scene.missile

for _, speed in ipairs { 10, 600, 100000 } do
  local name = ("at %d m/s the missile trips the wire, then stops at the wall"):format(speed)
  carom.test(name, { params = { speed = speed } }, function(t)
    -- From x = -8, a missile of radius 0.1 reaches the wire's face at -0.01 and the wall's at 7.5.
    t:near(t:expect(wire, "overlap_begin", { other = missile }).time, 7.89 / speed, 1e-6)
    t:near(t:expect(wire, "overlap_end", { other = missile }).time, 8.11 / speed, 1e-6)
    t:near(t:expect(missile, "hit", { other = wall }).time, 15.4 / speed, 1e-5)
    t:near(missile.position, { 7.4, 2, 0 })
    t:equal(wire.color, "red")
  end)
end

carom.test("going back to the muzzle does not trip the wire", function(t)
  t:wait(3)
  t:equal(#t:events(wall, "hit"), 2)
  t:equal(#t:events(wire, "overlap_begin"), 2)
end)
