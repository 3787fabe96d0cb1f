OPTION EXTENDED
' Moves balls about a box, and sorts them by height now and then.
CONST BALLS = 200
TYPE mover: x, y, dx, dy: END TYPE
DIM ball(BALLS) AS mover
FOR i = 1 TO BALLS
  ball(i).x = i: ball(i).y = i * 7 MOD 100: ball(i).dx = i MOD 5 - 2: ball(i).dy = i MOD 3 - 1
NEXT i
FOR tick = 1 TO 40000
  FOR i = 1 TO BALLS
    ball(i).x = ball(i).x + ball(i).dx: ball(i).y = ball(i).y + ball(i).dy
    IF ball(i).x < 0 OR ball(i).x > 300 THEN ball(i).dx = -ball(i).dx
    IF ball(i).y < 0 OR ball(i).y > 100 THEN ball(i).dy = -ball(i).dy
  NEXT i
  IF tick MOD 4 = 0 THEN
    FOR i = 2 TO BALLS
      IF ball(i).y < ball(i - 1).y THEN SWAP ball(i), ball(i - 1)
    NEXT i
  END IF
NEXT tick
FOR i = 1 TO BALLS: total = total + i * (ball(i).x + ball(i).y): NEXT i
PRINT total
