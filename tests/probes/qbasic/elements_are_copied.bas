TYPE r
  x AS INTEGER
END TYPE
DIM SHARED a(3), s$(3), p(3) AS r, q AS r
REDIM SHARED d(3)
a(1) = 1: look a(1): PRINT a(1)
a(1) = 1: alter a(1): PRINT a(1)
d(1) = 1: look d(1): PRINT d(1)
s$(1) = "a": looks s$(1): PRINT s$(1)
p(1).x = 1: lookr p(1): PRINT p(1).x
q.x = 1: lookr q: PRINT q.x
a(1) = 1: two a(1), a(1): PRINT a(1)
SUB change
  a(1) = a(1) + 10: d(1) = d(1) + 10: s$(1) = s$(1) + "x": p(1).x = p(1).x + 10: q.x = q.x + 10
END SUB
SUB look (v)
  change
  PRINT v;
END SUB
SUB alter (v)
  v = 5: PRINT a(1);
END SUB
SUB looks (v$)
  change
  PRINT v$; " ";
END SUB
SUB lookr (v AS r)
  change
  PRINT v.x;
END SUB
SUB two (x, y)
  x = 2: y = y + 5
END SUB
