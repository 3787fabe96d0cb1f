local floor = math.floor
local G, P, Q, R, S = {}, {}, {}, 7, 0
for X = 0, 41 do
  G[X] = {}
  for Y = 0, 41 do G[X][Y] = 0 end
end
for _ = 1, 900 do
  for X = 1, 40 do
    for Y = 1, 40 do
      R = R * 205 + 13849
      R = R - floor(R / 65536) * 65536
      G[X][Y] = floor(R / 8192)
    end
  end
  local H, T = 1, 1
  P[1], Q[1], G[20][20] = 20, 20, 9
  while H <= T do
    local X, Y, U, V = P[H], Q[H], 0, 0
    H = H + 1
    for D = 1, 4 do
      if D == 1 then U, V = X + 1, Y
      elseif D == 2 then U, V = X - 1, Y
      elseif D == 3 then U, V = X, Y + 1
      else U, V = X, Y - 1 end
      if not (U < 1 or U > 40 or V < 1 or V > 40 or G[U][V] == 9 or G[U][V] == 0 or G[U][V] == 1) then
        G[U][V] = 9
        T = T + 1
        P[T], Q[T] = U, V
      end
    end
  end
  S = S + T
  if S > 500000 then S = S - 500000 end
end
print(S)
