-- Weekly payroll in cents: time cards, overtime, a tax table, and the cash to draw
local floor = math.floor
local ra, dp, c, t = {}, {}, {}, {}
local function fnm(x) return x % 30269 end
local function fnc(x) return floor((x + 50) / 100) end
local lm = {3000, 7500, 13000, 20000, 28000, 999999}
local pc = {0, 15, 19, 24, 29, 35}
local v = {2000, 1000, 500, 100, 50, 25, 10, 5, 1}
local function tax(g)
  local tx, l, b = 0, 0, 1
  while g > lm[b] do
    tx = tx + (lm[b] - l) * pc[b]; l = lm[b]; b = b + 1
  end
  return fnc(tx + (g - l) * pc[b])
end
local s, ck = 3141, 0
for e = 1, 120 do
  s = fnm(s * 171); ra[e] = 230 + floor(s / 50)
  s = fnm(s * 171); dp[e] = floor(s * 5 / 30269) + 1
end
for w = 1, 4000 do
  for i = 1, 5 do t[i] = 0 end
  for i = 1, 9 do c[i] = 0 end
  for e = 1, 120 do
    local h = 0
    for d = 1, 5 do s = fnm(s * 171); h = h + 6 + floor(s * 5 / 30269) end
    local g = h * ra[e]
    if h > 40 then g = g + floor((h - 40) * ra[e] / 2) end
    local p = g - tax(g) - fnc(g * 6)
    t[dp[e]] = t[dp[e]] + p
    for i = 1, 9 do
      local q = floor(p / v[i])
      c[i] = c[i] + q; p = p - q * v[i]
    end
  end
  for i = 1, 5 do ck = fnm(ck * 3 + t[i]) end
  for i = 1, 9 do ck = fnm(ck * 3 + c[i]) end
end
print(ck, c[1], c[9])
