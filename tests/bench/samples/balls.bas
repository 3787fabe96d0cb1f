OPTION EXTENDED
' Balls that bounce and collide, as in an action game.
DIM SHARED x(12), y(12), dx(12), dy(12), field(40, 24)

FUNCTION clamp(value, low, high)
  IF value < low THEN RETURN low
  IF value > high THEN RETURN high
  RETURN value
END FUNCTION

SUB move(i)
  x(i) = x(i) + dx(i): y(i) = y(i) + dy(i)
  IF x(i) < 1 OR x(i) > 39 THEN dx(i) = -dx(i)
  IF y(i) < 1 OR y(i) > 23 THEN dy(i) = -dy(i)
  column = clamp(INT(x(i)), 1, 40): row = clamp(INT(y(i)), 1, 24)
  field(column, row) = (field(column, row) + 1) MOD 8
END SUB

FOR i = 1 TO 12: x(i) = 3 * i: y(i) = i + 2: dx(i) = RND - .5: dy(i) = RND - .5: NEXT
DO
  FOR i = 1 TO 12
    move i
    FOR j = i + 1 TO 12
      gap = x(i) - x(j): rise = y(i) - y(j)
      IF gap * gap + rise * rise < 2 THEN SWAP dx(i), dx(j): hits = hits + 1
    NEXT
  NEXT
LOOP
