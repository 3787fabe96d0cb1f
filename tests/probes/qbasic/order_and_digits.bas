DIM SHARED n
DIM a(9), s$(9)
n = 1: a(n) = Bump: PRINT a(1); a(2)
n = 1: a(Bump) = n: PRINT a(1); a(2)
n = 1: s$(n) = STR$(Bump): PRINT s$(1); "|"; s$(2)
PRINT .00001234; .0001234 / 7; 0.1234567 / 3; 1.2345678E1 / 7
SYSTEM
FUNCTION Bump
  n = n + 1: Bump = n
END FUNCTION
