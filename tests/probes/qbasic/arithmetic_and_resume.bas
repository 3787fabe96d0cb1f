ON ERROR GOTO trap
d# = 1 / 3: PRINT "a"; d#
a = 1: b = 3: d# = a / b: PRINT "b"; d#
x = .1: y = .6: z = .7: PRINT "c"; x + y = z; (x + y) - z; x * 10 = 1; INT(z * 10); x = .1
l& = 16777217: PRINT "d"; l& + a; l& / 1; l& * 1.5; l& / b; SQR(l&); l& ^ 1; 100000 / 3; 2 ^ 31
i% = 7: PRINT "e"; i% / 3; SQR(i%); i% ^ 9; -i%; INT(l& + .5); ABS(l&)
PRINT "g"; 1# / 30; 1# / 3000; 1D+15; 1D+16; 1D-16; 1D-17; 123456789.123; 3000000000; 1.23456789
PRINT "h"; VAL("1.1"); VAL("123456789"); VAL("1.1") * 3; VAL("&HFF"); VAL(" 1 2"); VAL("1d2"); VAL(".1") + x
PRINT "i"; 200 * 200
PRINT "j"; 32767 + 1
PRINT "k"; -32768; -32768 - 1; 40000 \ 3; 7.5 \ 1; 6.5 \ 1; 2.5 AND 7; 3.5 AND 7; NOT 40000
PRINT "l"; LEN("abc") * 20000
PRINT "m"; HEX$(70000); " "; HEX$(-70000); " "; HEX$(-1&); " "; HEX$(-1!); " "; OCT$(-1); " "; HEX$(2.5)
IF 1 / q THEN PRINT "n then" ELSE PRINT "n else"
IF 1 / q THEN
PRINT "o then"
ELSE
PRINT "o else"
END IF
IF q THEN PRINT "p1": PRINT "p2" ELSE PRINT 1 / q: PRINT "p3"
n = 0
WHILE 1 / q AND n < 1
n = n + 1: q = 1: PRINT "q body"
WEND
q = 0
SELECT CASE 1 / q
CASE 5: PRINT "r 5"
CASE ELSE: PRINT "r else"
END SELECT
10 PRINT "s";
ERROR 5
PRINT "t"; ERR; ERL
FOR i = 1 TO 0: NEXT: PRINT "u"; i
FOR i = 1 TO 2 STEP .1: c = c + 1: NEXT: PRINT "v"; c; i
i = 5: FOR i = 1 TO i + 2: NEXT: PRINT "w"; i
PRINT "x"; INSTR("abc", ""); INSTR(4, "abc", ""); INSTR("", ""); STRING$(3, "ab"); MID$("abc", 5); "|"; UCASE$(CHR$(130))
PRINT "y", 1, 2, 3, 4, 5, 6
PRINT STRING$(75, "a"); "bcdefghij"; 12345
PRINT STRING$(80, "a")
PRINT "z"; TAB(10)
PRINT "z2"; SPC(2)
WRITE 1.5, "a", -2, l&, d#
SYSTEM
trap: PRINT "[E"; ERR; ERL; "]"; : RESUME NEXT
