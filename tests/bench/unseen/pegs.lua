-- Peg solitaire on a triangle of 15 holes, the fifth empty: play out every game, and count the wins
local peg, start, over, finish, endings, tried = {}, {}, {}, {}, {}, 0
for i = 1, 14 do endings[i] = 0 end
local data = {1,2,4, 2,4,7, 4,7,11, 3,5,8, 5,8,12, 6,9,13,
              1,3,6, 3,6,10, 6,10,15, 2,5,9, 5,9,14, 4,8,13,
              4,5,6, 7,8,9, 8,9,10, 11,12,13, 12,13,14, 13,14,15}

local function set_up(empty)
  for i = 1, 15 do peg[i] = true end
  peg[empty] = false
end

local function explore(remaining)
  local stuck = true
  for m = 1, 36 do
    if peg[start[m]] and peg[over[m]] and not peg[finish[m]] then
      peg[start[m]] = false; peg[over[m]] = false; peg[finish[m]] = true
      stuck = false; tried = tried + 1
      explore(remaining - 1)
      peg[start[m]] = true; peg[over[m]] = true; peg[finish[m]] = false
    end
  end
  if stuck then endings[remaining] = endings[remaining] + 1 end
end

for m = 1, 18 do
  start[m], over[m], finish[m] = data[3 * m - 2], data[3 * m - 1], data[3 * m]
  start[m + 18] = finish[m]; over[m + 18] = over[m]; finish[m + 18] = start[m]
end
set_up(5)
explore(14)
print(tried, endings[1], endings[2], endings[3])
