-- Ranges of a cannon ball, with wind, and air that thins with height
local floor, sqrt, exp, sin, cos = math.floor, math.sqrt, math.exp, math.sin, math.cos
local function radians(a) return a * 3.14159 / 180 end
local function drag(h) return 0.00035 * exp(-h / 8400) end
local g, dt, n, fa, sr, sh = 9.81, 0.05, 0, 0, 0, 0
for w = -10, 10, 5 do
  for v0 = 150, 450, 20 do
    for e = 5, 80 do
      local x, y, hi = 0, 0, 0
      local vx, vy = v0 * cos(radians(e)), v0 * sin(radians(e))
      repeat
        local v = sqrt((vx - w) ^ 2 + vy ^ 2)
        local k = drag(y) * v
        if v > 340 then k = k * 1.6 end
        vx = vx - k * (vx - w) * dt
        vy = vy - (g + k * vy) * dt
        x = x + vx * dt; y = y + vy * dt
        if y > hi then hi = y end
      until y <= 0
      x = x - y * vx / vy
      n = n + 1; sr = sr + x / 1000; sh = sh + hi / 1000
      if x > fa then fa = x end
    end
  end
end
print(n, floor(fa / 10), floor(sr / n * 100), floor(sh / n * 100))
