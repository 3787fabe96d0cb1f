DECLARE SUB Show (t$, n AS INTEGER)
DECLARE FUNCTION Twice$ (s$)
DECLARE FUNCTION Fact& (n%)
DEFINT A-Z
CONST PI = 3.14159, TITLE = "Game", TRUE = -1, FALSE = NOT TRUE, BIG = 100000
CONST LONGEST = 4
TYPE Item
  label AS STRING * LONGEST
  hue AS INTEGER
  weight AS SINGLE
END TYPE
DIM SHARED bag(1 TO 2, 0 TO 1) AS Item, count AS LONG
DIM words(2) AS STRING, max, min(3), time, box
bag(2, 1).label = "Swordfish": bag(2, 1).hue = 4: bag(2, 1).weight = PI
PRINT bag(2, 1).label; bag(2, 1).hue; bag(2, 1).weight; TITLE; FALSE; BIG * 2
MID$(bag(2, 1).label, 2) = "XY": PRINT bag(2, 1).label
words(1) = "ab": PRINT words$(1); Twice(words(1)); Twice$("c"); Fact(10); max; min(1); time; round; box
Show "a", 1: CALL Show("b", 2): Show bag(2, 1).label, bag(2, 1).hue: PRINT bag(2, 1).label; "|"
IF count = 3 THEN Show "c", 3 ELSE Show "d", 4
IF count THEN
  PRINT "x"
ELSE PRINT "y"
END IF
SELECT CASE TITLE
  CASE "A" TO "H", IS > "X": PRINT "early"
  CASE ELSE
END SELECT
GOSUB part.one
PRINT "skipped"
later: RESTORE more.data: READ a$, b!: PRINT a$; b!
ON 2 GOSUB first, second
x = 5: DO: x = x - 1: LOOP WHILE x > 2: PRINT x
WHILE x: x = x - 1: WEND
PRINT "unclosed
PRINT 1 MOD 2 + 3 \ 2; -2 ^ 2; 5 = 5 AND 3; NOT 0 = 1; 1 XOR NOT 2; "a" < "B"
LET y# = 1 / 3: PRINT y#; STR$(y#); STR$(100000); STR$(-1.5)
PRINT USING "##.#"; 1; 2; : PRINT "!"
PRINT "a" TAB(5) "b" x "c"
FOR i& = 99999 TO 100000: PRINT i&; : NEXT: PRINT
SWAP words(1), words(2): PRINT words(2)
REDIM dyn(1 TO x + 2) AS Item: dyn(2).hue = 1: ERASE dyn: REDIM dyn(5) AS Item: PRINT UBOUND(dyn); dyn(2).hue
DIM f AS STRING * 5: LSET f = "ab": PRINT f; "|": RSET f = "ab": PRINT f; "|"
g$ = "12345": Pad g$: PRINT g$; "|"
END
part.one: RETURN later
first: PRINT "first": RETURN
second: PRINT "second": RETURN
DATA zero
more.data: DATA hello world, 1.5

DEFSNG A-Z
SUB Pad (s$)
  RSET s$ = "z"
END SUB

SUB Show (t$, n AS INTEGER)
  count = count + 1
  PRINT t$; n; count / 2
  t$ = "q"
END SUB

FUNCTION Twice$ (s$)
  Twice = s$ + s$
END FUNCTION

FUNCTION Fact& (n%)
  IF n% <= 1 THEN Fact& = 1: EXIT FUNCTION
  Fact = n% * Fact&(n% - 1)
END FUNCTION
