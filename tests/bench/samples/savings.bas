' Interest in doubles, and a series summed until its terms are small.
DIM balance AS DOUBLE, rate AS DOUBLE, term AS DOUBLE, sum AS DOUBLE, months AS INTEGER, seed AS LONG
DO
  seed = (seed * 75 + 74) MOD 65537
  rate = (seed MOD 100 + 1) / 1200: balance = 1000: months = 0
  DO WHILE balance < 2000 AND months < 20
    balance = balance + balance * rate - 1: months = months + 1
  LOOP
  term = 1: sum = 0: k% = 0
  WHILE ABS(term) > .000001
    sum = sum + term: k% = k% + 1: term = term * rate / k%
  WEND
  x! = x! * .5 + sum: y! = SQR(x! * x! + 1)
LOOP
