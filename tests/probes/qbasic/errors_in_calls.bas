ON ERROR GOTO trap
10 risky 0
PRINT "back"; tries
20 fatal = 1: risky 0
PRINT "not here"
out1: PRINT "left"; ERR
n = 3: count n: PRINT n
END
trap: tries = tries + 1: PRINT ERR; ERL
IF fatal THEN RESUME out1
RESUME NEXT
SUB risky (d)
  own = 7
  PRINT 1 / d
  PRINT "on"; own
END SUB
SUB count (i)
  FOR i = 1 TO 4: NEXT
END SUB
