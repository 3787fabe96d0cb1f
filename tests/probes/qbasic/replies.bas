INPUT "p"; a, b$: PRINT a; b$
INPUT "q", i%: PRINT i%
INPUT a: PRINT a
LINE INPUT "r"; a$: PRINT a$
INPUT a$: PRINT "["; a$; "]"
PRINT STRING$(85, "a")
