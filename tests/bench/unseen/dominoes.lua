-- Block dominoes: four players, each laying the heaviest tile that fits
local floor = math.floor
local a, b, h, n, d, w = {}, {}, {{}, {}, {}, {}}, {}, {}, {0, 0, 0, 0}
local function pips(t) return a[t] + b[t] end
local k = 0
for i = 0, 6 do
  for j = i, 6 do k = k + 1; a[k] = i; b[k] = j; d[k] = k end
end
local s, bl, pt = 1905, 0, 0
for g = 1, 30000 do
  for i = 28, 2, -1 do
    s = s * 171; s = s % 30269
    local j = floor(s * i / 30269) + 1
    d[i], d[j] = d[j], d[i]
  end
  for p = 1, 4 do
    n[p] = 7
    for i = 1, 7 do h[p][i] = d[p * 7 - 7 + i] end
  end
  local p = g % 4 + 1
  local t = h[p][7]
  n[p] = 6
  local l, r, pa = a[t], b[t], 0
  while true do
    p = p + 1
    if p > 4 then p = 1 end
    k = 0
    local m = -1
    for i = 1, n[p] do
      t = h[p][i]
      if not (a[t] ~= l and b[t] ~= l and a[t] ~= r and b[t] ~= r) then
        if pips(t) > m then m = pips(t); k = i end
      end
    end
    if k > 0 then
      t = h[p][k]; h[p][k] = h[p][n[p]]; n[p] = n[p] - 1; pa = 0
      if a[t] == l then l = b[t]
      elseif b[t] == l then l = a[t]
      else r = pips(t) - r end
      if n[p] <= 0 then w[p] = w[p] + 1; break end
    else
      pa = pa + 1
      if pa >= 4 then bl = bl + 1; break end
    end
  end
  for q = 1, 4 do
    if n[q] ~= 0 then
      for i = 1, n[q] do pt = pt + pips(h[q][i]) end
    end
  end
end
print(w[1], w[2], w[3], w[4], bl, pt)
