10 REM Hunt the Wumpus, to the beginner's rules
20 REM T(R,K) is where tunnel K of room R leads.
30 REM H(R) is what room R holds: 0 nothing, 1 a pit, 2 a bat.
40 REM You are in room Y, and the wumpus is in room W.
50 CLEAR 200
60 DIM T(20,3),H(20)
70 FOR R=1 TO 20:READ T(R,1),T(R,2),T(R,3):NEXT R
80 PRINT "A wumpus hides in a cave of 20 rooms. Find him by his smell,"
90 PRINT "and shoot him from next door. Beware of pits and bats."
100 REM --- Put everything in a room of its own ---
110 FOR R=1 TO 20:H(R)=0:NEXT R
120 Y=0:W=0
130 GOSUB 800:Y=R
140 GOSUB 800:W=R
150 FOR I=1 TO 2
160 GOSUB 800:H(R)=1
170 GOSUB 800:H(R)=2
180 NEXT I
200 REM --- Look around ---
210 A=T(Y,1):B=T(Y,2):C=T(Y,3)
220 PRINT:PRINT "You are in room";STR$(Y)
230 IF H(A)=2 OR H(B)=2 OR H(C)=2 THEN PRINT "You hear a rustling"
240 IF H(A)<>1 AND H(B)<>1 AND H(C)<>1 THEN 260
250 PRINT "You feel a cold wind blowing from a nearby cave"
260 IF A<>W AND B<>W AND C<>W THEN 280
270 PRINT "You smell something terrible nearby"
280 PRINT "Tunnels lead to";STR$(A);STR$(B);STR$(C)
300 REM --- Choose. An empty reply changes nothing, so clear first ---
310 A$="":INPUT "Shoot or move (S-M)";A$:A$=LEFT$(A$,1)
320 IF A$<>"S" AND A$<>"s" AND A$<>"M" AND A$<>"m" THEN 310
330 R=0:INPUT "Which room";R
340 IF R<>A AND R<>B AND R<>C THEN PRINT "No tunnel to there":GOTO 330
350 IF A$="S" OR A$="s" THEN 500
400 REM --- Move to room R ---
410 IF R=W THEN PRINT "The wumpus eats you. You lose!":GOTO 600
420 IF H(R)=1 THEN PRINT "You fall into a pit. You lose!":GOTO 600
430 IF H(R)=2 THEN PRINT "A bat carries you away!":GOSUB 800
440 Y=R
450 GOTO 200
500 REM --- Shoot into room R ---
510 IF R=W THEN PRINT "You shot the wumpus. You win!":GOTO 600
520 PRINT "You missed."
530 IF RND(1)>=.75 THEN 200
540 R=INT(RND(1)*20)+1
550 IF R=W OR R=Y THEN 540
560 W=R
570 PRINT "The wumpus wakes, and flees to another room."
580 GOTO 200
600 REM --- The game is over ---
610 A$="":INPUT "Play again (Y-N)";A$:A$=LEFT$(A$,1)
620 IF A$="Y" OR A$="y" THEN 100
630 END
800 REM --- Pick an empty room, R ---
810 R=INT(RND(1)*20)+1
820 IF R=Y OR R=W OR H(R)<>0 THEN 810
830 RETURN
900 REM --- The cave is a dodecahedron: three tunnels for each room ---
910 DATA 2,5,8, 1,3,10, 2,4,12, 3,5,14, 1,4,6
920 DATA 5,7,15, 6,8,17, 1,7,9, 8,10,18, 2,9,11
930 DATA 10,12,19, 3,11,13, 12,14,20, 4,13,15, 6,14,16
940 DATA 15,17,20, 7,16,18, 9,17,19, 11,18,20, 13,16,19
