' Orders fill a stock list, through procedures that take their arguments by reference.
DEFINT A-Z
DIM SHARED stock(1 TO 40), sold(1 TO 40), price(1 TO 40) AS SINGLE
FOR i = 1 TO 40: stock(i) = 30: price(i) = 1.5 + i / 4: NEXT
DO
  item = INT(RND * 40) + 1: wanted = INT(RND * 5) + 1
  Take stock(item), wanted
  sold(item) = sold(item) + wanted
  IF sold(item) > 999 THEN sold(item) = 0
  takings! = takings! + wanted * price(item)
  IF Lowest(3) = item THEN orders = (orders + 1) MOD 1000
LOOP

SUB Take (level, amount)
  IF amount > level THEN amount = level
  level = level - amount
  IF level < 3 THEN level = level + 25
END SUB

FUNCTION Lowest (count)
  best = 1
  FOR i = 2 TO count
    IF stock(i) < stock(best) THEN best = i
  NEXT
  Lowest = best
END FUNCTION
