-- Periods of the continued fractions of square roots
-- An odd period means that x*x - n*y*y = -1 can be solved
local floor, sqrt = math.floor, math.sqrt
local od, lp, ln, ck = 0, 0, 0, 0
for n = 2, 100000 do
  local r = floor(sqrt(n))
  if r * r ~= n then
    local m, d, a, p, t = 0, 1, r, 0, 0
    repeat
      m = d * a - m
      d = (n - m * m) / d
      a = floor((r + m) / d)
      p = p + 1; t = t + a
    until a == 2 * r
    if p % 2 ~= 0 then od = od + 1 end
    if p > lp then lp = p; ln = n end
    ck = ck * 3 + t
    ck = ck % 99991
  end
end
print(od, lp, ln, ck)
