local floor, char, byte = math.floor, string.char, string.byte
local A, B, R, S = {}, {}, 3, 0
for Q = 1, 120 do
  for I = 1, 400 do
    local W = ""
    for _ = 1, 4 + I - floor(I / 5) * 5 do
      R = R * 205 + 13849
      R = R - floor(R / 65536) * 65536
      W = W .. char(65 + floor(R / 2600))
    end
    A[I], B[I] = W, W
  end
  for I = 2, 400 do
    local K, J = A[I], I - 1
    while J > 0 and A[J] > K do A[J + 1], J = A[J], J - 1 end
    A[J + 1] = K
  end
  local G = 200
  while G > 0 do
    for I = 1, 400 - G do
      local J = I
      while J > 0 and B[J] > B[J + G] do B[J], B[J + G], J = B[J + G], B[J], J - G end
    end
    G = floor(G / 2)
  end
  S = S + byte(A[200]) + #B[Q]
end
print(S)
