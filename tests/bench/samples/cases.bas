OPTION EXTENDED
' A scanner that sorts characters by kind, and some arithmetic on whole numbers.
FUNCTION gcd(a, b)
  IF b = 0 THEN RETURN a
  RETURN gcd(b, a MOD b)
END FUNCTION

FUNCTION choose(n, k)
  IF k = 0 OR k = n THEN RETURN 1
  RETURN choose(n - 1, k - 1) + choose(n - 1, k)
END FUNCTION

text$ = "let total = (price + 125) * 3 - tax / 42"
DO
  at = 1
  WHILE at <= LEN(text$)
    c$ = MID$(text$, at, 1)
    SELECT CASE c$
      CASE "0" TO "9": number = number * 10 + VAL(c$)
      CASE "+", "-", "*", "/": signs = signs + 1
      CASE " ": word$ = "": number = 0
      CASE ELSE: word$ = word$ + c$
    END SELECT
    SELECT CASE at MOD 3
      CASE 0: total = total + gcd(at * 7, 91)
      CASE 1: total = total - 1
    END SELECT
    at = at + 1
  WEND
  total = (total + choose(6, 3)) MOD 1000
LOOP
