' Find by bisection the rate of interest at which each payment clears a loan.
DECLARE SUB FindRate (loan AS DOUBLE, payment AS DOUBLE, months AS INTEGER, rate AS DOUBLE)
DECLARE FUNCTION Owing# (loan AS DOUBLE, payment AS DOUBLE, months AS INTEGER, rate AS DOUBLE)
DIM loan AS DOUBLE, payment AS DOUBLE, rate AS DOUBLE
DIM years AS INTEGER, extra AS INTEGER, total AS LONG, dear AS LONG
FOR loan = 20000 TO 60000 STEP 1000
  FOR years = 10 TO 30 STEP 5
    FOR extra = 25 TO 250 STEP 25
      payment = INT(loan / (years * 12)) + extra
      FindRate loan, payment, years * 12, rate
      total = total + INT(rate * 100)
      IF rate > 9 THEN dear = dear + 1
    NEXT extra
  NEXT years
NEXT loan
PRINT total; dear

SUB FindRate (loan AS DOUBLE, payment AS DOUBLE, months AS INTEGER, rate AS DOUBLE)
  DIM low AS DOUBLE, high AS DOUBLE
  low = 0: high = 32
  DO
    rate = (low + high) / 2
    IF Owing#(loan, payment, months, rate) > 0 THEN high = rate ELSE low = rate
  LOOP WHILE high - low > .0001
END SUB

FUNCTION Owing# (loan AS DOUBLE, payment AS DOUBLE, months AS INTEGER, rate AS DOUBLE)
  DIM balance AS DOUBLE, interest AS DOUBLE, month AS INTEGER
  balance = loan
  FOR month = 1 TO months
    interest = INT(balance * rate / 12 + .5) / 100
    balance = balance + interest - payment
    IF balance <= 0 THEN EXIT FOR
  NEXT month
  Owing# = balance
END FUNCTION
