TYPE pair
  a AS INTEGER
  b AS DOUBLE
END TYPE
DIM p(2) AS pair
ON ERROR GOTO trap
f = FREEFILE
OPEN "b.dat" FOR BINARY ACCESS READ WRITE SHARED AS #f
p(1).a = 258: p(1).b = 1.5: s$ = "hello": x! = .25: l& = -2
PUT #f, , p(1): PUT #f, , s$: PUT f, , x!: PUT #f, 30, l&
PRINT LOF(f); LOC(f); SEEK(f); EOF(f)
t$ = SPACE$(3): GET #f, 11, t$: PRINT t$; INPUT$(2, f); LOC(f)
GET #f, , y!: SEEK #f, 1: GET #f, , p(2): PRINT y!; p(2).a; p(2).b
GET #f, 30, m&: PRINT m&; EOF(f): GET #f, , m&: PRINT m&; EOF(f)
CLOSE
OPEN "r.dat" FOR RANDOM AS #1 LEN = 8
PUT #1, 2, s$: GET #1, 2, u$: PRINT u$; LOC(1); SEEK(1)
PUT #1, 1, p(1)
FIELD #1, 4 AS a$, 4 AS b$
LSET a$ = MKS$(1.5): LSET b$ = MKL$(70000): PUT #1, 3: GET #1, 3
PRINT CVS(a$); CVL(b$); ASC(MID$(a$, 4)); CVD(MKD$(.1)); CVSMBF(MKSMBF$(2))
CLOSE #1
OPEN "t.txt" FOR OUTPUT AS #2: PRINT #2, "one": WRITE #2, "two", 2: PRINT LOF(2): CLOSE #2
OPEN "t.txt" FOR INPUT AS #2: PRINT LOF(2): LINE INPUT #2, a$: PRINT SEEK(2)
INPUT #2, a$, n: PRINT a$; n; EOF(2): SEEK #2, 2: LINE INPUT #2, a$: PRINT a$
SEEK #2, 1: PRINT LEN(INPUT$(LOF(2), 2)): LINE INPUT #2, a$
PRINT #2, "x"
OPEN "t.txt" FOR INPUT AS #2
CLOSE : KILL "t.txt": KILL "t.txt"
END
trap: PRINT "error"; ERR: RESUME NEXT
