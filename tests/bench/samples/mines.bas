' Lay mines, and count each square's neighbours.
DEFINT A-Z
CONST rows = 6, columns = 6
DIM SHARED mine(0 TO rows + 1, 0 TO columns + 1)
DO
  FOR r = 1 TO rows: FOR c = 1 TO columns
    IF RND < .2 THEN mine(r, c) = 1 ELSE mine(r, c) = 0
  NEXT: NEXT
  total& = 0
  FOR r = 1 TO rows: FOR c = 1 TO columns
    IF mine(r, c) = 0 THEN total& = total& + Around(r, c)
  NEXT: NEXT
LOOP

FUNCTION Around (r, c)
  FOR dr = -1 TO 1: FOR dc = -1 TO 1
    y = r + dr: x = c + dc
    IF y >= 1 AND y <= rows AND x >= 1 AND x <= columns THEN n = n + mine(y, x)
  NEXT: NEXT
  Around = n
END FUNCTION
