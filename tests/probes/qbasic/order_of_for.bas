DECLARE FUNCTION shown (n)
DECLARE FUNCTION doubled (n)
FOR i = shown(1) TO shown(4) STEP shown(2)
  PRINT "pass"; i;
NEXT
PRINT
low = 2
FOR i = low TO doubled(low): PRINT i; : NEXT
PRINT
FOR i = doubled(low) TO low: PRINT i; : NEXT
PRINT

FUNCTION doubled (n)
  n = n * 2
  doubled = n
END FUNCTION

FUNCTION shown (n)
  PRINT n;
  shown = n
END FUNCTION
