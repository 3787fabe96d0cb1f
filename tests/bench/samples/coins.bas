OPTION EXTENDED
' The ways to make change, and a search of a sorted list, both by recursion.
DIM SHARED coin(5), sorted(100)

FUNCTION ways(amount, kind)
  IF amount = 0 THEN RETURN 1
  IF amount < 0 OR kind = 0 THEN RETURN 0
  RETURN ways(amount - coin(kind), kind) + ways(amount, kind - 1)
END FUNCTION

FUNCTION position(wanted, low, high)
  IF low >= high THEN RETURN low
  middle = (low + high) \ 2
  IF sorted(middle) < wanted THEN RETURN position(wanted, middle + 1, high)
  RETURN position(wanted, low, middle)
END FUNCTION

FOR i = 1 TO 5: coin(i) = i * i: NEXT
FOR i = 1 TO 100: sorted(i) = 3 * i: NEXT
DO
  total = ways(20, 5)
  FOR i = 1 TO 20: total = total + position(i * 11, 1, 100): NEXT
LOOP
