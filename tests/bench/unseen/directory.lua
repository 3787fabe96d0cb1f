local floor = math.floor
local S = { [0] = "AB", "BER", "CA", "DON", "EL", "FOR", "GA", "HAM", "IN", "JO", "KEL", "LEY",
  "MAC", "NOR", "O", "PER", "ROS", "SON", "TON", "WIN" }
local N, L, H, R, C = {}, {}, {}, 5, 0
for _ = 1, 150 do
  for I = 1, 2000 do
    local W = ""
    for _ = 1, 3 do
      R = R * 205 + 13849
      R = R - floor(R / 65536) * 65536
      W = W .. S[floor(R / 3277)]
    end
    N[I] = W
  end
  local P = 1
  L[1], H[1] = 1, 2000
  while P > 0 do
    local A, B = L[P], H[P]
    P = P - 1
    repeat
      local I, J, M = A, B, N[floor((A + B) / 2)]
      repeat
        while N[I] < M do I = I + 1 end
        while N[J] > M do J = J - 1 end
        if I <= J then N[I], N[J], I, J = N[J], N[I], I + 1, J - 1 end
      until I > J
      if I < B then
        P = P + 1
        L[P], H[P] = I, B
      end
      B = J
    until A >= B
  end
  for I = 2, 2000 do
    if N[I] == N[I - 1] then C = C + 1 end
  end
end
print(C)
