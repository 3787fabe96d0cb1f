-- Make up book titles, file them without their articles, and Shell sort them
local floor, sub, byte = math.floor, string.sub, string.byte
local a = {"THE ", "A ", ""}
local b = {"SILENT", "SILVER", "CROOKED", "COLD", "DAMP", "DISTANT",
           "GREEN", "GREY", "PATIENT", "PAINTED", "RUSTY", "WOODEN"}
local c = {"HARBOUR", "KETTLE", "LADDER", "ORCHARD", "LANTERN", "BICYCLE",
           "TEAPOT", "HARVEST", "BADGER", "WINDMILL", "LETTER", "WINTER"}
local t = {}
local s, n, ck, du = 2203, 300, 0, 0
local function pick(m)
  s = s * 171; s = s % 30269
  return floor(s * m / 30269) + 1
end
for sh = 1, 900 do
  for i = 1, n do
    local w = a[pick(3)]
    w = w .. b[pick(12)] .. " "
    w = w .. c[pick(12)]
    local r = pick(9)
    if r > 3 then w = w .. " VOL " .. (r - 3) end
    if sub(w, 1, 4) == "THE " then w = sub(w, 5) .. ", THE" end
    if sub(w, 1, 2) == "A " then w = sub(w, 3) .. ", A" end
    t[i] = w
  end
  local g = n
  while true do
    g = floor(g / 2)
    if g == 0 then break end
    for i = 1, n - g do
      local j = i
      repeat
        if t[j] <= t[j + g] then break end
        t[j], t[j + g] = t[j + g], t[j]
        j = j - g
      until j <= 0
    end
  end
  for i = 2, n do
    if t[i] == t[i - 1] then du = du + 1 end
    ck = ck * 3 + #t[i] + byte(t[i], -1); ck = ck % 99991
  end
end
print(du, ck)
