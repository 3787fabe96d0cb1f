OPTION EXTENDED
' Fills all 80 by 48 pixels with another colour, and draws 100 moving sprites of 8 by 8 on them.
CONST SHIP$ = "..9999../.9BBBB9./9B#BB#B9/9BBBBBB9/.9B##B9./..9CC9../.E.CC.E./E..EE..E"
CURSOR OFF
FOR tick = 1 TO VAL(ARG$(1))
  BOX 0, 0, 79, 47, 1 + tick MOD 6
  FOR i = 1 TO 100
    SPRITE (i * 37 + tick) MOD 73, (i * 11 + tick) MOD 41, SHIP$, 1 + (i + tick) MOD 15
  NEXT i
  FRAME 60
NEXT tick
