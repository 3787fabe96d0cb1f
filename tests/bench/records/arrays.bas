OPTION EXTENDED
' Moves balls about a box, and sorts them by height now and then.
CONST BALLS = 200
DIM x(BALLS), y(BALLS), dx(BALLS), dy(BALLS)
FOR i = 1 TO BALLS
  x(i) = i: y(i) = i * 7 MOD 100: dx(i) = i MOD 5 - 2: dy(i) = i MOD 3 - 1
NEXT i
FOR tick = 1 TO 40000
  FOR i = 1 TO BALLS
    x(i) = x(i) + dx(i): y(i) = y(i) + dy(i)
    IF x(i) < 0 OR x(i) > 300 THEN dx(i) = -dx(i)
    IF y(i) < 0 OR y(i) > 100 THEN dy(i) = -dy(i)
  NEXT i
  IF tick MOD 4 = 0 THEN
    FOR i = 2 TO BALLS
      IF y(i) < y(i - 1) THEN SWAP x(i), x(i - 1): SWAP y(i), y(i - 1): SWAP dx(i), dx(i - 1): SWAP dy(i), dy(i - 1)
    NEXT i
  END IF
NEXT tick
FOR i = 1 TO BALLS: total = total + i * (x(i) + y(i)): NEXT i
PRINT total
