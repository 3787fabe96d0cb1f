OPTION EXTENDED
' A queue of events, kept as a heap by two procedures.
DIM SHARED heap(1000), size

SUB push(time)
  size = size + 1: at = size
  DO WHILE at > 1
    parent = INT(at / 2)
    IF heap(parent) <= time THEN EXIT DO
    heap(at) = heap(parent): at = parent
  LOOP
  heap(at) = time
END SUB

FUNCTION earliest()
  earliest = heap(1): last = heap(size)
  size = size - 1: at = 1
  DO WHILE 2 * at <= size
    child = 2 * at
    IF child < size ANDALSO heap(child + 1) < heap(child) THEN child = child + 1
    IF last <= heap(child) THEN EXIT DO
    heap(at) = heap(child): at = child
  LOOP
  heap(at) = last
END FUNCTION

FOR i = 1 TO 1000: push i: NEXT
FOR i = 1 TO 800000
  seed = (seed * 205 + 13849) MOD 65536
  now = earliest()
  push now + seed MOD 1000
NEXT
PRINT now
