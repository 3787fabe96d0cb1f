10 REM MORSE PRACTICE: SEND GROUPS OF LETTERS, TIME THEM, AND COPY THEM BACK
20 DIM M$(26)
30 FOR I=1 TO 26: READ M$(I): NEXT I
40 S=88: OK=0: CK=0
50 FOR N=1 TO 13000
60 P$=""
70 FOR I=1 TO 29
80 IF I/6=INT(I/6) THEN P$=P$+" ": GOTO 110
90 S=S*171: S=S-INT(S/30269)*30269
100 P$=P$+CHR$(65+INT(S*26/30269))
110 NEXT I
120 K$=""
130 FOR I=1 TO LEN(P$): C$=MID$(P$,I,1)
140 IF C$=" " THEN K$=K$+"/": GOTO 160
150 K$=K$+M$(ASC(C$)-64)+" "
160 NEXT I
170 R$="": L$="": T=0
180 FOR I=1 TO LEN(K$): C$=MID$(K$,I,1)
190 IF C$="." THEN T=T+2: L$=L$+C$: GOTO 260
200 IF C$="-" THEN T=T+4: L$=L$+C$: GOTO 260
210 IF C$="/" THEN T=T+4: R$=R$+" ": GOTO 260
220 FOR J=1 TO 26
230 IF M$(J)=L$ THEN 250
240 NEXT J
250 R$=R$+CHR$(J+64): L$="": T=T+2
260 NEXT I
270 IF R$=P$ THEN OK=OK+1
280 CK=CK*5+T: CK=CK-INT(CK/99991)*99991
290 NEXT N
300 PRINT OK;CK
310 DATA ".-","-...","-.-.","-..",".","..-.","--.","....","..",".---"
320 DATA "-.-",".-..","--","-.","---",".--.","--.-",".-.","...","-"
330 DATA "..-","...-",".--","-..-","-.--","--.."
340 END
