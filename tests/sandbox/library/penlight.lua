-- Prints what ordinary use of Penlight gives. A plain Lua must print the same.
local modules = [[Date List Map MultiMap OrderedMap Set app array2d class compat comprehension
  config data dir file func import_into input lapp lexer luabalanced operator path permute pretty
  seq sip strict stringio stringx tablex template test text types url utils xml]]
local pl = {}
for name in modules:gmatch "%S+" do
  pl[name] = require("pl." .. name)
end

print(pl.List.range(1, 5):map(function(x) return x * x end):reverse())
print(pl.Set { "a", "b" } * pl.Set { "b", "c" })
pl.pretty.dump(pl.tablex.deepcopy { name = "door", size = { 1, 2.5 } })
print(pl.pretty.read("{ speed = 4 }").speed, ("still"):upper())
print(pl.stringx.split("a,b", ","), pl.stringx.title "a title")
print(pl.template.substitute("# for i = 1, 2 do\n$(i) $(name)\n# end", { name = "x" }))
print(pl.path.splitext(pl.path.basename(pl.path.join("levels", "keep.map"))))
print(pl.Date.Format("yyyy-mm-dd"):parse("2024-02-28"):add { day = 2 })
print(pl.config.read(pl.stringio.open "[hero]\nspeed = 3").hero.speed)
print(pl.xml.parse("<a b='1'/>", false, true).attr.b)
print(pl.types.type(io.stdout), pl.comprehension.new() "sum(x for x)" { 1, 2 })
print(pl.lapp("-n (default 1) the count\n", { "-n", "4" }).n)
pl.utils.printf("%d\n", pl.utils.string_lambda "|x| x + 1"(1))
pl.seq.printall({ 1, 2.0, "three" }, " ")
pl.test.asserteq({ 1 }, { 1 })

local function read_global() return _VERSION end
pl.compat.setfenv(read_global, { _VERSION = "mine" })
print(read_global(), pl.compat.getfenv(read_global)._VERSION)

local Animal = pl.class()
function Animal:_init(name) self.name = name end
local Cat = pl.class(Animal)
print(Cat("Tom").name, Cat("Tom"):is_a(Animal))
print((pcall(function() return undeclared_global end))) -- luacheck: ignore
