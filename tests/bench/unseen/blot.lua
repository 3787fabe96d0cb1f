-- Ink blots: flood each bare patch of a waxed sheet and measure it
local floor = math.floor
local g, pr, pc = {}, {}, {}
for r = 1, 24 do g[r] = {} end
local s, nb, bg, ck = 417, 0, 0, 0
for sh = 1, 1500 do
  for r = 1, 24 do
    for c = 1, 40 do
      s = s * 171; s = s % 30269
      g[r][c] = floor(s * 12 / 30269)
    end
  end
  for i = 1, 24 do
    for j = 1, 40 do
      local v = g[i][j]
      if not (v == 1 or v == 4 or v == 6 or v == 9 or v == 11 or v == 99) then
        local p, a = 1, 0
        pr[1] = i; pc[1] = j; g[i][j] = 99
        repeat
          local r, c = pr[p], pc[p]
          p = p - 1; a = a + 1
          local d = 0
          while true do
            d = d + 1
            local y, x
            if d == 1 then y = r - 1; x = c
            elseif d == 2 then y = r; x = c + 1
            elseif d == 3 then y = r + 1; x = c
            elseif d == 4 then y = r; x = c - 1
            else break end
            if not (y < 1 or y > 24 or x < 1 or x > 40) then
              v = g[y][x]
              if not (v == 1 or v == 4 or v == 6 or v == 9 or v == 11 or v == 99) then
                g[y][x] = 99; p = p + 1; pr[p] = y; pc[p] = x
              end
            end
          end
        until p <= 0
        nb = nb + 1
        if a > bg then bg = a end
        ck = ck * 7 + a; ck = ck % 99991
      end
    end
  end
end
print(nb, bg, ck)
