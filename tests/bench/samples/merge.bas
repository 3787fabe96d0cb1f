OPTION EXTENDED
' Merge sort, and a search tree in lists.
DIM SHARED spare(64), item(64), less(64), more(64)
DIM values(64)

SUB sort(a(), low, high)
  IF low >= high THEN EXIT SUB
  middle = (low + high) \ 2
  sort a(), low, middle: sort a(), middle + 1, high
  i = low: j = middle + 1
  FOR k = low TO high
    IF j > high ORELSE (i <= middle ANDALSO a(i) <= a(j)) THEN
      spare(k) = a(i): i = i + 1
    ELSE
      spare(k) = a(j): j = j + 1
    END IF
  NEXT
  FOR k = low TO high: a(k) = spare(k): NEXT
END SUB

FUNCTION insert(node, fresh)
  IF node = 0 THEN RETURN fresh
  IF item(fresh) < item(node) THEN less(node) = insert(less(node), fresh) ELSE more(node) = insert(more(node), fresh)
  RETURN node
END FUNCTION

FUNCTION size(node)
  IF node = 0 THEN RETURN 0
  RETURN size(less(node)) + size(more(node)) + 1
END FUNCTION

DO
  root = 0
  FOR n = 1 TO 64
    seed = (seed * 75 + 74) MOD 65537
    values(n) = seed: item(n) = seed: less(n) = 0: more(n) = 0
    root = insert(root, n)
  NEXT
  sort values(), 1, size(root)
LOOP
