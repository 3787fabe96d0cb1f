' Count the ways to reach a target from five numbers with + - * and /.
OPTION EXTENDED
DIM SHARED tile(5), ways, tried
seed = 17
FOR deal = 1 TO 180
  FOR i = 1 TO 5
    seed = seed * 171 MOD 30269
    tile(i) = seed MOD 10 + 1
  NEXT i
  tile(1) = 25 * (seed MOD 4 + 1)
  before = ways
  combine 5, 101 + seed MOD 899
  IF ways > before THEN solved = solved + 1
NEXT deal
PRINT solved; ways; tried

SUB combine(n, goal)
  FOR i = 1 TO n - 1
    FOR j = i + 1 TO n
      a = tile(i): b = tile(j)
      high = MAX(a, b): low = MIN(a, b)
      tile(j) = tile(n)
      FOR op = 1 TO 4
        SELECT CASE op
          CASE 1: value = high + low
          CASE 2: value = high - low
          CASE 3: value = high * low
          CASE 4: IF high MOD low = 0 THEN value = high / low ELSE value = 0
        END SELECT
        tried = tried + 1
        IF value = goal THEN
          ways = ways + 1
        ELSEIF value > 0 AND n > 2 THEN
          tile(i) = value: combine n - 1, goal
        END IF
      NEXT op
      tile(i) = a: tile(j) = b
    NEXT j
  NEXT i
END SUB
