-- Three jugs: search for the fewest pourings that halve the wine in the largest
local c, j, d, qa, qb = {}, {}, {}, {}, {}
for x = 0, 60 do d[x] = {} end
local so, im, mx, tt = 0, 0, 0, 0
local t
-- Pour jug f into jug g, and queue the result if it is new
local function pour(f, g, x, y, w)
  j[1] = x; j[2] = y; j[3] = w - x - y
  local p = c[g] - j[g]
  if j[f] < p then p = j[f] end
  if p == 0 then return end
  j[f] = j[f] - p; j[g] = j[g] + p
  if d[j[1]][j[2]] >= 0 then return end
  d[j[1]][j[2]] = d[x][y] + 1
  t = t + 1; qa[t] = j[1]; qb[t] = j[2]
end
for w = 8, 52, 2 do
  for a = 3, w - 1 do
    for b = 2, a - 1 do
      c[1] = a; c[2] = b; c[3] = w
      for x = 0, a do
        for y = 0, b do d[x][y] = -1 end
      end
      local h = 1
      t = 1; qa[1] = 0; qb[1] = 0; d[0][0] = 0
      while true do
        local x, y = qa[h], qb[h]
        h = h + 1
        if w - x - y == w / 2 and (x == 0 or y == 0) then
          so = so + 1; tt = tt + d[x][y]
          if d[x][y] > mx then mx = d[x][y] end
          break
        end
        for f = 1, 3 do
          for g = 1, 3 do
            if f ~= g then pour(f, g, x, y, w) end
          end
        end
        if h > t then im = im + 1; break end
      end
    end
  end
end
print(so, im, mx, tt)
