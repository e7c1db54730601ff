-- The library functions that the sandbox replaces. Stock Lua gives the same answers up to the mark.
local function is(wanted, ...)
  local got = table.pack(...)
  for i = 1, got.n do got[i] = tostring(got[i]) end
  if table.concat(got, "|") ~= wanted then error("got " .. table.concat(got, "|"), 2) end
end

local function all(...)
  local found = {}
  for each in string.gmatch(...) do found[#found + 1] = each end
  return table.concat(found, ",")
end

is("7|11", ("hello world"):find("wor%a+"))
is("2|2", ("a.b"):find(".", 1, true))
is("nil", ("abc"):find("", 5))
is("4|3", ("abc"):find("", 4))
is("3|3", ("abc"):find("c$", -1))
is("key|a b", ("  key = a b "):match("^%s*(%w+)%s*=%s*(.-)%s*$"))
is("3|5", ("hello"):match("()ll()"))
is("(a(b)c)", ("x(a(b)c)y"):match("%b()"))
is("'|it", ("say 'it' now"):match("(['\"])(.-)%1"))
is("]-x", ("a]-x"):match("[]%-x]+"))
is("-1.5|3", ("v-1.5e3"):match("([+-]?%d+%.?%d*)[eE]([^%a-z]*)"))
is("THE,END", all("THE (quick) END", "%f[%a]%u+%f[%A]"))
is("a,,b", all("a;;b", "[^;]*"))
is("b", all("a b", "%a", 2))
is("-a-b-|3", ("ab"):gsub("", "-"))
is("world hello%|1", ("hello world"):gsub("(%w+) (%w+)", "%2 %1%%"))
is("1 $y|2", ("$x $y"):gsub("%$(%w)", {x = 1}))
is("Aaa|1", ("aaa"):gsub("^a", string.upper))
is("<a><a>a|2", ("aaa"):gsub("a", "<%0>", 2))
is("-a-c-|3", ("abc"):gsub("b*", "-"))
for _, pattern in ipairs{"%", "[a", "(a", "a)", "%1", "%ba", "%fa"} do
  assert(not pcall(string.match, "a", pattern), pattern)
end

local list = {5, 3, 9, 1, 7}
table.sort(list)
table.insert(list, 2, 0)
is("1|0|3|5|7|9", table.unpack(list))
is("3|9|1 0 5 7", table.remove(list, 3), table.remove(list), table.concat(list, " "))
local closed
local counter = coroutine.wrap(function(first)
  local _ <close> = setmetatable({}, {__close = function() closed = true end})
  error(select(2, pcall(coroutine.yield, first, 2)), 0)
end)
is("1|2", counter(1))
is("false|over", pcall(counter, "over"))
assert(closed)
is("false|handled", xpcall(error, function() return "handled" end))

-- The mark.
local older, newer = setmetatable({}, {__tostring = function() return "older" end}), {}
local mixed = {[newer] = 8, b = 5, [older] = 7, a = 4, [10] = 3, [-1.5] = 1, [true] = 6, 2}
local order = {}
for _, value in pairs(mixed) do order[#order + 1] = value end
for key, value in next, mixed do order[#order + 1], mixed[key] = value, nil end
is("1234567812345678|nil", table.concat(order), next(mixed))
local words = {"bb", "a", "aa", "c", "cc", "b"}
table.sort(words, function(a, b) return #a < #b end)
is("a|c|b|bb|aa|cc", table.unpack(words))
for _, name in ipairs{"io", "os", "debug", "package", "load", "loadfile", "dofile"} do
  assert(_G[name] == nil, name)
end
assert(not string.dump and not pcall(string.format, "%p", "text"))
print("passed")
