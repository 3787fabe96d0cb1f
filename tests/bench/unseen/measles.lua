-- Measles in a town of 500: who meets whom each day, and who catches it
-- h is 1 well, 2 sickening, 3 catching, 4 in bed, 5 immune
local floor = math.floor
local h, d = {}, {}
local n, s, ca, pk, bd = 500, 731, 0, 0, 0
local function pick(m)
  s = s * 171; s = s % 30269
  return floor(s * m / 30269) + 1
end
for i = 1, n do h[i] = 1; d[i] = 0 end
for dy = 1, 10000 do
  local r = pick(n)
  if h[r] == 1 then h[r] = 2; d[r] = 9 end
  local b = 0
  for i = 1, n do
    local state = h[i]
    if state == 1 then
      -- nothing happens
    elseif state == 2 then
      d[i] = d[i] - 1
      if d[i] == 0 then h[i] = 3; d[i] = 4 end
    elseif state == 3 then
      for k = 1, 6 do
        local j = i + pick(41) - 21
        if j < 1 then j = j + n end
        if j > n then j = j - n end
        r = pick(100)
        if h[j] == 1 and r <= 35 then h[j] = 2; d[j] = 9; ca = ca + 1 end
      end
      d[i] = d[i] - 1
      if d[i] == 0 then h[i] = 4; d[i] = 7 end
    elseif state == 4 then
      b = b + 1; d[i] = d[i] - 1
      if d[i] == 0 then h[i] = 5; d[i] = 40 + pick(60) end
    else
      d[i] = d[i] - 1
      if d[i] == 0 then h[i] = 1 end
    end
  end
  bd = bd + b
  if b > pk then pk = b end
end
print(ca, pk, bd)
