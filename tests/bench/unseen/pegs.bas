' Peg solitaire on a triangle of 15 holes, the fifth empty: play out every game, and count the wins
OPTION EXTENDED
DIM SHARED peg(15), start(36), over(36), finish(36), endings(14), tried
FOR m = 1 TO 18
  READ start(m), over(m), finish(m)
  start(m + 18) = finish(m): over(m + 18) = over(m): finish(m + 18) = start(m)
NEXT m
set_up 5
explore 14
PRINT tried; endings(1); endings(2); endings(3)
DATA 1,2,4, 2,4,7, 4,7,11, 3,5,8, 5,8,12, 6,9,13
DATA 1,3,6, 3,6,10, 6,10,15, 2,5,9, 5,9,14, 4,8,13
DATA 4,5,6, 7,8,9, 8,9,10, 11,12,13, 12,13,14, 13,14,15

SUB set_up(empty)
  FOR i = 1 TO 15: peg(i) = TRUE: NEXT i
  peg(empty) = FALSE
END SUB

SUB explore(remaining)
  stuck = TRUE
  FOR m = 1 TO 36
    IF peg(start(m)) AND peg(over(m)) AND NOT peg(finish(m)) THEN
      peg(start(m)) = FALSE: peg(over(m)) = FALSE: peg(finish(m)) = TRUE
      stuck = FALSE: tried = tried + 1
      explore remaining - 1
      peg(start(m)) = TRUE: peg(over(m)) = TRUE: peg(finish(m)) = FALSE
    END IF
  NEXT m
  IF stuck THEN endings(remaining) = endings(remaining) + 1
END SUB
