-- A lift in a block of 12 floors: count the people carried, and its stops and turns
local waiting, riding = {}, {}
for f = 1, 12 do waiting[f] = 0; riding[f] = 0 end
local aboard, seed, carried, stops = 0, 61, 0, 0

local function roll(sides)
  seed = (seed * 171) % 30269
  return seed % sides + 1
end

local function open_doors(here)
  stops = stops + 1; carried = carried + riding[here]
  aboard = aboard - riding[here]; riding[here] = 0
  while waiting[here] > 0 and aboard < 8 do
    local goal
    repeat goal = roll(12) until goal ~= here
    riding[goal] = riding[goal] + 1; aboard = aboard + 1; waiting[here] = waiting[here] - 1
  end
end

local function wanted(here, way)
  local f = here + way
  while f >= 1 and f <= 12 do
    if riding[f] > 0 or waiting[f] > 0 then return true end
    f = f + way
  end
  return false
end

local level, heading, turns = 1, 1, 0
for tick = 1, 1000000 do
  if roll(5) <= 2 then
    local f = roll(12)
    waiting[f] = waiting[f] + 1
  end
  if riding[level] > 0 or (waiting[level] > 0 and aboard < 8) then open_doors(level) end
  if wanted(level, heading) then
    level = level + heading
  elseif wanted(level, -heading) then
    heading = -heading; turns = turns + 1
  end
end
print(carried, stops, turns)
