' A lift in a block of 12 floors: count the people carried, and its stops and turns
DEFINT A-Z
DIM SHARED waiting(1 TO 12), riding(1 TO 12), aboard, seed AS LONG, carried AS LONG, stops AS LONG
seed = 61: level = 1: heading = 1
FOR tick& = 1 TO 1000000
  IF Roll(5) <= 2 THEN f = Roll(12): waiting(f) = waiting(f) + 1
  IF riding(level) > 0 OR (waiting(level) > 0 AND aboard < 8) THEN OpenDoors level
  IF Wanted(level, heading) THEN
    level = level + heading
  ELSEIF Wanted(level, -heading) THEN
    heading = -heading: turns& = turns& + 1
  END IF
NEXT tick&
PRINT carried; stops; turns&
FUNCTION Roll (sides)
  seed = (seed * 171) MOD 30269
  Roll = seed MOD sides + 1
END FUNCTION
SUB OpenDoors (here)
  stops = stops + 1: carried = carried + riding(here)
  aboard = aboard - riding(here): riding(here) = 0
  DO WHILE waiting(here) > 0 AND aboard < 8
    DO: goal = Roll(12): LOOP WHILE goal = here
    riding(goal) = riding(goal) + 1: aboard = aboard + 1: waiting(here) = waiting(here) - 1
  LOOP
END SUB
FUNCTION Wanted (here, way)
  f = here + way
  DO WHILE f >= 1 AND f <= 12
    IF riding(f) > 0 OR waiting(f) > 0 THEN Wanted = -1: EXIT FUNCTION
    f = f + way
  LOOP
  Wanted = 0
END FUNCTION
