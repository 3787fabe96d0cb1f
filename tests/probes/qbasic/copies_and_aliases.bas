DIM SHARED g, a(3)
g = 1: watch g
a(1) = 1: watch a(1)
n = 1: both n, n: relay n, n: PRINT n
k = 1: PRINT add(k, bump(k)); k
fill a(), a(2)
SUB watch (v)
  change
  PRINT v
END SUB
SUB change
  g = g + 1: a(1) = a(1) + 10
END SUB
SUB both (x, y)
  x = x + 1: PRINT y
END SUB
SUB relay (p, q)
  both p, 0: PRINT q
END SUB
FUNCTION bump (v)
  v = v + 1: bump = 100
END FUNCTION
FUNCTION add (x, y)
  add = x + y
END FUNCTION
SUB fill (each(), one)
  each(2) = 9: PRINT one
END SUB
