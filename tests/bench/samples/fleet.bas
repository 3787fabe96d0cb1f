OPTION EXTENDED
' Ships as records: they steer, move and bounce.
TYPE ship
  x
  y
  heading
  fuel
END TYPE
DIM fleet(12) AS ship

SUB steer(s AS ship)
  SELECT CASE s.heading
    CASE 0: s.x = s.x + 1
    CASE 1: s.y = s.y + 1
    CASE 2: s.x = s.x - 1
    CASE ELSE: s.y = s.y - 1
  END SELECT
  IF ABS(s.x) > 9 OR ABS(s.y) > 9 THEN s.heading = (s.heading + 2) MOD 4
  s.fuel = s.fuel - 1
END SUB

FUNCTION distance(a, b)
  RETURN ABS(a) + ABS(b)
END FUNCTION

DO
  FOR i = 1 TO 12
    IF fleet(i).fuel <= 0 THEN fleet(i).fuel = 20: fleet(i).heading = INT(RND * 4)
    steer fleet(i)
    farthest = MAX(farthest, distance(fleet(i).x, fleet(i).y))
  NEXT
LOOP
