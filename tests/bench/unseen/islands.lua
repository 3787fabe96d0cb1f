local floor = math.floor
local M, A, B, W, R, N = {}, {}, {}, {}, 11, 0
for X = 0, 33 do
  M[X] = {}
  for Y = 0, 33 do M[X][Y] = 0 end
end
for _ = 1, 1200 do
  for X = 1, 32 do
    for Y = 1, 32 do
      R = R * 205 + 13849
      R = R - floor(R / 65536) * 65536
      M[X][Y] = 0
      if R > 30000 then M[X][Y] = 1 end
    end
  end
  for I = 1, 32 do
    for J = 1, 32 do
      if M[I][J] == 1 then
        local P = 1
        N, A[1], B[1], W[1], M[I][J] = N + 1, I, J, 0, 2
        while P > 0 do
          W[P] = W[P] + 1
          local X, Y, D = A[P], B[P], W[P]
          if D == 1 then X = X + 1
          elseif D == 2 then Y = Y + 1
          elseif D == 3 then X = X - 1
          elseif D == 4 then Y = Y - 1 end
          if D == 5 then
            P = P - 1
          elseif not (X == 0 or X == 33 or Y == 0 or Y == 33 or M[X][Y] == 0 or M[X][Y] == 2) then
            M[X][Y], P = 2, P + 1
            A[P], B[P], W[P] = X, Y, 0
          end
        end
      end
    end
  end
end
print(N)
