' Turn made-up sentences into Pig Latin, keeping their capitals and full stops
OPTION EXTENDED
DIM word$(1 TO 16)
FOR i = 1 TO 16: READ word$(i): NEXT i
seed = 52
FOR sentence = 1 TO 30000
  text$ = ""
  FOR i = 1 TO 8
    seed = (seed * 171) MOD 30269
    text$ = text$ + word$(seed MOD 16 + 1) + " "
  NEXT i
  text$ = capital$(RTRIM$(text$)) + ". ": result$ = ""
  DO WHILE text$ <> ""
    gap = INSTR(text$, " ")
    result$ = result$ + pig$(LEFT$(text$, gap - 1)) + " "
    text$ = MID$(text$, gap + 1)
  LOOP
  total = (total * 31 + LEN(result$) + ASC(result$) + ASC(MID$(result$, 20, 1))) MOD 999983
NEXT sentence
PRINT total
DATA the, quiet, otter, threw, a, string, of, Monday, apples, under, Scotland, by, three, bright, old, chairs
FUNCTION capital$(w$)
  RETURN UCASE$(LEFT$(w$, 1)) + MID$(w$, 2)
END FUNCTION
FUNCTION pig$(w$)
  core$ = LCASE$(w$): tail$ = ""
  IF RIGHT$(core$, 1) = "." THEN tail$ = ".": core$ = LEFT$(core$, LEN(core$) - 1)
  FOR p = 1 TO LEN(core$)
    IF INSTR("aeiouy", MID$(core$, p, 1)) > 0 THEN EXIT FOR
  NEXT p
  IF MID$(core$, 1, 2) = "qu" THEN p = 3
  IF p = 1 THEN core$ = core$ + "way" ELSE core$ = MID$(core$, p) + LEFT$(core$, p - 1) + "ay"
  IF LEFT$(w$, 1) < "a" THEN core$ = capital$(core$)
  RETURN core$ + tail$
END FUNCTION
