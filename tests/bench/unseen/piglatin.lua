-- Turn made-up sentences into Pig Latin, keeping their capitals and full stops
local sub, byte, find = string.sub, string.byte, string.find
local upper, lower = string.upper, string.lower
local word = {"the", "quiet", "otter", "threw", "a", "string", "of", "Monday",
              "apples", "under", "Scotland", "by", "three", "bright", "old", "chairs"}

local function rtrim(s)
  local n = #s
  while n > 0 and byte(s, n) == 32 do n = n - 1 end
  return sub(s, 1, n)
end

local function capital(w)
  return upper(sub(w, 1, 1)) .. sub(w, 2)
end

local function pig(w)
  local core, tail = lower(w), ""
  if sub(core, -1) == "." then tail = "."; core = sub(core, 1, #core - 1) end
  local p = #core + 1
  for i = 1, #core do
    if find("aeiouy", sub(core, i, i), 1, true) then p = i; break end
  end
  if sub(core, 1, 2) == "qu" then p = 3 end
  if p == 1 then core = core .. "way" else core = sub(core, p) .. sub(core, 1, p - 1) .. "ay" end
  if sub(w, 1, 1) < "a" then core = capital(core) end
  return core .. tail
end

local seed, total = 52, 0
for sentence = 1, 30000 do
  local text = ""
  for i = 1, 8 do
    seed = (seed * 171) % 30269
    text = text .. word[seed % 16 + 1] .. " "
  end
  text = capital(rtrim(text)) .. ". "
  local result = ""
  while text ~= "" do
    local gap = find(text, " ", 1, true)
    result = result .. pig(sub(text, 1, gap - 1)) .. " "
    text = sub(text, gap + 1)
  end
  total = (total * 31 + #result + byte(result) + byte(result, 20)) % 999983
end
print(total)
