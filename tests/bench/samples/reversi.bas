' Play Reversi, each side taking the move that turns most discs, with a little luck.
DEFINT A-Z
DECLARE SUB TryMove (row, col, side, commit, turned)
DIM SHARED board(9, 9)
seed& = 1
FOR game = 1 TO 400
  FOR r = 1 TO 8: FOR c = 1 TO 8: board(r, c) = 0: NEXT c, r
  board(4, 4) = -1: board(5, 5) = -1: board(4, 5) = 1: board(5, 4) = 1
  side = 1: passes = 0
  DO
    best = 0
    FOR r = 1 TO 8: FOR c = 1 TO 8
      IF board(r, c) = 0 THEN TryMove r, c, side, 0, n ELSE n = 0
      IF n > 0 THEN
        seed& = seed& * 171 MOD 30269: n = n * 4 + seed& MOD 8
        IF (r = 1 OR r = 8) AND (c = 1 OR c = 8) THEN n = n + 50
        IF n > best THEN best = n: bestR = r: bestC = c
      END IF
    NEXT c, r
    IF best > 0 THEN TryMove bestR, bestC, side, -1, n: flips& = flips& + n: passes = 0 ELSE passes = passes + 1
    side = -side
  LOOP UNTIL passes = 2
  lead = 0
  FOR r = 1 TO 8: FOR c = 1 TO 8: lead = lead + board(r, c): NEXT c, r
  IF lead > 0 THEN wins = wins + 1
NEXT game
PRINT wins; flips&

SUB TryMove (row, col, side, commit, turned)
  turned = 0
  FOR dr = -1 TO 1: FOR dc = -1 TO 1
    r = row + dr: c = col + dc: k = 0
    DO WHILE board(r, c) = -side: r = r + dr: c = c + dc: k = k + 1: LOOP
    IF k > 0 AND board(r, c) = side THEN
      turned = turned + k
      IF commit THEN FOR i = 1 TO k: board(row + i * dr, col + i * dc) = side: NEXT i
    END IF
  NEXT dc, dr
  IF commit THEN board(row, col) = side
END SUB
